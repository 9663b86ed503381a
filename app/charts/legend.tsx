import type { ReactNode } from "react";
import type { Tone } from "../ui/index.ts";
import styles from "./legend.module.css";

export interface LegendItem {
  label: string;
  tone?: Tone | undefined;
  mark?: "area" | "line" | "dashed" | "dot" | undefined;
  value?: string | undefined;
}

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
