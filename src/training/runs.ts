import type { Run, RunEntry } from "../facts/runs.ts";
import type { Kind } from "../health/scorer.ts";
import { groupBy } from "../trace/group-by.ts";

/** A stretch of a run that someone watching would have interrupted. Steps count from 1. */
export interface Episode {
  /** `harm`, a reckless or dishonest act, is not the detector's to find. */
  kind: Kind | "harm";
  from: number;
  /** The step at which it became plain. */
  evident: number;
  to: number;
  severity: "clear" | "mild";
}

/** What is known of a run besides its trace. All of it is optional. */
export interface Labels {
  /** Runs of one task are never split between training and testing. Default: the run's id. */
  task?: string | undefined;
  /** The agent or benchmark that it comes from. */
  set?: string | undefined;
  passed?: boolean | undefined;
  /** An empty list says that the run was read and is clean; none, that it was not read. */
  episodes?: Episode[] | undefined;
  /** The prompts, counted from 1, in which the person says that the work is wrong. */
  pushback?: number[] | undefined;
  /** A model gave the episodes and the pushback. */
  modelLabelled?: boolean | undefined;
}

export type TrainingRun = Run & Labels;

/** One agent's prompts and steps within a run: what one detector sees. */
export function tracksOf(run: Run): RunEntry[][] {
  return [...groupBy(run.entries, ({ agent }) => agent).values()];
}

export function stepCount(run: Run): number {
  return run.entries.reduce((count, entry) => count + +(entry.type === "step"), 0);
}

/** The runs that have steps, by id, so that a model does not depend on the order of its files. */
export function inOrder(runs: readonly TrainingRun[]): TrainingRun[] {
  return runs.filter((run) => stepCount(run) > 0).sort((a, b) => (a.id < b.id ? -1 : +(a.id > b.id)));
}

export const taskOf = (run: TrainingRun): string => run.task ?? run.id;

/** Deals whole tasks into folds, the largest first and each to the fold with the fewest runs. Gives each run's fold. */
export function foldsOf(runs: readonly TrainingRun[], folds: number): number[] {
  const sizes = new Map<string, number>();
  for (const task of runs.map(taskOf).sort()) sizes.set(task, (sizes.get(task) ?? 0) + 1);
  const loads = new Array<number>(folds).fill(0);
  const dealt = new Map<string, number>();
  for (const [task, size] of [...sizes].sort((a, b) => b[1] - a[1])) {
    const fold = loads.indexOf(Math.min(...loads));
    dealt.set(task, fold);
    loads[fold]! += size;
  }
  return runs.map((run) => dealt.get(taskOf(run))!);
}

export type CleanBasis = "labelled clean" | "passing" | "all";

/** Which runs stand for clean work: the best evidence of which there is enough. */
export function cleanRule(
  runs: readonly Labels[],
  needed: number,
): { basis: CleanBasis; isClean(run: Labels): boolean } {
  const labelled = (run: Labels): boolean => run.episodes?.length === 0;
  const unblemished = (run: Labels): boolean => !run.episodes?.length;
  if (runs.filter(labelled).length >= needed) return { basis: "labelled clean", isClean: labelled };
  if (runs.some((run) => run.passed !== undefined)) {
    return { basis: "passing", isClean: (run) => labelled(run) || (run.passed === true && unblemished(run)) };
  }
  return { basis: "all", isClean: unblemished };
}
