import type { ReactNode } from "react";
import { ACTIONS } from "../../src/policy/pomdp.ts";
import { ACTION_TONES, capitalise, type Tone } from "../ui/index.ts";
import styles from "./legend.module.css";

export interface LegendItem {
  label: string;
  tone?: Tone | undefined;
  mark?: "area" | "line" | "dashed" | "dot" | undefined;
  value?: string | undefined;
}

export const ACTION_LEGEND = ACTIONS.map((action) => ({ label: capitalise(action), tone: ACTION_TONES[action] }));

export function Legend({ items }: { items: readonly LegendItem[] }): ReactNode {
  return (
    <ul className={styles.legend}>
      {items.map(({ label, tone = "neutral", mark = "area", value }) => (
        <li key={label} data-tone={tone} data-mark={mark}>
          {label}
          {value && <strong>{value}</strong>}
        </li>
      ))}
    </ul>
  );
}
