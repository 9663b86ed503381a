import { memo, type ReactNode } from "react";
import type { Tone } from "../ui/index.ts";
import styles from "./band.module.css";
import { Scrubber, type StepRange } from "./scrubber.tsx";

interface BandProps {
  label: string;
  range: StepRange;
  /** Stretches of steps. However short, each stays visible; later ones are drawn on top. */
  spans: readonly (StepRange & { tone: Tone })[];
  height?: number;
}

/** A state over time, as a thin strip on the shared cursor. */
export const Band = memo(function Band({ label, range, spans, height = 10 }: BandProps): ReactNode {
  const steps = range.to - range.from + 1;
  return (
    <div className={styles.band} style={{ height }}>
      <svg viewBox={`0 0 ${steps} 1`} preserveAspectRatio="none" role="img" aria-label={label}>
        {spans.map(({ from, to, tone }) => (
          <rect
            key={`${from} ${to} ${tone}`}
            data-tone={tone}
            x={from - range.from}
            width={Math.max(to - from + 1, steps / 400)}
            height={1}
          />
        ))}
      </svg>
      <Scrubber range={range} inset="-2px 0" />
    </div>
  );
});
