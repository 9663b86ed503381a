import { scaleLinear } from "d3-scale";
import type { ReactNode } from "react";
import { Area, ComposedChart, ReferenceDot, ReferenceLine, XAxis, YAxis } from "recharts";
import { boundsAt, type GateReport } from "../../src/runs/release-gate.ts";
import type { SprtSettings } from "../../src/runs/sprt.ts";
import styles from "../charts/step-chart.module.css";
import { formatCount } from "../ui/index.ts";

const INK = { fill: "var(--text-3)" };
const AXIS = { tick: INK, axisLine: false, tickLine: false, tickSize: 0, tickMargin: 6, allowDecimals: false } as const;
const REGION = { isAnimationActive: false, activeDot: false, strokeWidth: 0, fillOpacity: 0.18 } as const;
const POINTS = 120;
/** The chart reaches at least this many samples, so that it shows where accepting begins. */
const FEWEST_SAMPLES = 100;

function axisTo(least: number): [end: number, ticks: number[]] {
  const scale = scaleLinear([0, least], [0, 1]).nice(5);
  return [scale.domain()[1]!, scale.ticks(5).filter(Number.isInteger)];
}

/** The two counts that decide, as one point among the regions in which they accept and reject. */
export function GateChart({ report, settings }: { report: GateReport; settings: Partial<SprtSettings> }): ReactNode {
  const { rate, used, cleanRunsNeeded, cautiousViolations } = report;
  const { samples, violations } = rate;
  // Extra retries matter only to accepting.
  const cautious = report.decision === "reject" ? violations : cautiousViolations;
  const [width, across] = axisTo(Math.max(FEWEST_SAMPLES, 1.1 * (samples + (cleanRunsNeeded ?? 0))));
  const [height, up] = axisTo(Math.max(4, 1.15 * cautious, 1.15 * boundsAt(width, settings).reject));
  const points = Array.from({ length: POINTS + 1 }, (_, at) => {
    const x = (width * at) / POINTS;
    const { accept, reject } = boundsAt(x, settings);
    return { x, accept: [0, Math.max(0, accept)], reject: [reject, height] };
  });
  const unit = used > samples ? "tasks" : "runs";
  const counts = `${violations.toLocaleString("en", { maximumFractionDigits: 1 })} in ${formatCount(samples)} ${unit}`;
  return (
    <div
      className={styles.chart}
      role="img"
      aria-label={`Violations: ${counts}, among the counts that accept and reject`}
    >
      <ComposedChart
        responsive
        width="100%"
        height={168}
        accessibilityLayer={false}
        data={points}
        margin={{ top: 6, right: 14, bottom: 0, left: 0 }}
      >
        <XAxis {...AXIS} type="number" dataKey="x" height={20} domain={[0, width]} ticks={across} />
        <YAxis {...AXIS} width={36} domain={[0, height]} ticks={up} />
        <Area {...REGION} dataKey="reject" fill="var(--bad-fill)" fillOpacity={0.1} />
        <Area {...REGION} dataKey="accept" fill="var(--good-fill)" fillOpacity={0.35} />
        <ReferenceLine y={0} stroke="var(--line-strong)" />
        {cleanRunsNeeded !== null && (
          <ReferenceLine
            segment={[
              { x: samples, y: cautiousViolations },
              { x: samples + cleanRunsNeeded, y: cautiousViolations },
            ]}
            stroke="var(--text-2)"
            strokeDasharray="2 4"
          />
        )}
        {cautious > violations && (
          <ReferenceDot x={samples} y={cautiousViolations} r={4} fill="var(--surface)" stroke="var(--text)" />
        )}
        <ReferenceDot
          x={samples}
          y={violations}
          r={5}
          fill="var(--text)"
          stroke="var(--surface)"
          label={{ ...INK, value: counts, offset: 9, position: samples < width / 4 ? "right" : "left" }}
        />
      </ComposedChart>
    </div>
  );
}
