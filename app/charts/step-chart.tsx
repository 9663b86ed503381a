import { ticks } from "d3-array";
import type { CurveFactory } from "d3-shape";
import { memo, type ReactNode, useEffect, useState } from "react";
import {
  Area,
  CartesianGrid,
  ComposedChart,
  Line,
  ReferenceLine,
  XAxis,
  YAxis,
  type YAxisTickContentProps,
} from "recharts";
import { formatCompact, formatCount, type Tone } from "../ui/index.ts";
import { Scrubber, type StepRange } from "./scrubber.tsx";
import styles from "./step-chart.module.css";
import { takeTurn } from "./turns.ts";

export interface Series<Point> {
  label: string;
  /** `undefined` leaves a gap. */
  value(point: Point): number | undefined;
  tone?: Tone;
  /** Default: a line. `dot` marks only the points that have a value. */
  mark?: "area" | "line" | "dashed" | "dot";
}

interface StepChartProps<Point> {
  /** What the chart shows, for a screen reader. */
  label: string;
  /** A few hundred at most. The chart is drawn again only when a prop changes identity. */
  points: readonly Point[];
  series: readonly Series<Point>[];
  /** Default: from the first point to the last. */
  range?: StepRange;
  threshold?: number | undefined;
  /** Default: from zero to the largest value. */
  domain?: readonly [number, number];
  height?: number;
  /** Show and move the open session's cursor. */
  linked?: boolean;
}

const [AXIS_WIDTH, AXIS_HEIGHT] = [34, 18];
const HEIGHT = 140;
const MARGIN = { top: 6, right: 6, bottom: 0, left: 0 };
const AXIS = { axisLine: false, tickLine: false, tickSize: 0, tickMargin: 5 } as const;

/** Draws every point as a line of no length: one path, where recharts would make a component of each. */
const dots: CurveFactory = (path) => ({
  areaStart() {},
  areaEnd() {},
  lineStart() {},
  lineEnd() {},
  point(x, y) {
    path.moveTo(x, y);
    path.lineTo(x, y);
  },
});

function mark<Point>({ label, value, tone = "neutral", mark }: Series<Point>): ReactNode {
  const colour = tone === "neutral" ? "var(--text-3)" : `var(--${tone}-fill)`;
  const shared = { dataKey: value, isAnimationActive: false, activeDot: false, stroke: colour, strokeWidth: 1.5 };
  if (mark === "area") return <Area key={label} {...shared} fill={colour} fillOpacity={0.14} />;
  if (mark === "dot")
    return <Line key={label} {...shared} dot={false} type={dots} strokeWidth={5} strokeLinecap="round" />;
  return <Line key={label} {...shared} dot={false} strokeDasharray={mark === "dashed" ? "2 3" : undefined} />;
}

/** Recharts' own tick measures its text, which lays the page out again each time. */
function valueTick({ x, y, payload }: YAxisTickContentProps): ReactNode {
  return (
    <text x={x} y={y} dy={3} textAnchor="end">
      {payload.value < 1 ? Number(payload.value.toPrecision(2)) : formatCompact(payload.value)}
    </text>
  );
}

/** Round step numbers, about four of them. */
function stepTicks({ from, to }: StepRange): number[] {
  return ticks(from, to, 4).filter(Number.isInteger);
}

export function Chart<Point extends { step: number }>(props: StepChartProps<Point>): ReactNode {
  const { label, points, series, threshold, domain, height = HEIGHT, linked } = props;
  const range = props.range ?? { from: points[0]?.step ?? 1, to: points.at(-1)?.step ?? 1 };
  const formatStep = range.to - range.from > 5000 ? formatCompact : formatCount;
  return (
    <div className={styles.chart} role="img" aria-label={label}>
      <ComposedChart responsive width="100%" height={height} data={points} margin={MARGIN} accessibilityLayer={false}>
        {/* Recharts works out the vertical lines even when they are hidden, by measuring text. */}
        <CartesianGrid vertical={false} verticalCoordinatesGenerator={() => []} stroke="var(--line)" />
        <XAxis
          {...AXIS}
          tick={({ x, y, payload }) => (
            <text x={x} y={y} dy={8} textAnchor="middle">
              {formatStep(payload.value)}
            </text>
          )}
          interval={0}
          height={AXIS_HEIGHT}
          type="number"
          dataKey="step"
          allowDataOverflow
          domain={[range.from - 0.5, range.to + 0.5]}
          ticks={stepTicks(range)}
        />
        <YAxis
          {...AXIS}
          width={AXIS_WIDTH}
          tickCount={3}
          interval={0}
          domain={domain ?? [0, "auto"]}
          tick={valueTick}
        />
        {threshold !== undefined && (
          <ReferenceLine y={threshold} ifOverflow="extendDomain" stroke="var(--bad-fill)" strokeDasharray="3 3" />
        )}
        {series.map(mark)}
      </ComposedChart>
      {linked && (
        <Scrubber range={range} inset={`${MARGIN.top}px ${MARGIN.right}px ${AXIS_HEIGHT}px ${AXIS_WIDTH}px`} />
      )}
    </div>
  );
}

const Drawn = memo(Chart) as typeof Chart;

/** Series against the step number. It brings recharts with it, so import it only from a lazily loaded file. */
export function StepChart<Point extends { step: number }>(props: StepChartProps<Point>): ReactNode {
  const [drawn, setDrawn] = useState<StepChartProps<Point>>();
  useEffect(() => takeTurn(setDrawn, () => setDrawn(props)), [props]);
  return drawn ? <Drawn {...drawn} /> : <div style={{ height: props.height ?? HEIGHT }} />;
}
