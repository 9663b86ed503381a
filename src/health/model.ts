import { type Calibration, thresholdFor } from "./calibration.ts";
import type { Cusum } from "./cusum.ts";
import defaultModel from "./default-model.json" with { type: "json" };
import type { Hawkes } from "./hawkes.ts";
import type { Hmm } from "./hmm.ts";
import type { Forecast } from "./risk.ts";
import type { ScoreWeights } from "./scorer.ts";

export const STATES = ["healthy", "degraded", "broken"] as const;

/** Everything in steps of work lost. */
export interface Costs {
  /** Lost in each step spent degraded. */
  degraded: number;
  /** Lost in each step spent broken. */
  broken: number;
  /** Having the agent check its work. */
  gather: number;
  /** Interrupting the agent with advice. */
  correct: number;
  /** Stopping the agent and calling a person. */
  escalate: number;
}

/** All that the detector knows, as one JSON file. */
export interface Model {
  version: 3;
  /** It was read from a file of an earlier version. */
  upgraded?: true | undefined;
  hawkes: Hawkes;
  scorer: ScoreWeights;
  cusum: Cusum;
  calibration: Calibration;
  /** Scores at which the HMM's observation moves up a level. A CUSUM alarm is observed as the highest. */
  levels: number[];
  hmm: Hmm;
  /** Per state, the chance that an action makes the agent healthy before its next step. */
  repair: Record<"gather" | "correct" | "escalate", number[]>;
  costs: Record<"general" | "conservative" | "permissive", Costs>;
  discount: number;
  forecast: Forecast;
}

export const DEFAULT_MODEL = defaultModel as Model;

/** Spotless runs would calibrate to 0, and then one doubtful step would alarm. A higher threshold keeps the budget. */
const LEAST_THRESHOLD = 2;

/** The same model with the threshold that alerts on at most this share of clean runs, such as 0.02. */
export function withBudget(model: Model, budget: number): Model {
  return {
    ...model,
    cusum: { ...model.cusum, threshold: Math.max(LEAST_THRESHOLD, thresholdFor(model.calibration.peaks, budget)) },
    calibration: { ...model.calibration, budget },
  };
}

/** What the HMM sees of a step. */
export function observationOf({ levels }: Pick<Model, "levels">, score: number, alarm: boolean): number {
  if (alarm) return levels.length;
  let level = 0;
  while (level < levels.length && score >= levels[level]!) level++;
  return level;
}
