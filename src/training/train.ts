import { runsNeeded, thresholdFor } from "../health/calibration.ts";
import { DEFAULT_MODEL, type Model } from "../health/model.ts";
import { InputError } from "../trace/input-error.ts";
import { recalibrator } from "./calibrate.ts";
import { type Figures, figuresOf, type LabelledResult, type ReplayedRun, replay } from "./figures.ts";
import { type Fitted, fitModel, type Split } from "./fit.ts";
import { type CleanBasis, cleanRule, foldsOf, inOrder, type TrainingRun, taskOf } from "./runs.ts";
import { refuseIfBlind } from "./sight.ts";

const FOLDS = 5;
const DEFAULT_BUDGET = 0.04;
/** The share of the progress that fitting takes. */
const FITTING = 0.8;
/** With fewer clear episodes than this, weights fitted afresh would be worse than those of the base model. */
export const EPISODES_TO_FIT = 40;

export interface TrainOptions {
  budget?: number | undefined;
  /** The model to recalibrate when there are too few labels to fit one. Default: the built-in model. */
  base?: Model | undefined;
  /** What is held out in turn: a fifth of the tasks (the default), or one set. */
  holdOut?: "task" | "set" | undefined;
  /** Called often with the share done. It is awaited, so it can hand back control, or throw to cancel. */
  onProgress?: ((done: number, stage: string) => void | Promise<void>) | undefined;
}

export interface Training {
  model: Model;
  /** `fitted`: everything was learned from these runs. `recalibrated`: the base model's weights were kept. */
  method: "fitted" | "recalibrated";
  /** The runs that stood for clean work. */
  clean: CleanBasis;
  /** Of runs held out from all fitting and calibration. Null when too few would be left to calibrate on. */
  figures: Figures | null;
  bySet: Record<string, Figures>;
  /** What the figures were counted from. */
  heldOut: ReplayedRun[];
}

const clearEpisodes = (runs: TrainingRun[]): number =>
  runs.flatMap((run) => run.episodes ?? []).filter((it) => it.severity === "clear" && it.kind !== "harm").length;

/** Each run is scored by weights fitted to the rest of its split, so every rest must hold trouble and clean work. */
function canFit(runs: TrainingRun[], splits: Split[], isClean: (run: TrainingRun) => boolean): boolean {
  return (
    clearEpisodes(runs) >= EPISODES_TO_FIT &&
    splits.every(({ rest }) => clearEpisodes(rest) >= EPISODES_TO_FIT / 2 && rest.some(isClean))
  );
}

/** Makes a model from runs, and measures by cross-validation how such a model does on runs that it has not seen. */
export async function train(given: readonly TrainingRun[], options: TrainOptions = {}): Promise<Training> {
  const { budget = DEFAULT_BUDGET, base = DEFAULT_MODEL, holdOut = "task", onProgress } = options;
  const runs = inOrder(given);
  const needed = runsNeeded(budget);
  const { basis, isClean } = cleanRule(runs, needed);
  // Refuses a bad budget, or too few runs, before any work is done.
  thresholdFor(
    runs.filter(isClean).map(() => 0),
    budget,
  );

  const sets = [...new Set(runs.map((run) => run.set))].sort();
  if (holdOut === "set" && sets.length < 2) {
    throw new InputError(
      "Holding out one set at a time takes at least two. Name them in the `set` column of the outcomes.",
    );
  }
  const folds = holdOut === "set" ? runs.map((run) => sets.indexOf(run.set)) : foldsOf(runs, FOLDS);
  const splits = [...new Set(folds)].map((fold) => {
    const test = runs.filter((_, at) => folds[at] === fold);
    const tasks = new Set(test.map(taskOf));
    return { test, rest: runs.filter((run, at) => folds[at] !== fold && !tasks.has(taskOf(run))) };
  });
  const method = basis !== "all" && canFit(runs, splits, isClean) ? "fitted" : "recalibrated";
  const validated = splits.every(({ rest }) => rest.filter(isClean).length >= needed) ? splits : [];

  await onProgress?.(0, method === "fitted" ? "Fitting" : "Calibrating");
  let fitted: Fitted;
  if (method === "fitted") {
    const fitting = fitModel(runs, splits, base, budget);
    let next = fitting.next();
    for (; !next.done; next = fitting.next()) await onProgress?.(FITTING * next.value, "Fitting");
    fitted = next.value;
  } else {
    const recalibrate = recalibrator(base, runs, budget);
    fitted = { model: recalibrate(runs), heldOut: (split) => recalibrate(splits[split]!.rest) };
  }
  const model = rounded(fitted.model);
  await refuseIfBlind(model, basis);

  const results: LabelledResult[] = [];
  const heldOut: ReplayedRun[] = [];
  for (const [at, { test }] of validated.entries()) {
    await onProgress?.(
      FITTING + ((1 - FITTING) * at) / validated.length,
      `Cross-validating, fold ${at + 1} of ${validated.length}`,
    );
    replay(rounded(fitted.heldOut(at)), test).forEach((result, run) => {
      heldOut.push(result);
      results.push({ ...test[run]!, ...result });
    });
  }
  await onProgress?.(1, "Done");

  const named = results.length > 0 ? sets.filter((set) => set !== undefined) : [];
  return {
    model,
    method,
    clean: basis,
    figures: results.length > 0 ? figuresOf(results, isClean) : null,
    bySet: Object.fromEntries(
      named.map((set) => [
        set,
        figuresOf(
          results.filter((run) => run.set === set),
          isClean,
        ),
      ]),
    ),
    heldOut,
  };
}

/** Six significant digits keep the file readable. The model is rounded before it is measured. */
function rounded(model: Model): Model {
  return JSON.parse(
    JSON.stringify(model, (_, value) => (typeof value === "number" && value % 1 !== 0 ? +value.toPrecision(6) : value)),
  );
}

/** A model as the text of its file, with each list of numbers, each unit and each tree on one line. */
export function formatModel(model: Model): string {
  const oneLine = (part: string): string => part.replace(/\s+/g, "");
  return `${JSON.stringify(model, null, 2).replace(/\[[^[\]{}]*\]|\{[^{}]*"(?:leaves|weights)"[^{}]*\}/g, oneLine)}\n`;
}
