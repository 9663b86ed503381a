import { create } from "zustand";
import type { Caller } from "../../src/live/roles.ts";
import type { Outage } from "../../src/runs/outages/outage.ts";
import type { SessionSummary } from "../../src/session/session.ts";
import { listSessions } from "../stores/sessions.ts";

interface Live {
  /** `refused`: the page has no token, or an old one. */
  connection: "none" | "connecting" | "open" | "lost" | "refused";
  /** Whose the page's token is, once the server has said. */
  caller?: Caller | undefined;
  /** What the server follows, and how many of its files it has yet to read. */
  following: string[];
  unread: number;
  read: number;
  /** How many sessions the server has in all. `sessions` has those that are live or recent, and the one that is shown. */
  stored: number;
  /** The key in the address, once the server has said that it has no such session. */
  unknown?: string | undefined;
  /** Names of the files and folders that this page follows. */
  picked: string[];
  sessions: ReadonlyMap<string, SessionSummary>;
  outages: readonly Outage[];
  now: number;
  /** Since when the server has not answered. */
  lostAt?: number | undefined;
}

export const useLive = create<Live>(() => ({
  connection: "none",
  following: [],
  unread: 0,
  read: 0,
  stored: 0,
  picked: [],
  sessions: new Map(),
  outages: [],
  now: Date.now(),
}));

export const isAway = ({ connection }: Live): boolean => connection === "lost" || connection === "refused";

/** The clock that silence is judged by. It stops with the server, since no news then says nothing of the agents. */
export const judgedAt = ({ lostAt, now }: Live): number => lostAt ?? now;

/** What stands in place of an answer that has not come. One notice says why the server is away. */
export const usePendingWords = (): string => (useLive(isAway) ? "Waiting for the server." : "Loading…");

/** Adds or replaces some sessions, after dropping those that are `gone`. */
export function changeSessions(changed: readonly SessionSummary[], gone?: (session: SessionSummary) => boolean): void {
  const sessions = new Map(useLive.getState().sessions);
  const before = sessions.size;
  if (gone) for (const session of sessions.values()) if (gone(session)) sessions.delete(session.key);
  if (changed.length === 0 && sessions.size === before) return;
  for (const session of changed) sessions.set(session.key, session);
  useLive.setState({ sessions, now: Date.now() });
  listSessions("followed", [...sessions.values()]);
}
