import type { ReactNode } from "react";
import type { Standing } from "../../src/live/state.ts";
import type { SessionSummary } from "../../src/session/session.ts";
import { groupBy } from "../../src/trace/group-by.ts";
import { useLasting } from "../stores/lasting.ts";
import { Button, formatCount } from "../ui/index.ts";
import { SessionCard } from "./session-card.tsx";
import styles from "./wall-view.module.css";

export type Entry = Standing & { session: SessionSummary };

/** Cards are drawn this many at a time, however many thousands of sessions there are. */
const PAGE = 48;
const FIRST_OF_SERVICE = 6;

function Cards({
  name,
  entries,
  now,
  first,
}: {
  name: string;
  entries: Entry[];
  now: number;
  first: number;
}): ReactNode {
  const [shown, setShown] = useLasting(`cards of ${name}`, first);
  return (
    <>
      <ul>
        {entries.slice(0, shown).map(({ session, state, reason }) => (
          <SessionCard
            key={session.key}
            session={session}
            state={state}
            reason={reason}
            quietMinutes={Math.floor((now - (session.updatedAt ?? now)) / 60_000)}
          />
        ))}
      </ul>
      {entries.length > shown && <Button onClick={() => setShown(shown + 2 * PAGE)}>Show more</Button>}
    </>
  );
}

/** Sessions of no service come first, then each service's under its name, so that a busy one hides no other. */
export function Section({ title, entries, now }: { title: string; entries: Entry[]; now: number }): ReactNode {
  if (entries.length === 0) return null;
  const services = [...groupBy(entries, ({ session }) => session.service ?? "")].sort(([a], [b]) => a.localeCompare(b));
  return (
    <section aria-label={title} className={styles.section}>
      <h2>
        {title} <span>{formatCount(entries.length)}</span>
      </h2>
      {services.map(([service, its]) => (
        <section key={service} aria-label={service || undefined} className={styles.section}>
          {service && (
            <h3>
              {service} <span>{formatCount(its.length)}</span>
            </h3>
          )}
          <Cards name={`${title} ${service}`} entries={its} now={now} first={service ? FIRST_OF_SERVICE : PAGE} />
        </section>
      ))}
    </section>
  );
}
