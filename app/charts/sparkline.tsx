import { area } from "d3-shape";
import type { ReactNode } from "react";
import type { Tone } from "../ui/index.ts";

interface SparklineProps {
  /** From 0 to 1. */
  values: ArrayLike<number>;
  tone: Tone;
}

/** The shape of a series, too small for axes. It is decoration: say the state in words beside it. */
export function Sparkline({ values, tone }: SparklineProps): ReactNode {
  const shape = area<number>(
    (_, index) => index,
    1,
    (value) => 1 - value,
  );
  const points = Array.from(values);
  return (
    <svg
      aria-hidden="true"
      data-tone={tone}
      width="100%"
      height={26}
      viewBox={`0 0 ${Math.max(points.length - 1, 1)} 1`}
      preserveAspectRatio="none"
      overflow="visible"
    >
      <path d={shape(points) ?? ""} fill="var(--tone-fill)" opacity={0.16} />
      <path
        d={shape.lineY1()(points) ?? ""}
        fill="none"
        stroke="var(--tone-fill)"
        strokeWidth={1.5}
        strokeLinejoin="round"
        vectorEffect="non-scaling-stroke"
      />
    </svg>
  );
}
