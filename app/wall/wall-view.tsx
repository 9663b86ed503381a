import { Play, Square, X } from "lucide-react";
import type { ReactNode } from "react";
import { LIVE_STATES, needsPerson, standingOf } from "../../src/live/state.ts";
import { IndexProgress } from "../live/index-progress.tsx";
import { canPick, stopFollowing } from "../live/picked.ts";
import { startReplay, stopReplay } from "../live/replay.ts";
import { isAway, judgedAt, useLive } from "../live/store.ts";
import { showSearch } from "../search/query.ts";
import { useSearch } from "../search/use-search.ts";
import { setFields, useFields } from "../stores/fields.ts";
import { Button, formatCount, Notice, Row, Segmented, View } from "../ui/index.ts";
import { OutageList } from "./outage-list.tsx";
import { type Entry, Section } from "./section.tsx";
import { STATE_LOOKS } from "./states.ts";
import { SteeringDialog } from "./steering-dialog.tsx";
import { WallActions } from "./wall-actions.tsx";
import styles from "./wall-view.module.css";

/** The box also finds sessions by what is in their steps, up to this many. */
const MOST_FOUND = 500;

/** Active sessions keep their places as they move; finished ones go newest first. */
function inOrder(a: Entry, b: Entry): number {
  const time = ({ state, session }: Entry): number =>
    (state === "finished" ? session.updatedAt : session.startedAt) ?? 0;
  const byState = LIVE_STATES.indexOf(a.state) - LIVE_STATES.indexOf(b.state);
  return byState || time(b) - time(a) || (a.session.key < b.session.key ? -1 : 1);
}

function matches({ session, reason }: Entry, words: string[]): boolean {
  if (words.length === 0) return true;
  const { title, cwd, service, agentVersion, key, format, model, current } = session;
  const text = [title, cwd, service, agentVersion, key, format, model, current?.label, reason].join("\n").toLowerCase();
  return words.every((word) => text.includes(word));
}

function Empty(): ReactNode {
  const { connection, following, unread, stored } = useLive();
  if (useLive(isAway)) return null;
  if (connection === "connecting" || unread > 0) return <p className={styles.note}>Looking for sessions…</p>;
  return (
    <div className={styles.empty}>
      <h2>{stored > 0 ? "No agent is running" : "No agent is being followed yet"}</h2>
      {connection === "open" ? (
        <>
          <p>Start one, and it appears here at once. Driftwatch is watching</p>
          <ul>
            {following.map((path) => (
              <li key={path}>
                <code>{path}</code>
              </li>
            ))}
          </ul>
        </>
      ) : (
        <p>
          Run <code>driftwatch</code> to see your coding agents' sessions here as they run
          {canPick && ", or follow a file or folder from this page"}.
        </p>
      )}
      <Button variant="primary" icon={Play} onClick={startReplay}>
        Watch a replay
      </Button>
    </div>
  );
}

export default function WallView(): ReactNode {
  const live = useLive();
  const { sessions, now, picked, stored } = live;
  const fields = useFields();
  const [search, filter] = [fields.get("q") ?? "", LIVE_STATES.find((state) => state === fields.get("state")) ?? "all"];

  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const all = [...sessions.values()].map((session): Entry => ({ session, ...standingOf(session, judgedAt(live)) }));
  const replaying = all.some(({ session }) => session.following?.by === "replay");
  const inSteps = new Set(useSearch(search, MOST_FOUND, 1)?.found.map(({ key }) => key));
  const found = all.filter((entry) => inSteps.has(entry.session.key) || matches(entry, words));
  const shown = found.filter(({ state }) => filter === "all" || state === filter).sort(inOrder);
  const filters = LIVE_STATES.flatMap((value) => {
    const count = found.filter(({ state }) => state === value).length;
    return count > 0 || value === filter ? { value, label: `${STATE_LOOKS[value].word} ${formatCount(count)}` } : [];
  });
  return (
    <View
      title="Wall"
      about="What is running, and what finished last. Those that need you come first."
      actions={<WallActions />}
    >
      {replaying && (
        <Notice
          actions={
            <Button small icon={Square} onClick={stopReplay}>
              End the replay
            </Button>
          }
        >
          This is a replay: the sessions marked so are scripted samples, played line by line. No agent is running them.
        </Notice>
      )}
      {picked.length > 0 && (
        <Row>
          <span className={styles.note}>This page follows</span>
          {picked.map((name) => (
            <Button key={name} small icon={X} label={`Stop following ${name}`} onClick={() => stopFollowing(name)}>
              {name}
            </Button>
          ))}
        </Row>
      )}
      <OutageList />
      <IndexProgress />
      <SteeringDialog />
      {all.length === 0 ? (
        <Empty />
      ) : (
        <Row>
          <input
            type="search"
            className={styles.search}
            aria-label="Search sessions"
            placeholder="Search task, project or command"
            value={search}
            onChange={({ target }) => setFields({ q: target.value })}
          />
          <Segmented
            label="State"
            options={["all", ...filters]}
            value={filter}
            onChange={(state) => setFields({ state })}
          />
          {inSteps.size > 0 && (
            <Button variant="ghost" onClick={() => showSearch(search)}>
              Show the steps that match
            </Button>
          )}
        </Row>
      )}
      {all.length > 0 && shown.length === 0 && <p className={styles.note}>No session on the wall matches.</p>}
      <Section title="Need you" entries={shown.filter(({ state }) => needsPerson(state))} now={now} />
      <Section title="Working" entries={shown.filter(({ state }) => state === "working")} now={now} />
      <Section title="Finished" entries={shown.filter(({ state }) => state === "finished")} now={now} />
      <Row>
        {stored > sessions.size && (
          <a className={styles.note} href="#view=history&of=server&tab=sessions">
            All {formatCount(stored)} sessions are in History
          </a>
        )}
        {all.length > 0 && !replaying && (
          <Button small variant="ghost" icon={Play} onClick={startReplay}>
            Watch a replay
          </Button>
        )}
      </Row>
    </View>
  );
}
