import { ChevronDown, ChevronUp, ListX } from "lucide-react";
import { memo, type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { standingOf } from "../../src/live/state.ts";
import type { SessionSummary } from "../../src/session/session.ts";
import { isUnattended } from "../../src/session/unattended.ts";
import { closeSessions } from "../files/close.ts";
import { hasServer } from "../live/server.ts";
import { judgedAt, useLive } from "../live/store.ts";
import { titleOf } from "../session/state.ts";
import { useStanding } from "../session/use-standing.ts";
import { useActivity } from "../stores/activity.ts";
import { sessionHref, showSession, usePlace } from "../stores/place.ts";
import { useSessions } from "../stores/sessions.ts";
import { Button, formatCount, plural } from "../ui/index.ts";
import { useListWindow, VirtualList } from "../ui/virtual-list.tsx";
import { useKeys } from "./keys.ts";
import styles from "./session-list.module.css";

const ROW_HEIGHT = 46;

const Entry = memo(function Entry({ session, current }: { session: SessionSummary; current: boolean }): ReactNode {
  const { word, tone, icon: Icon, tolerated } = useStanding(session);
  return (
    <a
      className={styles.session}
      style={{ height: ROW_HEIGHT }}
      href={sessionHref(session.key)}
      title={`${titleOf(session)}\n${session.file}`}
      aria-current={current ? "page" : undefined}
      data-tone={tone}
    >
      <Icon />
      <span className={styles.title}>{titleOf(session)}</span>
      <span className={styles.state}>
        {tolerated ? "Tolerated" : word}
        {session.steps > 0 && ` · ${plural(session.steps, "step")}`}
      </span>
    </a>
  );
});

export function SessionList(): ReactNode {
  const { list: all, opened, followed } = useSessions();
  const now = useLive(judgedAt);
  // The server's finished sessions are listed in History, and the runs of its services on the wall.
  const isOpen = (session: SessionSummary): boolean => {
    const served = followed.get(session.key);
    if (served?.following?.by !== "server" || opened.has(session.key)) return true;
    return !isUnattended(served) && standingOf(served, now).state !== "finished";
  };
  const list = all.filter(isOpen);
  const isKnown = useLive(({ connection }) => !hasServer || connection === "open");
  const dropped = [...opened.keys()].filter((key) => !followed.has(key));
  const key = usePlace((place) => place.session);
  const shown = usePlace((place) => place.view === "session");
  const view = useListWindow(list.length, ROW_HEIGHT);
  const at = list.findIndex((session) => session.key === key);
  const reveal = useEffectEvent(() => at >= 0 && view.reveal(at));
  const loading = useActivity(({ jobs }) => jobs > 0);
  // biome-ignore lint/correctness/useExhaustiveDependencies: files that load push the chosen session down the list
  useEffect(() => void reveal(), [key, loading, view.height]);
  // On a phone the list is a menu, which closes when the user goes anywhere.
  const visits = usePlace((place) => place.visits);
  const [unfoldedAt, setUnfoldedAt] = useState<number>();
  const unfolded = unfoldedAt === visits;
  const move = (by: number) => (): void => {
    if (list[at + by]) showSession(list[at + by]!.key);
  };
  useKeys({ "[": move(-1), "]": move(1) });
  return (
    <nav aria-label="Sessions" className={styles.sessions} data-count={list.length}>
      <Button
        variant="ghost"
        icon={unfolded ? ChevronUp : ChevronDown}
        className={styles.toggle}
        aria-expanded={unfolded}
        onClick={() => setUnfoldedAt(unfolded ? undefined : visits)}
      >
        {plural(list.length, "session")}
      </Button>
      <div className={styles.list}>
        <div className={styles.heading}>
          <h2>Sessions {list.length > 0 && <span>{formatCount(list.length)}</span>}</h2>
          {dropped.length > 1 && (
            <Button
              small
              variant="ghost"
              icon={ListX}
              label="Close all opened files"
              onClick={() => closeSessions(dropped)}
            />
          )}
        </div>
        {list.length === 0 && isKnown && <p className={styles.none}>None is open or running</p>}
        <VirtualList view={view}>
          {list.slice(view.start, view.end).map((session) => (
            <Entry key={session.key} session={session} current={shown && session.key === key} />
          ))}
        </VirtualList>
      </div>
    </nav>
  );
}
