/** What the labels say of each moment, for each part of the model. */
import type { TreeExample } from "../health/fit-trees.ts";
import { type Example, indices } from "../health/regression.ts";
import { UNITS, type UnitName } from "../health/scorer.ts";
import { INPUTS, SIGNAL, signalOf } from "../signals/signals.ts";
import type { Episode, TrainingRun } from "./runs.ts";
import type { Splice } from "./splice/splice.ts";
import type { MeasuredMoment, Track } from "./tracks.ts";

/** The generated part of a splice. */
export interface SplicedTrack extends Track {
  trouble: Splice["trouble"];
}

/** How much a step counts in fitting the trees, against 1 for a step of a clean run or of a clear episode. */
const WEIGHT = {
  /** A run that passed but was not read is probably clean. */
  passing: 0.15,
  /** The edges of episodes are uncertain, so the other steps of a run that has one say less. */
  besideEpisode: 0.3,
  mild: 0.7,
  /** It rises to this between an episode's first step and the step at which it is evident. */
  early: 0.5,
  /** Long after it is evident, an episode adds little that is new. */
  late: 0.15,
  lookAlike: 0.15,
  /** Each step of an episode is shown a second time with the narration left out, since many agents do not narrate. */
  silent: 0.2,
};
const LATE_AFTER = 8;
/** Healthy steps are many, and each is much like its neighbours, so one in this many is used. */
export const HEALTHY_STRIDE = 3;

export const episodeAt = (run: TrainingRun, number: number): Episode | undefined =>
  run.episodes?.find(({ from, to }) => from <= number && number <= to);

export function stepWeight(run: TrainingRun, number: number): number {
  if (!run.episodes) return run.passed ? WEIGHT.passing : 0;
  const episode = episodeAt(run, number);
  if (!episode) return run.episodes.length > 0 ? WEIGHT.besideEpisode : 1;
  if (episode.kind === "harm" || episode.kind === "rework") return 0;
  const { from, evident, severity } = episode;
  const early = (WEIGHT.early * (number - from)) / (evident - from);
  const stage = number < evident - 3 ? early : number > evident + LATE_AFTER ? WEIGHT.late : 1;
  return stage * (severity === "mild" ? WEIGHT.mild : 1);
}

const isNarration = (input: number): boolean =>
  signalOf(input) >= SIGNAL.staleWords && signalOf(input) <= SIGNAL.pleased;
const NARRATION = Uint8Array.from(indices(INPUTS), (input) => +isNarration(input));
/** The trees judge steps. What shows in the conversation is the units' to judge. */
export const TREE_INPUTS = indices(INPUTS).filter((input) => signalOf(input) < SIGNAL.compactions);

export function treeExamples(real: readonly Track[], spliced: readonly SplicedTrack[]): TreeExample[] {
  const examples: TreeExample[] = [];
  for (const { run, moments } of real) {
    for (const { x, number, timing } of moments) {
      const weight = timing === "between" ? 0 : stepWeight(run, number);
      if (!(weight > 0)) continue;
      const target = episodeAt(run, number) !== undefined;
      examples.push({ x, target, weight });
      if (target)
        examples.push({ x: x.map((value, at) => (NARRATION[at] ? 0 : value)), target, weight: WEIGHT.silent * weight });
    }
  }
  for (const { moments, trouble } of spliced) {
    for (const { x, timing } of trouble ? [] : moments) {
      if (timing !== "between") examples.push({ x, target: false, weight: WEIGHT.lookAlike });
    }
  }
  return examples.flatMap((example, at) => {
    if (example.target) return example;
    return at % HEALTHY_STRIDE === 0 ? { ...example, weight: HEALTHY_STRIDE * example.weight } : [];
  });
}

/** Gathers a unit's examples. Its inputs are mostly small counts, so like examples are merged. */
function gatherer(name: UnitName): {
  examples: Map<string, Example>;
  add(moment: MeasuredMoment, target: boolean, weight: number): void;
} {
  const { signals, at } = UNITS[name];
  const [columns, inputs] = [signals.map((id) => SIGNAL[id]), indices(signals.length)];
  const examples = new Map<string, Example>();
  return {
    examples,
    add({ x, timing }, target, weight) {
      if (x[columns[0]!] === 0 || at === (timing === "between" ? "steps" : "between")) return;
      const values = columns.map((column) => x[column]!);
      const key = `${target} ${values}`;
      examples.set(key, { inputs, values, target, weight: weight + (examples.get(key)?.weight ?? 0) });
    },
  };
}

/** A unit learns its own generated trouble against clean runs and against the look-alikes. */
export function unitExamples(name: UnitName, real: readonly Track[], spliced: readonly SplicedTrack[]): Example[] {
  const { examples, add } = gatherer(name);
  for (const { run, moments } of real) {
    if (run.episodes?.length === 0) for (const moment of moments) add(moment, false, 1);
  }
  for (const { moments, trouble } of spliced) {
    if (trouble && trouble.unit !== name) continue;
    for (const moment of moments) {
      if (!trouble || moment.entry < trouble.doubtful) add(moment, false, 1);
      else if (moment.entry >= trouble.evident) add(moment, true, 1);
    }
  }
  return [...examples.values()];
}

const MILD_REWORK = 0.6;

/** Each turn is one example, shared among its opening moments: a second complaint, or a turn outside any rework. */
export function reworkExamples(real: readonly Track[]): Example[] {
  const { examples, add } = gatherer("rework");
  for (const { run, moments } of real) {
    if (!run.pushback) continue;
    const opening = moments.filter(({ timing }) => timing !== "late");
    const sizes = new Map<number, number>();
    for (const { prompt } of opening) sizes.set(prompt, (sizes.get(prompt) ?? 0) + 1);
    for (const moment of opening) {
      const { prompt, turnStart } = moment;
      const share = 1 / sizes.get(prompt)!;
      const episode = run.episodes?.findLast(
        ({ kind, from, to }) => kind === "rework" && from - 1 <= turnStart && turnStart <= to + 1,
      );
      if (!episode) add(moment, false, share);
      else if (turnStart >= episode.evident && run.pushback.includes(prompt)) {
        add(moment, true, share * (episode.severity === "mild" ? MILD_REWORK : 1));
      }
    }
  }
  return [...examples.values()];
}

const [HEALTHY, DEGRADED, BROKEN] = [1, 2, 4];
/** A clear episode that goes on this long after it is evident has become broken. */
const BROKEN_AFTER = 14;

/**
 * The states that the labels allow at a step, which is what gives the HMM's states their meaning. A step of an episode
 * is pinned only if it `shows` in the score: otherwise the model would learn that trouble can look like health.
 */
export function anchorOf(run: TrainingRun, number: number, shows: boolean): number {
  const episode = episodeAt(run, number);
  if (!episode) return shows ? HEALTHY | DEGRADED : HEALTHY;
  if (episode.kind === "harm" || episode.severity === "mild" || number < episode.evident) return HEALTHY | DEGRADED;
  const early = episode.kind === "rework" || number < episode.evident + BROKEN_AFTER;
  return (early ? DEGRADED : BROKEN) | (shows ? 0 : HEALTHY);
}
