import { createContext, type ReactNode } from "react";
import type { SessionRow } from "../../src/runs/history/session-row.ts";
import { titleOf } from "../session/state.ts";
import { hrefWith, useFields } from "../stores/fields.ts";
import { sessionHref } from "../stores/place.ts";
import { type Behind, changesFor } from "./address.ts";
import styles from "./history.module.css";

/** The report's list, by whose places a problem names its sessions. */
export const ListContext = createContext<readonly SessionRow[]>([]);

interface SessionLinkProps {
  session: SessionRow;
  step?: number | undefined;
  children?: ReactNode;
}

export function SessionLink({ session, step, children }: SessionLinkProps): ReactNode {
  const name = titleOf(session);
  return (
    <a href={sessionHref(session.key, step)} title={name}>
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
  // The link holds the other fields too.
  useFields();
  return (
    <a href={hrefWith(changesFor(behind))} className={className} aria-label={label} title={label}>
      {children}
    </a>
  );
}
