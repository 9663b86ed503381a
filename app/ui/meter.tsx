import type { ReactNode } from "react";
import styles from "./meter.module.css";
import type { Tone } from "./tone.ts";

interface MeterProps {
  label: ReactNode;
  /** How full the bar is, from 0 to 1. */
  share: number;
  tone: Tone;
  text: string;
}

/** A labelled figure over a bar. */
export function Meter({ label, share, tone, text }: MeterProps): ReactNode {
  return (
    <div className={styles.meter} data-tone={tone}>
      <span className="quiet">{label}</span>
      <b>{text}</b>
      <i style={{ backgroundSize: `${Math.max(0, 100 * share)}%` }} />
    </div>
  );
}
