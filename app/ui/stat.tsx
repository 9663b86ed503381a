import type { ReactNode } from "react";
import styles from "./stat.module.css";

/** A row of `Stat`s. */
export function Stats({ children }: { children: ReactNode }): ReactNode {
  return <dl className={styles.stats}>{children}</dl>;
}

interface StatProps {
  label: string;
  value: ReactNode;
  hint?: ReactNode;
}

export function Stat({ label, value, hint }: StatProps): ReactNode {
  return (
    <div>
      <dt className="quiet">{label}</dt>
      <dd className={styles.value}>{value}</dd>
      {hint && <dd className="quiet">{hint}</dd>}
    </div>
  );
}
