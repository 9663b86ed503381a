import type { ReactNode } from "react";
import styles from "./view.module.css";

interface ViewProps {
  title: string;
  about: string;
  actions?: ReactNode;
  children: ReactNode;
}

/** The frame of a whole screen: a heading over a column of panels. */
export function View({ title, about, actions, children }: ViewProps): ReactNode {
  return (
    <div className={styles.view}>
      <header className={styles.header}>
        <div>
          <h1>{title}</h1>
          <p>{about}</p>
        </div>
        {actions && <Row>{actions}</Row>}
      </header>
      {children}
    </div>
  );
}

/** Controls or badges side by side, wrapping when space runs out. */
export function Row({ children }: { children: ReactNode }): ReactNode {
  return <div className={styles.row}>{children}</div>;
}
