import { type ReactNode, useMemo } from "react";
import { budgetPer1000Steps, runsNeeded } from "../../src/health/calibration.ts";
import { type Model, withBudget } from "../../src/health/model.ts";
import { type Series, StepChart } from "../charts/step-chart.tsx";
import { changeSettings } from "../engine/families.ts";
import { useSettings } from "../stores/settings.ts";
import { formatPercent, Panel, Stat, Stats } from "../ui/index.ts";
import { Slider } from "./slider.tsx";

const BUDGETS = [0.005, 0.01, 0.02, 0.03, 0.04, 0.05, 0.075, 0.1, 0.15, 0.2];
/** The rest of the clean runs lie below any threshold on offer. */
const SHARE_DRAWN = 0.25;
/** Peaks above this many times the threshold are drawn there, or they would flatten the rest. */
const HEADROOM = 4;
const PEAKS: Series<{ step: number; peak: number }>[] = [
  { label: "Highest CUSUM", value: ({ peak }) => peak, mark: "dot" },
];

export function BudgetPanel({ model }: { model: Model }): ReactNode {
  const { calibration } = model;
  const { peaks } = calibration;
  const chosen = useSettings((settings) => settings.budget);
  const budget = chosen ?? calibration.budget;
  const budgets = [...new Set([...BUDGETS, calibration.budget, budget])]
    .filter((each) => runsNeeded(each) <= peaks.length)
    .sort((a, b) => a - b);
  // Until a budget is chosen, the model's own threshold applies.
  const { threshold } = (chosen !== undefined && budgets.includes(chosen) ? withBudget(model, chosen) : model).cusum;
  const top = HEADROOM * threshold;
  const points = useMemo(
    () =>
      peaks
        .slice(0, Math.max(20, SHARE_DRAWN * peaks.length))
        .map((peak, at) => ({ step: at + 1, peak: Math.min(peak, top) })),
    [peaks, top],
  );
  if (!budgets.includes(budget))
    return <Panel title="False-alarm budget" empty="This model was calibrated on too few runs to offer a choice." />;
  return (
    <Panel
      title="False-alarm budget"
      about="The share of clean runs that may raise an incident. It sets the CUSUM threshold."
    >
      <Slider
        label="Budget"
        value={budgets.indexOf(budget)}
        shown={formatPercent(budget)}
        max={budgets.length - 1}
        step={1}
        onChange={(at) => changeSettings({ budget: budgets[at] })}
      />
      <Stats>
        <Stat label="Threshold" value={threshold.toFixed(2)} />
        <Stat
          label="False alarms in 1,000 steps"
          value={budgetPer1000Steps({ ...calibration, budget }).toPrecision(2)}
        />
      </Stats>
      <StepChart
        label="The highest CUSUM of clean runs, against the threshold"
        points={points}
        series={PEAKS}
        threshold={threshold}
        height={150}
      />
      <p className="quiet">
        The highest CUSUM of the top {points.length} of the {peaks.length} clean runs that calibrated this model; the
        dashed line is the threshold, and the very highest are cut off. The budget holds for runs like those.
      </p>
    </Panel>
  );
}
