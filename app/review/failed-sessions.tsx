import type { ReactNode } from "react";
import { projectOf } from "../../src/session/project.ts";
import { usePendingWords } from "../live/store.ts";
import { useStoredSessions } from "../live/stored.ts";
import { titleOf } from "../session/state.ts";
import { useLasting } from "../stores/lasting.ts";
import { sessionHref } from "../stores/place.ts";
import { useSessions } from "../stores/sessions.ts";
import { Badge, Button, formatCount, formatTime, Panel, Prose } from "../ui/index.ts";
import styles from "./review.module.css";

const PAGE = 20;
/** History lists the rest. */
const MOST_STORED = 500;

/** The open and followed sessions whose review failed, each a link to the step that shows why. */
export function FailedSessions(): ReactNode {
  const stored = useStoredSessions(MOST_STORED, "has:failedReviews");
  const pending = usePendingWords();
  const open = useSessions(({ list }) => list).map((session) => [session.key, session] as const);
  const all = new Map([...open, ...(stored ?? []), ...open]);
  const failed = [...all.values()].filter(({ review }) => !review.passed);
  const [shown, setShown] = useLasting("failed sessions shown", PAGE);
  return (
    <Panel
      title="Failed sessions"
      actions={failed.length > 0 && <Badge tone="bad">{formatCount(failed.length)}</Badge>}
      empty={failed.length === 0 && (stored ? "No open or followed session has failed its review." : pending)}
      flush
    >
      <ul className={styles.failed}>
        {failed.slice(0, shown).map((session) => {
          const { detail, steps } = session.review.issues[0]!;
          return (
            <li key={session.key}>
              <a href={sessionHref(session.key, steps?.at(-1))}>
                <b>{titleOf(session)}</b>
                <small>
                  {[projectOf(session), session.updatedAt && formatTime(session.updatedAt)].filter(Boolean).join(" · ")}
                </small>
                <p>
                  <Prose>{detail}</Prose>
                </p>
              </a>
            </li>
          );
        })}
        {failed.length > shown && (
          <li>
            <Button small variant="ghost" onClick={() => setShown(shown + PAGE)}>
              Show more
            </Button>
          </li>
        )}
      </ul>
    </Panel>
  );
}
