import { accessSync, constants, existsSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { readRuns } from "../../../facts/runs.ts";
import { parseModel } from "../../../health/parse-model.ts";
import { UPGRADE_NOTICE } from "../../../health/upgrade-model.ts";
import { RUN_LABELS, type RunLabel } from "../../../runs/labels.ts";
import { abridged } from "../../../signals/texts.ts";
import { InputError, messageOf } from "../../../trace/input-error.ts";
import { plural } from "../../../trace/plural.ts";
import { describeRate, describeTraining, figureRows } from "../../../training/describe.ts";
import { LABEL_FILES, Labeller, type LabelSheet, readEpisodes, readOutcomes } from "../../../training/labels.ts";
import { formatModel, type Training, train } from "../../../training/train.ts";
import { sourcesOf, tracesAmong } from "../../input/sources.ts";
import { dataPath, requireText, writeAtomic } from "../../store/files.ts";
import { databaseUrl, openStore } from "../../store/open.ts";
import { EXIT } from "../exit.ts";
import { reportProblem } from "../sessions.ts";
import { printable } from "../terminal.ts";
import type { SourcedRun } from "./label-runs.ts";

export interface TrainFlags {
  output?: string;
  budget?: number;
  outcomes?: string;
  episodes?: string;
  model?: string;
  holdOut?: "task" | "set";
  reports?: string;
  json?: boolean;
  label?: boolean;
  yes?: boolean;
}

const DEFAULT_OUT = "driftwatch-model.json";
const DEFAULT_LABELS = "episodes.jsonl";

export async function trainOn(paths: string[], flags: TrainFlags): Promise<void> {
  const { output: out = DEFAULT_OUT, reports, budget, holdOut } = flags;
  if (flags.output === undefined && existsSync(out)) {
    throw new InputError(`${out} already exists. To replace it, or to write elsewhere, name the file with --output.`);
  }
  if (flags.yes && !flags.label) throw new InputError("--yes needs --label.");
  const outputs = reports === undefined ? [out] : [out, reports];
  checkWritable(out, [...paths, flags.outcomes, flags.episodes]);
  if (reports !== undefined) {
    checkWritable(reports, [...paths, flags.outcomes, flags.episodes, flags.model, out]);
    if (existsSync(reports) && !/^\{"id":|^$/.test(requireText(reports))) {
      throw new InputError(`${reports} exists and is not a file of reports. Write to another file.`);
    }
  }
  if (existsSync(out) && !/"scorer"|^\s*$/.test(requireText(out))) {
    throw new InputError(`${out} exists and is not a model. Write to another file.`);
  }
  const base = flags.model === undefined ? undefined : parseModel(requireText(flags.model), flags.model);
  if (base?.upgraded) console.error(UPGRADE_NOTICE);
  const judge = flags.label && (await import("../../../review/providers.ts")).requireModel(process.env);
  const labels = flags.episodes ?? DEFAULT_LABELS;
  if (judge) checkWritable(labels, [...outputs, flags.outcomes, flags.model]);
  const runs = await readLabelledRuns(paths, flags, outputs, await storedMarks());
  console.error(`Read ${plural(runs.length, "run")}.`);
  if (judge && !(await (await import("./label-runs.ts")).labelRuns(runs, judge, labels, flags.yes ?? false))) {
    process.exitCode = EXIT.undecided;
    return;
  }
  const modelLabelled = runs.filter((run) => run.modelLabelled).length;

  const training = await train(runs, { base, ...(budget && { budget }), holdOut, onProgress: progressPrinter() });
  writeAtomic(out, formatModel(training.model));
  if (reports !== undefined)
    writeAtomic(reports, training.verdicts.map((verdict) => `${JSON.stringify(verdict)}\n`).join(""));
  const { method, clean, figures, bySet } = training;
  console.log(
    flags.json
      ? JSON.stringify({ model: out, method, clean, figures, bySet, modelLabelled })
      : printable(summary(training, out, modelLabelled)),
  );
}

/** What was marked in the dashboard. Without a store there is nothing, and none is made. */
async function storedMarks(): Promise<Iterable<RunLabel>> {
  if (databaseUrl() === undefined && !existsSync(dataPath("store.db"))) return [];
  const store = await openStore();
  return (await store.list<RunLabel>(RUN_LABELS)).values();
}

/** Training takes a while, so a file that cannot be written is refused first. */
function checkWritable(output: string, inputs: (string | undefined)[]): void {
  if (inputs.some((input) => input !== undefined && resolve(input) === resolve(output))) {
    throw new InputError(`${output} is also an input. Write to another file.`);
  }
  try {
    accessSync(dirname(output), constants.W_OK);
    if (statSync(output, { throwIfNoEntry: false })?.isDirectory()) throw new Error("it is a folder");
  } catch (error) {
    throw new InputError(`Cannot write ${output}: ${messageOf(error)}. Name a file in a folder that exists.`);
  }
}

export async function readLabelledRuns(
  paths: string[],
  flags: TrainFlags = {},
  skipped: string[] = [],
  marks: Iterable<RunLabel> = [],
): Promise<SourcedRun[]> {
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

  const labeller = new Labeller(sheet, marks);
  const notTraces = new Set([...outcomes, ...episodes, ...skipped].map((file) => resolve(file)));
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

/** A line that redraws itself on a terminal, and a line per stage elsewhere. */
function progressPrinter(): (done: number, stage: string) => void {
  let last = "";
  return (done, stage) => {
    const line = `${String(Math.round(100 * done)).padStart(3)}% ${stage}`;
    if (process.stderr.isTTY) process.stderr.write(`\r\u001b[K${done < 1 ? line : ""}`);
    else if (stage !== last) console.error(line);
    last = stage;
  };
}

function summary(training: Training, out: string, modelLabelled: number): string {
  const table = (rows: string[][]): string[] => {
    const widths = rows[0]?.map((_, column) => Math.max(...rows.map((row) => row[column]!.length))) ?? [];
    return rows.map((row) => `  ${row.map((cell, column) => cell.padEnd(widths[column]!)).join("  ")}`.trimEnd());
  };
  const sets = Object.entries(training.bySet).map(([set, { caught, cleanAlerted }]) => [
    set,
    ...[caught, cleanAlerted].map((rate) => (rate.of > 0 ? describeRate(rate) : "–")),
  ]);
  return [
    describeTraining(training),
    training.figures ? table(figureRows(training.figures)) : [],
    sets.length > 1 ? table([["Set", "Clear episodes caught", "Clean runs alerted"], ...sets]) : [],
    modelLabelled > 0
      ? [`Model-labelled runs: ${modelLabelled}. On these, the figures show agreement with that model, not accuracy.`]
      : [],
    [`Wrote ${out}. Use it with --model ${out}, or open it in the page's settings.`],
  ]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}
