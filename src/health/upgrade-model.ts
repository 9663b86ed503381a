import { runsNeeded } from "./calibration.ts";
import { DEFAULT_MODEL, type Model, withBudget } from "./model.ts";

/** What is read of a model of an earlier version. The rest of it weighed signals that are no longer measured. */
export interface EarlierModel extends Pick<Model, "costs" | "repair" | "discount"> {
  version: 1 | 2;
  calibration: { budget: number };
}

export const UPGRADE_NOTICE =
  "This model was made by an earlier Driftwatch. Its false-alarm budget and its costs are kept. Its weights and threshold " +
  "are replaced by the built-in ones, because the signals have changed. Train again to calibrate on your own runs.";

/** A model of any version as one of the present version. */
export function upgradeModel(model: Model | EarlierModel): Model {
  if (model.version === 3) return model;
  const { costs, repair, discount, calibration } = model;
  const runs = DEFAULT_MODEL.calibration.peaks.length;
  const budget = runsNeeded(calibration.budget) > runs ? 1 / (runs + 1) : calibration.budget;
  return { ...withBudget(DEFAULT_MODEL, budget), costs, repair, discount, upgraded: true };
}
