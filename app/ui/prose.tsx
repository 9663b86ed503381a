import type { ReactNode } from "react";
import styles from "./prose.module.css";

/** A sentence whose `backticked` parts are set as code. Nothing else in it is interpreted. */
export function Prose({ children }: { children: string }): ReactNode {
  return children.split(/`([^`]+)`/).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      // biome-ignore lint/suspicious/noArrayIndexKey: the parts of a sentence have no other identity
      <code key={index} className={styles.code}>
        {part}
      </code>
    ),
  );
}
