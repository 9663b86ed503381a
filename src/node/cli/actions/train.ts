import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { parseModel } from "../../../health/parse-model.ts";
import { UPGRADE_NOTICE } from "../../../health/upgrade-model.ts";
import { InputError } from "../../../trace/input-error.ts";
import { plural } from "../../../trace/plural.ts";
import { describeRate, describeTraining, figureRows } from "../../../training/describe.ts";
import { formatModel, type Training, train } from "../../../training/train.ts";
import { requireText, writeAtomic } from "../../store/files.ts";
import { EXIT } from "../exit.ts";
import { requireWritable } from "../output-file.ts";
import { columns, paragraphs, printable } from "../terminal.ts";
import { DEFAULT_LABELS, type LabelFlags, readLabelledRuns } from "./training-runs.ts";

export interface TrainFlags extends LabelFlags {
  output?: string;
  budget?: number;

  model?: string;
  holdOut?: "task" | "set";
  reports?: string;
  json?: boolean;

  yes?: boolean;
}

const DEFAULT_OUT = "driftwatch-model.json";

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
  const runs = await readLabelledRuns(paths, flags, outputs);
  console.error(`Read ${plural(runs.length, "run")}.`);
  if (judge && !(await (await import("./label-runs.ts")).labelRuns(runs, judge, labels, flags.yes ?? false))) {
    process.exitCode = EXIT.undecided;
    return;
  }
  const modelLabelled = runs.filter((run) => run.modelLabelled).length;

  const training = await train(runs, { base, ...(budget && { budget }), holdOut, onProgress: progressPrinter() });
  writeAtomic(out, formatModel(training.model));
  if (reports !== undefined) writeAtomic(reports, training.heldOut.map((run) => `${JSON.stringify(run)}\n`).join(""));
  const { method, clean, figures, bySet } = training;
  console.log(
    flags.json
      ? JSON.stringify({ model: out, method, clean, figures, bySet, modelLabelled })
      : printable(summary(training, out, modelLabelled)),
  );
}

function checkWritable(output: string, inputs: (string | undefined)[]): void {
  if (inputs.some((input) => input !== undefined && resolve(input) === resolve(output))) {
    throw new InputError(`${output} is also an input. Write to another file.`);
  }
  requireWritable(output);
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
  const sets = Object.entries(training.bySet).map(([set, { caught, cleanAlerted }]) => [
    set,
    ...[caught, cleanAlerted].map((rate) => (rate.of > 0 ? describeRate(rate) : "–")),
  ]);
  return paragraphs(
    describeTraining(training),
    training.figures ? columns(figureRows(training.figures)) : [],
    sets.length > 1 ? columns([["Set", "Clear episodes caught", "Clean runs alerted"], ...sets]) : [],
    modelLabelled > 0
      ? [`Model-labelled runs: ${modelLabelled}. On these, the figures show agreement with that model, not accuracy.`]
      : [],
    [`Wrote ${out}. Use it with --model ${out}, or open it in the page's settings.`],
  );
}
