import type { Model } from "../health/model.ts";
import type { Unit, UnitName } from "../health/scorer.ts";

const costs = { degraded: 0.5, broken: 1, gather: 0.25, correct: 1, escalate: 5 };

/** Units whose weights are set, not fitted. Each counts once it sees one brief passed on, or a judge who is 90% sure. */
export const SET_UNITS: Partial<Record<UnitName, Unit>> = {
  handedDown: { bias: -4, weights: [8] },
  opinion: { bias: -6, weights: [10] },
};

/** What fitting starts from. */
export const START: Omit<Model, "hawkes" | "calibration" | "scorer"> = {
  version: 3,
  cusum: { drift: 0, threshold: 0 },
  levels: [-3, -1.5, 0, 1.5, 3.5],
  hmm: {
    prior: [0.98, 0.015, 0.005],
    transition: [
      [0.97, 0.025, 0.005],
      [0.1, 0.8, 0.1],
      [0.03, 0.03, 0.94],
    ],
    emission: [
      [0.7, 0.2, 0.07, 0.02, 0.005, 0.005],
      [0.1, 0.2, 0.25, 0.2, 0.1, 0.15],
      [0.02, 0.03, 0.1, 0.2, 0.25, 0.4],
    ],
  },
  // Recorded runs hold no interventions, so what an action achieves is an assumption.
  repair: { gather: [0, 0.3, 0.05], correct: [0, 0.6, 0.3], escalate: [0, 0.9, 0.9] },
  costs: { general: costs, conservative: costs, permissive: costs },
  discount: 0.95,
  forecast: { bias: -2, weights: [0.5, 0.5, 0.5], states: [0, 0.3, 1] },
};
