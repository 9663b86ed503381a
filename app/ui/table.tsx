import type { ComponentProps, ReactNode } from "react";
import styles from "./table.module.css";

/** A plain table that scrolls sideways if it must. Mark number cells with `data-numeric`. */
export function Table({ label, ...rest }: ComponentProps<"table"> & { label: string }): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <div className={styles.scroller} tabIndex={0}>
      <table aria-label={label} className={styles.table} {...rest} />
    </div>
  );
}
