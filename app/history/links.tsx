import { createContext, type ReactNode } from "react";
import type { SessionRow } from "../../src/runs/history/session-row.ts";
import { hrefOf } from "../stores/place.ts";
import { type Behind, linkTo, queryFor, useFields } from "./address.ts";
import styles from "./history.module.css";

/** The report's list, by whose places a problem names its sessions. */
export const ListContext = createContext<readonly SessionRow[]>([]);

interface SessionLinkProps {
  session: SessionRow;
  step?: number | undefined;
  children?: ReactNode;
}

export function SessionLink({ session, step, children }: SessionLinkProps): ReactNode {
  const name = session.title?.trim() || session.id;
  return (
    <a href={hrefOf({ view: "session", session: session.key, step })} title={name}>
      {children ?? name}
    </a>
  );
}

interface FigureProps extends Behind {
  /** Its name and tooltip, if it shows no words. */
  label?: string;
  className?: string | undefined;
  children: ReactNode;
}

/** A number or a mark that opens the list of the sessions behind it. */
export function Figure({ label, className = styles.figure, children, ...behind }: FigureProps): ReactNode {
  return (
    <a href={linkTo(queryFor(useFields(), behind))} className={className} aria-label={label} title={label}>
      {children}
    </a>
  );
}
