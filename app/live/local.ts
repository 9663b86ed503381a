import type { Following } from "../../src/session/following.ts";
import type { SessionSummary } from "../../src/session/session.ts";
import type { Input } from "../../workers/inputs.ts";
import { closeFamily, openFamily } from "../engine/families.ts";
import { onMemoryChange, toleratedIn } from "../posture/memory.ts";
import { watchForAttention } from "./attention.ts";
import { changeSessions, useLive } from "./store.ts";

/** The keys of each family that this page follows itself. */
const families = new Map<string, Set<string>>();

/** Notes which of a session's incidents are tolerated. Until that is known, none of them may notify. */
function withTolerance(session: SessionSummary, by: Following["by"]): SessionSummary {
  const tolerated = toleratedIn(session) ?? session.incidents.map(({ fingerprint }) => fingerprint);
  return { ...session, following: { by, tolerated } };
}

onMemoryChange(() => {
  const { sessions } = useLive.getState();
  const own = [...families.values()].flatMap((keys) => [...keys].flatMap((key) => sessions.get(key) ?? []));
  changeSessions(own.map((session) => withTolerance(session, session.following!.by)));
});

/** Opens files that this page will see grow, and keeps their sessions on the wall. */
export function openLocal(name: string, inputs: Input[], by: Following["by"], modified: () => number): Promise<void> {
  watchForAttention();
  families.set(name, families.get(name) ?? new Set());
  return openFamily(name, inputs, {
    onUpdate({ sessions }) {
      const before = families.get(name);
      const keys = new Set(sessions.map(({ key }) => key));
      families.set(name, keys);
      const listed = sessions.map((session): SessionSummary => {
        const last = useLive.getState().sessions.get(session.key);
        const moved = last !== undefined && (last.steps !== session.steps || last.turn !== session.turn);
        // A session that has just grown is active now, even if its lines state old times.
        const seenAt = moved || by === "replay" ? modified() : (last?.updatedAt ?? session.updatedAt ?? modified());
        return { ...withTolerance(session, by), updatedAt: Math.max(seenAt, session.updatedAt ?? 0) };
      });
      changeSessions(listed, ({ key }) => before?.has(key) === true && !keys.has(key));
    },
  });
}

export function closeLocal(name: string): void {
  const keys = families.get(name);
  families.delete(name);
  closeFamily(name);
  changeSessions([], ({ key }) => keys?.has(key) === true);
}
