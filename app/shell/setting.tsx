import type { ReactNode } from "react";
import styles from "./setting.module.css";

/** One row of the Settings dialog. */
export function Setting({ name, about, children }: { name: string; about: string; children: ReactNode }): ReactNode {
  return (
    <div className={styles.setting}>
      <div>
        <h3>{name}</h3>
        <p>{about}</p>
      </div>
      {children}
    </div>
  );
}
