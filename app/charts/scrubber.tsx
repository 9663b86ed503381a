import type { CSSProperties, PointerEvent, ReactNode } from "react";
import { setStep } from "../stores/place.ts";
import { useCursor } from "../stores/sessions.ts";
import styles from "./scrubber.module.css";

/** The steps that a chart spans, both ends included. Each step has an equal share of the width. */
export interface StepRange {
  from: number;
  to: number;
}

/** How far across a range a position lies, from 0 to 1. A step spans from `step` to `step + 1`. */
export function across({ from, to }: StepRange, position: number): number {
  return (position - from) / (to - from + 1);
}

export function stepAtPointer({ from, to }: StepRange, event: PointerEvent): number {
  const { left, width } = event.currentTarget.getBoundingClientRect();
  return Math.max(from, Math.min(to, Math.floor(from + ((event.clientX - left) / width) * (to - from + 1))));
}

/**
 * Lies over a chart's plot: draws the shared cursor, and moves it on a press or a drag. It alone listens to the
 * cursor, so the chart beneath is not drawn again.
 */
export function Scrubber({ range, inset }: { range: StepRange; inset?: CSSProperties["inset"] }): ReactNode {
  const step = useCursor();
  return (
    <div
      className={styles.scrubber}
      style={{ inset }}
      onPointerDown={(event) => {
        event.currentTarget.setPointerCapture(event.pointerId);
        setStep(stepAtPointer(range, event));
      }}
      onPointerMove={(event) => {
        if (event.currentTarget.hasPointerCapture(event.pointerId)) setStep(stepAtPointer(range, event));
      }}
    >
      {step >= range.from && step <= range.to && (
        <div className={styles.cursor} style={{ translate: `${100 * across(range, step + 0.5)}%` }} />
      )}
    </div>
  );
}
