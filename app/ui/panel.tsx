import { type ReactNode, useId } from "react";
import { focusOn } from "./focus.ts";
import styles from "./panel.module.css";

interface PanelProps {
  title: string;
  /** One line on what the panel shows. */
  about?: string;
  /** Controls or a badge, beside the title. */
  actions?: ReactNode;
  /** Why there is nothing to show. When set, it replaces the children. */
  empty?: string | false | undefined;
  /** The body runs to the panel's edges, as tables and lists do. */
  flush?: boolean;
  className?: string | undefined;
  children?: ReactNode;
}

/** A region named by its title. */
export function Panel({ title, about, actions, empty, flush, className = "", children }: PanelProps): ReactNode {
  const id = useId();
  return (
    <section aria-labelledby={id} data-panel={title} className={`${styles.panel} ${className}`}>
      <header className={styles.header}>
        <h2 id={id}>{title}</h2>
        {actions && <div className={styles.actions}>{actions}</div>}
        {about && <p className={styles.about}>{about}</p>}
      </header>
      {empty ? (
        <p className={styles.empty}>{empty}</p>
      ) : (
        <div className={flush ? styles.flush : styles.body}>{children}</div>
      )}
    </section>
  );
}

export function scrollToPanel(title: string): HTMLElement | null {
  const panel = document.querySelector<HTMLElement>(`[data-panel="${title}"]`);
  panel?.scrollIntoView({ block: "start" });
  return panel;
}

/** Scrolls to the panel of this title and gives it the focus. */
export function showPanel(title: string): void {
  const panel = scrollToPanel(title);
  if (panel) focusOn(panel);
}

/** Whether the page is one column, as on a phone. The style sheets use the same width. */
export const isNarrow = (): boolean => matchMedia("(width < 860px)").matches;
