/** Sets the layers above the scorer: the threshold, the HMM, the costs and the forecast. */
import { runsNeeded } from "../health/calibration.ts";
import { observationsOf } from "../health/hindsight.ts";
import { baumWelch, filter } from "../health/hmm.ts";
import { type Model, withBudget } from "../health/model.ts";
import { MomentScorer, type ScoreWeights, treeScore, UNITS, unitScore } from "../health/scorer.ts";
import { PackedForest } from "../health/trees.ts";
import { bisect, tuneCosts } from "../policy/tune-costs.ts";
import { SIGNAL } from "../signals/signals.ts";
import { anchorOf } from "./examples.ts";
import { fitForecast } from "./fit-forecast.ts";
import { cleanRule, type TrainingRun, tracksOf } from "./runs.ts";
import { type MeasuredMoment, momentsOf, type ScoredTrack, type Track } from "./tracks.ts";

const BAUM_WELCH_ROUNDS = 8;

/**
 * The false-alarm budget is shared between rework, the trees in a conversation, and the trees in an unattended run.
 * Each is shifted so that, alone and at this threshold, it alerts on this share of the clean runs that it applies to.
 * The trees are shifted twice because agents that people work with stumble far less than those of the benchmarks.
 */
const BALANCE = { threshold: 5, rework: 0.024, attended: 0.008, unattended: 0.014 };
const LARGEST_SHIFT = 2;

export interface OutOfFold extends Track {
  /** One that has not met the run's task. */
  scorer: ScoreWeights;
}

/** The highest that the CUSUM of these scores would reach with no restart. */
function peakOf(scores: ArrayLike<number>, drift = 0): number {
  let [peak, sum] = [0, 0];
  for (let at = 0; at < scores.length; at++) {
    sum = Math.max(0, sum + scores[at]! - drift);
    peak = Math.max(peak, sum);
  }
  return peak;
}

/** The largest shift at which no more than `share` of the runs alarm. */
function shiftFor(runs: ((shift: number) => number[])[], share: number): number {
  const alarmed = (shift: number): number => runs.filter((scores) => peakOf(scores(shift)) > BALANCE.threshold).length;
  const [low, high] = bisect(-LARGEST_SHIFT, LARGEST_SHIFT, (shift) => alarmed(shift) <= share * runs.length);
  // Runs that alarm at no shift say nothing of where it should be.
  return high === LARGEST_SHIFT ? 0 : low;
}

function memoised<Key extends object, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const made = new WeakMap<Key, Value>();
  return (key) => made.get(key) ?? made.set(key, make(key)).get(key)!;
}

const packed = memoised(({ forest }: ScoreWeights) => new PackedForest(forest));
const treeOdds = memoised(({ moments, scorer }: OutOfFold) =>
  moments
    .filter(({ timing }) => timing !== "between")
    .map(({ x }) => ({ odds: packed(scorer).logOdds(x), unattended: x[SIGNAL.unattended]! })),
);

/** The shift of the trees for the steps that have this value of `unattended`. */
function treeShift(clean: OutOfFold[], unattended: number, share: number): number {
  const runs = clean
    .map((track) => treeOdds(track).filter((step) => step.unattended === unattended))
    .filter((steps) => steps.length > 0);
  return shiftFor(
    runs.map((steps) => (shift) => steps.map(({ odds }) => treeScore(odds + shift))),
    share,
  );
}

function reworkScores({ moments, scorer }: OutOfFold): (shift: number) => number[] {
  const { bias, weights } = scorer.units.rework;
  const odds = moments.map(({ x }) =>
    UNITS.rework.signals.reduce((sum, id, at) => sum + weights[at]! * x[SIGNAL[id]]!, bias),
  );
  return (shift) =>
    moments.map(({ timing }, at) => {
      const score = unitScore("rework", odds[at]! + shift, timing);
      return timing === "between" ? Math.max(0, score) : score;
    });
}

/** Shifts a scorer to its shares of the budget, and scores the tracks with their own scorers, shifted alike. */
export function balanced(
  tracks: OutOfFold[],
  scorer: ScoreWeights,
  withRework: boolean,
): { scorer: ScoreWeights; tracks: ScoredTrack[] } {
  const clean = tracks.filter(({ run }) => run.episodes?.length === 0);
  const alone = treeShift(clean, 1, BALANCE.unattended);
  const attended = Math.max(alone, treeShift(clean, 0, BALANCE.attended));
  const talks = clean.filter(({ run }) => withRework && run.pushback);
  const rework = shiftFor(talks.map(reworkScores), BALANCE.rework);
  const shifted = memoised((weights: ScoreWeights) => ({
    ...weights,
    forest: {
      ...weights.forest,
      bias: weights.forest.bias + attended,
      linear: { ...weights.forest.linear, unattended: alone - attended },
    },
    units: { ...weights.units, rework: { ...weights.units.rework, bias: weights.units.rework.bias + rework } },
  }));
  const scorerOf = memoised((weights: ScoreWeights) => new MomentScorer(shifted(weights)));
  return { scorer: shifted(scorer), tracks: tracks.map((track) => scored(track, scorerOf(track.scorer))) };
}

/** As in the detector, a moment between steps counts only if it counts against the agent. */
function scored({ run, moments }: Track, scorer: MomentScorer, drift = 0): ScoredTrack {
  const [kept, scores, known]: [MeasuredMoment[], number[], boolean[]] = [[], [], []];
  for (const moment of moments) {
    const score = scorer.score(moment.x, moment.timing);
    if (moment.timing === "between" && score <= drift) continue;
    kept.push(moment);
    scores.push(score);
    known.push(scorer.lead === "rework");
  }
  return { run, moments: kept, scores, known };
}

function calibrated(model: Omit<Model, "calibration">, tracks: ScoredTrack[], budget: number): Model {
  const { isClean } = cleanRule([...new Set(tracks.map(({ run }) => run))], runsNeeded(budget));
  const peaks = new Map<TrainingRun, number>();
  let steps = 0;
  for (const { run, scores, moments } of tracks.filter(({ run }) => isClean(run))) {
    peaks.set(run, Math.max(peaks.get(run) ?? 0, peakOf(scores, model.cusum.drift)));
    steps += moments.filter(({ timing }) => timing !== "between").length;
  }
  // Rounding up keeps the guarantee.
  const sorted = [...peaks.values()].sort((a, b) => b - a).map((peak) => Math.ceil(100 * peak) / 100);
  return withBudget({ ...model, calibration: { budget, peaks: sorted, meanSteps: steps / peaks.size } }, budget);
}

export function fitLayers(start: Omit<Model, "calibration">, tracks: ScoredTrack[], budget: number): Model {
  const model = calibrated(start, tracks, budget);
  const seen = tracks.map(({ scores }) => observationsOf(model, scores));
  const sequences = tracks.flatMap(({ run, moments, scores }, track) => {
    const allowed = moments.map(({ number }, at) => anchorOf(run, number, scores[at]! > model.cusum.drift));
    return run.episodes ? [{ observations: seen[track]!.observations, allowed }] : [];
  });
  for (let round = 0; round < BAUM_WELCH_ROUNDS; round++) model.hmm = baumWelch(model.hmm, sequences, 0.5).hmm;
  const hasOutcomes = tracks.some(({ run }) => run.passed);
  model.costs = tuneCosts(
    model,
    tracks.map(({ run, known }, track) => ({
      beliefs: filter(model.hmm, seen[track]!).beliefs,
      alarms: seen[track]!.alarms,
      known,
      good: hasOutcomes ? run.passed === true : run.episodes?.length === 0,
    })),
  );
  return { ...model, forecast: fitForecast(model, tracks) };
}

/** Keeps a model's weights. What it returns sets the threshold (and the forecast, given outcomes) from some of the runs. */
export function recalibrator(base: Model, runs: TrainingRun[], budget: number): (from: TrainingRun[]) => Model {
  const scorer = new MomentScorer(base.scorer);
  const tracks = runs.flatMap((run) =>
    tracksOf(run).map((entries) =>
      scored({ run, moments: momentsOf(entries, base.hawkes, base.scorer) }, scorer, base.cusum.drift),
    ),
  );
  return (from) => {
    const known = new Set(from);
    const own = tracks.filter(({ run }) => known.has(run));
    const model = calibrated({ ...base, upgraded: undefined }, own, budget);
    return { ...model, forecast: fitForecast(model, own) };
  };
}
