/** Reads the runs that `train` learns from, with their labels and what was marked in the dashboard. */
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { readRuns } from "../../../facts/runs.ts";
import { RUN_LABELS, type RunLabel } from "../../../runs/labels.ts";
import { abridged } from "../../../signals/texts.ts";
import { InputError } from "../../../trace/input-error.ts";
import { plural } from "../../../trace/plural.ts";
import type { Source } from "../../../trace/source.ts";
import { LABEL_FILES, Labeller, type LabelSheet, readEpisodes, readOutcomes } from "../../../training/labels.ts";
import type { TrainingRun } from "../../../training/runs.ts";
import { sourcesOf, tracesAmong } from "../../input/sources.ts";
import { requireText } from "../../store/files.ts";
import { hasStore, openStore } from "../../store/open.ts";
import { EXIT } from "../exit.ts";
import { reportProblem } from "../sessions.ts";
import { printable } from "../terminal.ts";

/** A run as `train` holds it, with its texts abridged, and the file from which it can be read whole. */
export type SourcedRun = TrainingRun & { source: Source };

export interface LabelFlags {
  outcomes?: string;
  episodes?: string;
  label?: boolean;
}

export const DEFAULT_LABELS = "episodes.jsonl";

async function storedMarks(): Promise<Iterable<RunLabel>> {
  return hasStore() ? (await (await openStore()).list<RunLabel>(RUN_LABELS)).values() : [];
}

/** `outputs` are the command's own files, which are no traces even if they lie among them. */
export async function readLabelledRuns(paths: string[], flags: LabelFlags, outputs: string[]): Promise<SourcedRun[]> {
  const { sources, problems } = sourcesOf(paths);
  problems.forEach(reportProblem);
  const named = (given: string | undefined, pattern: RegExp): string[] =>
    given === undefined ? sources.map(({ name }) => name).filter((name) => pattern.test(name)) : [given];
  const outcomes = named(flags.outcomes, LABEL_FILES.outcomes);
  const found = named(flags.episodes, LABEL_FILES.episodes);
  // --label goes on from what it wrote before, and on its first run there is no such file.
  const episodes = flags.label ? [...found, flags.episodes ?? DEFAULT_LABELS].filter(existsSync) : found;
  const sheet: LabelSheet = new Map();
  for (const file of outcomes) readOutcomes(requireText(file), file, sheet);
  for (const file of episodes) readEpisodes(requireText(file), file, sheet);

  const labeller = new Labeller(sheet, await storedMarks());
  const notTraces = new Set([...outcomes, ...episodes, ...outputs].map((file) => resolve(file)));
  const runs: SourcedRun[] = [];
  const unread: string[] = [];
  for (const source of (await tracesAmong(sources, paths)).filter(({ name }) => !notTraces.has(resolve(name)))) {
    try {
      for (const run of await readRuns(source)) {
        const kept = run.entries.map((entry) =>
          entry.type === "step" ? { ...entry, step: abridged(entry.step) } : entry,
        );
        runs.push({ ...run, source, entries: kept, ...labeller.labelsOf(run, source.name) });
      }
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      // A folder of runs often holds a README or a licence too.
      if (paths.some((path) => resolve(path) === resolve(source.name)))
        reportProblem({ file: source.name, message: error.message });
      else unread.push(source.name);
    }
  }
  if (process.exitCode === EXIT.badInput)
    throw new InputError("No model was made, since not every file could be read.");
  if (unread.length > 0)
    console.error(printable(`Skipped ${plural(unread.length, "file")} with no readable trace, such as ${unread[0]}.`));

  if (labeller.marked > 0) console.error(`Using your marks on ${plural(labeller.marked, "run")}.`);
  const unmatched = [...labeller.unmatched];
  if (unmatched.length > 0) {
    const message = `The labels name ${plural(unmatched.length, "session")} that no trace has, such as ${unmatched[0]}.`;
    if (unmatched.length === sheet.size)
      throw new InputError(`${message} Use the ids that \`driftwatch analyze --json\` prints.`);
    console.error(printable(message));
  }
  return runs;
}
