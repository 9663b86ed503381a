import { budgetPer1000Steps } from "../health/calibration.ts";
import type { Figures, Rate } from "./figures.ts";
import { EPISODES_TO_FIT, type Training } from "./train.ts";

const percent = (share: number): string => `${+(100 * share).toFixed(1)}%`;

/** "3 of 212, 1.4% (0.4% to 3.7%)" */
export function describeRate({ count, of, low, high }: Rate): string {
  return `${count} of ${of}, ${percent(count / of)} (${percent(low)} to ${percent(high)})`;
}

/** Each figure that the labels allow, as a name and a value. */
export function figureRows(figures: Figures): [name: string, value: string][] {
  const { earlyStop, medianDelay, incidentsPerEpisode } = figures;
  const share = (rate: Rate): string | false => rate.of > 0 && describeRate(rate);
  const rows: [string, string | false][] = [
    ["Clear episodes caught", share(figures.caught)],
    ["Of those, rework", share(figures.reworkCaught)],
    ["Mild episodes caught", share(figures.mildCaught)],
    ["Clean runs alerted", share(figures.cleanAlerted)],
    ["Incidents warranted", share(figures.warranted)],
    ["False incidents per 1,000 steps", figures.falsePer1000Steps?.toFixed(2) ?? false],
    ["Median delay, in steps", medianDelay !== null && `${medianDelay}`],
    ["Incidents per episode", incidentsPerEpisode?.toFixed(1) ?? false],
    ["Passing runs escalated", share(figures.passingEscalated)],
    ["Failing runs escalated", share(figures.failingEscalated)],
    [
      "Failing runs stopped by risk",
      earlyStop !== null &&
        `${percent(earlyStop.risk)}; by a step limit, ${percent(earlyStop.stepLimit)} (each stopping 5% of passing runs)`,
    ],
  ];
  return rows.filter((row): row is [string, string] => row[1] !== false);
}

const CLEAN = {
  "labelled clean": "runs labelled clean",
  passing: "runs that passed",
  all: "runs, all taken to be clean. Any that went wrong make the threshold higher than it need be",
};

/** What was done, in a few sentences. */
export function describeTraining({ model, method, clean, figures }: Training): string[] {
  const { calibration, cusum } = model;
  const per1000 = +budgetPer1000Steps(calibration).toPrecision(2);
  return [
    method === "fitted"
      ? "Fitted a new model to the labelled episodes."
      : `Kept the base model's weights and recalibrated it. Fitting new weights takes ${EPISODES_TO_FIT} labelled clear episodes and runs known to be clean, spread over several tasks.`,
    `Calibrated on ${calibration.peaks.length} ${CLEAN[clean]}.`,
    `The CUSUM threshold is ${cusum.threshold}, for a false-alarm budget of ${percent(calibration.budget)} of clean runs (${per1000} per 1,000 steps).`,
    figures
      ? "These figures are cross-validated, with 95% intervals."
      : "There are no cross-validated figures: holding runs out would leave too few to calibrate on.",
  ];
}
