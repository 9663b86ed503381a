import type { JudgedRun } from "../../src/runs/batch.ts";
import { folderOf } from "../../src/runs/outcomes.ts";
import { verdictOf } from "../../src/session/verdict.ts";
import { INCIDENT_WORDS, titleOf } from "../session/state.ts";
import { capitalise } from "../ui/index.ts";

/** A run with what the gate makes of it, under the causes that are counted. */
export type Run = JudgedRun & { result: string; violates: boolean };

export const outcomeOf = ({ passed }: Run): string | undefined =>
  passed === undefined ? undefined : passed ? "Passed" : "Failed";

const incidentsOf = ({ incidents }: Run): string[] => [
  ...new Set(incidents.map(({ kind }) => INCIDENT_WORDS[kind].name)),
];

const known = (value: string | undefined): string[] => [value || "Unknown"];

/** What runs are filtered and grouped by. A run can have several values of one. */
export const FACETS = {
  outcome: (run) => known(outcomeOf(run)),
  verdict: (run) => [verdictOf(run).word],
  result: (run) => (run.violates ? ["Any violation", ...run.causes.map(capitalise)] : ["No violation"]),
  incident: (run) => (run.incidents.length > 0 ? incidentsOf(run) : ["None"]),
  model: (run) => known(run.model),
  version: (run) => known(run.agentVersion),
  set: (run) => known(run.set),
  folder: (run) => known(folderOf(run.file).slice(0, -1)),
  project: (run) => known(run.cwd),
  file: (run) => [run.file],
} satisfies Record<string, (run: Run) => string[]>;

export type FacetName = keyof typeof FACETS;
export const FACET_NAMES = Object.keys(FACETS) as FacetName[];

/** These say which agent ran, and not how it did. Only they narrow the gate, or make the sides of a comparison. */
export const AGENT_FACETS: readonly FacetName[] = ["version", "model", "set", "folder", "file", "project"];

/** The runs that have each value, the largest group first. */
export function groupsOf(runs: readonly Run[], facet: FacetName): Map<string, Run[]> {
  const groups = new Map<string, Run[]>();
  for (const run of runs)
    for (const value of FACETS[facet](run)) groups.get(value)?.push(run) ?? groups.set(value, [run]);
  return new Map([...groups].sort((a, b) => b[1].length - a[1].length));
}

/** The runs that meet every field of a query string. */
export function filtered(runs: readonly Run[], query: string): readonly Run[] {
  let kept = runs;
  for (const [name, value] of new URLSearchParams(query)) {
    const text = value.trim().toLowerCase();
    const holdsText = (run: Run): boolean =>
      [titleOf(run), run.id, run.file, run.task].some((field) => field?.toLowerCase().includes(text));
    kept = kept.filter(name === "find" ? holdsText : (run) => FACETS[name as FacetName](run).includes(value));
  }
  return kept;
}
