/** Fits the scorer. Each run is scored by a scorer that has not met its task, and the layers above are set from that. */

import { fitForest } from "../health/fit-forest.ts";
import { fitHawkes } from "../health/fit-hawkes.ts";
import type { Hawkes } from "../health/hawkes.ts";
import type { Model } from "../health/model.ts";
import { type Example, fitRegression } from "../health/regression.ts";
import { type ScoreWeights, UNIT_NAMES, UNITS, type Unit, type UnitName, type WordWeights } from "../health/scorer.ts";
import { SIGNAL, signOf } from "../signals/signals.ts";
import { balanced, fitLayers, type OutOfFold } from "./calibrate.ts";
import { reworkExamples, type SplicedTrack, TREE_INPUTS, treeExamples, unitExamples } from "./examples.ts";
import { fitRecogniser, labelledPrompts } from "./fit-recogniser.ts";
import { fitTone, narrationsOf } from "./fit-tone.ts";
import { type TrainingRun, taskOf, tracksOf } from "./runs.ts";
import { splices } from "./splice/splice.ts";
import { SET_UNITS, START } from "./start.ts";
import { marksOfTrack, momentsOf, type Track } from "./tracks.ts";

/** The Hawkes process has 21 parameters, which about this many steps pin down. */
const HAWKES_STEPS = 10_000;
const UNIT_RIDGE = 0.2;
const REWORK_RIDGE = 1.5;
/** With fewer labelled complaints than this, the base model's recogniser and rework unit are kept. */
const COMPLAINTS_TO_FIT = 200;

/** Runs that are held out together, and those that a model for them may learn from. */
export interface Split {
  test: TrainingRun[];
  rest: TrainingRun[];
}

export interface Fitted {
  model: Model;
  /** For each split, a model that learned from its `rest` alone. */
  heldOut(split: number): Model;
}

function fitUnit(name: UnitName, examples: Example[], ridge: number): Unit {
  const signs = UNITS[name].signals.map((id) => signOf(SIGNAL[id]));
  const theta = [...fitRegression(examples, { signs, ridge })].map((weight) => +weight.toFixed(2) || 0);
  return { bias: theta.pop()!, weights: theta };
}

function hawkesOf(runs: TrainingRun[]): Hawkes {
  const marks = runs.flatMap(tracksOf).map(marksOfTrack);
  const stride = Math.ceil(marks.reduce((sum, track) => sum + track.length, 0) / HAWKES_STEPS);
  return fitHawkes(marks.filter((_, at) => at % stride === 0));
}

/** Learns a whole model from labelled runs. Yields the share done as it goes. */
export function* fitModel(
  runs: TrainingRun[],
  splits: Split[],
  base: Model,
  budget: number,
): Generator<number, Fitted> {
  const hawkes = hawkesOf(runs);
  const sets = [...splits.map(({ rest }) => new Set(rest)), new Set(runs)];
  const splitOf = new Map(splits.flatMap(({ test }, at) => test.map((run) => [run, at] as const)));
  const prompts = runs.flatMap((run) => labelledPrompts(run, hawkes));
  const hearsComplaints = prompts.filter(({ complaint }) => complaint).length >= COMPLAINTS_TO_FIT;
  const narrations = runs.flatMap(narrationsOf);
  const words: WordWeights[] = [];
  for (const known of sets) {
    yield (0.2 * words.length) / sets.length;
    const tasks = new Set([...known].map(taskOf));
    words.push({
      recogniser: hearsComplaints
        ? fitRecogniser(prompts.filter(({ task }) => tasks.has(task)))
        : base.scorer.recogniser,
      tone: fitTone(narrations.filter(({ run }) => known.has(run))),
    });
  }

  const measure = (run: TrainingRun, entries: TrainingRun["entries"]): Track["moments"] =>
    momentsOf(entries, hawkes, words[splitOf.get(run)!]!);
  const real: Track[] = runs
    .filter((run) => run.episodes || run.passed !== undefined)
    .flatMap((run) => tracksOf(run).map((entries) => ({ run, moments: measure(run, entries) })));
  const hosts = runs.filter((run) => run.episodes?.length === 0);
  const spliced: SplicedTrack[] = Array.from(
    splices(hosts.length > 0 ? hosts : runs),
    ({ host, entries, start, trouble }) => ({
      run: host,
      moments: measure(host, entries).filter(({ entry }) => entry >= start),
      trouble,
    }),
  );

  const scorers: ScoreWeights[] = [];
  for (const known of sets) {
    yield 0.3 + (0.7 * scorers.length) / sets.length;
    const [own, made] = [real.filter(({ run }) => known.has(run)), spliced.filter(({ run }) => known.has(run))];
    const unitOf = (name: UnitName): Unit => {
      if (name !== "rework") return SET_UNITS[name] ?? fitUnit(name, unitExamples(name, own, made), UNIT_RIDGE);
      return hearsComplaints ? fitUnit(name, reworkExamples(own), REWORK_RIDGE) : base.scorer.units.rework;
    };
    scorers.push({
      units: Object.fromEntries(UNIT_NAMES.map((name) => [name, unitOf(name)])) as ScoreWeights["units"],
      forest: fitForest(treeExamples(own, made), TREE_INPUTS),
      ...words[scorers.length]!,
    });
  }

  const outOfFold: OutOfFold[] = real.map((track) => ({ ...track, scorer: scorers[splitOf.get(track.run)!]! }));
  const modelOf = (at: number): Model => {
    const { tracks, scorer } = balanced(
      outOfFold.filter(({ run }) => sets[at]!.has(run)),
      scorers[at]!,
      hearsComplaints,
    );
    return fitLayers({ ...START, hawkes, scorer }, tracks, budget);
  };
  return { model: modelOf(splits.length), heldOut: modelOf };
}
