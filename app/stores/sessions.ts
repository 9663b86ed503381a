import { useEffect, useState } from "react";
import { create } from "zustand";
import type { SessionSummary } from "../../src/session/session.ts";
import { usePlace } from "./place.ts";

interface Sessions {
  /** Sessions that a worker has open, and that can be queried. */
  opened: ReadonlyMap<string, SessionSummary>;
  /** Sessions on the wall, which the server or this page follows. */
  followed: ReadonlyMap<string, SessionSummary>;
  /** Both together, the most recently active first. */
  list: readonly SessionSummary[];
}

export const useSessions = create<Sessions>(() => ({ opened: new Map(), followed: new Map(), list: [] }));

/** Sessions active this recently are sorted by their start, or the list would reshuffle at every step. */
const ACTIVE_MS = 5 * 60_000;

/** Replaces the sessions of one origin. */
export function listSessions(origin: "opened" | "followed", sessions: readonly SessionSummary[]): void {
  useSessions.setState((before) => {
    const after = { ...before, [origin]: new Map(sessions.map((session) => [session.key, session])) };
    const list = [...new Map([...after.followed, ...after.opened]).values()];
    // A follower knows when a file last grew, even if its trace states no times.
    const latest = Date.now() - ACTIVE_MS;
    const active = (session: SessionSummary): number =>
      Math.min(latest, (after.followed.get(session.key) ?? session).updatedAt ?? 0);
    return { ...after, list: list.sort((a, b) => active(b) - active(a) || (b.startedAt ?? 0) - (a.startedAt ?? 0)) };
  });
}

/** The sessions that are open from files, as against those that the server has. */
export function ownSessions({ opened, followed } = useSessions.getState()): SessionSummary[] {
  return [...opened.values()].filter(({ key }) => followed.get(key)?.following?.by !== "server");
}

/** The session on screen, once it is open. A new object each time it grows or is judged anew. */
export function useSession(): SessionSummary | undefined {
  const key = usePlace((place) => place.session);
  return useSessions(({ opened }) => opened.get(key!));
}

export function currentSession(): SessionSummary | undefined {
  return useSessions.getState().opened.get(usePlace.getState().session!);
}

function cursorIn(session: SessionSummary | undefined, step = Number.POSITIVE_INFINITY): number {
  return Math.min(step, session?.steps ?? 0);
}

/** The step that every panel shows, or 0 if there is none. It changes on every frame of a scrub. */
export function useCursor(): number {
  return cursorIn(
    useSession(),
    usePlace((place) => place.step),
  );
}

/**
 * The cursor for text, which nobody reads at 60 steps a second: a single move arrives at once, and a scrub at most
 * once per `intervalMs`, its last step included.
 */
export function usePacedCursor(intervalMs: number): number {
  const [step, setStep] = useState(usePlace.getState().step);
  useEffect(() => {
    let resting: ReturnType<typeof setTimeout> | undefined;
    function take(): void {
      const taken = usePlace.getState().step;
      setStep(taken);
      resting = setTimeout(() => {
        resting = undefined;
        if (usePlace.getState().step !== taken) take();
      }, intervalMs);
    }
    take();
    const unsubscribe = usePlace.subscribe(() => resting === undefined && take());
    return () => {
      unsubscribe();
      clearTimeout(resting);
    };
  }, [intervalMs]);
  return cursorIn(useSession(), step);
}

export function currentCursor(): number {
  return cursorIn(currentSession(), usePlace.getState().step);
}
