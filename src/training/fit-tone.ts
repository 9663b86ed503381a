/** Learns which words agents use when they are stuck. */
import { type Example, fitRegression } from "../health/regression.ts";
import { STRONGEST_TONE, type ToneWeights, toneFeatures } from "../signals/narration.ts";
import { episodeAt, HEALTHY_STRIDE, stepWeight } from "./examples.ts";
import { LEAST_TASKS, strongest } from "./fit-recogniser.ts";
import { type TrainingRun, taskOf } from "./runs.ts";

/** What the agent said before a step, and what the labels say of that step. */
export interface LabelledNarration {
  run: TrainingRun;
  features: Uint16Array;
  stuck: boolean;
  weight: number;
}

/** A phrase must be met in this share of the sets, so that no project's or benchmark's own terms are learned. */
const SHARE_OF_SETS = 0.4;
const LEAST_USES = 10;
const RIDGE = 50;
const MOST_FEATURES = 800;

export function narrationsOf(run: TrainingRun): LabelledNarration[] {
  return run.entries.flatMap((entry) => {
    if (entry.type !== "step" || entry.step.said === "") return [];
    const { number, said } = entry.step;
    const stuck = episodeAt(run, number) !== undefined;
    const weight = stepWeight(run, number) * (stuck ? 1 : number % HEALTHY_STRIDE === 0 ? HEALTHY_STRIDE : 0);
    return weight > 0 ? { run, features: toneFeatures(said), stuck, weight } : [];
  });
}

function commonFeatures(narrations: readonly LabelledNarration[]): number[] {
  const sets = new Set(narrations.map(({ run }) => run.set)).size;
  const met = new Map<number, { uses: number; tasks: Set<string>; sets: Set<string | undefined> }>();
  for (const { run, features } of narrations) {
    for (const feature of features) {
      if (!met.has(feature)) met.set(feature, { uses: 0, tasks: new Set(), sets: new Set() });
      const where = met.get(feature)!;
      where.uses++;
      where.sets.add(run.set);
      if (where.tasks.size < LEAST_TASKS) where.tasks.add(taskOf(run));
    }
  }
  return [...met]
    .filter(([, it]) => it.uses >= LEAST_USES && it.tasks.size >= LEAST_TASKS && it.sets.size >= SHARE_OF_SETS * sets)
    .map(([feature]) => feature);
}

export function fitTone(narrations: readonly LabelledNarration[]): ToneWeights {
  const features = commonFeatures(narrations);
  const columns = new Map(features.map((feature, at) => [feature, at]));
  const examples = narrations.map(({ features: said, stuck, weight }): Example => {
    const inputs = Int32Array.from(
      said.filter((feature) => columns.has(feature)),
      (feature) => columns.get(feature)!,
    );
    return { inputs, values: new Float64Array(inputs.length).fill(1), target: stuck, weight };
  });
  const signs = new Int8Array(features.length);
  const theta = fitRegression(examples, { signs, ridge: RIDGE, updates: 80, firstRate: 0.03 });
  const limit = STRONGEST_TONE / 100;
  return strongest(
    features.map((feature, at) => ({ feature, weight: Math.max(-limit, Math.min(limit, theta[at]!)) })),
    MOST_FEATURES,
  );
}
