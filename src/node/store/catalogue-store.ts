/** The store's methods for joined sessions. Each has a row, which can always be worked out again from its parts. */

import type { SessionRecord } from "../../runs/history/record.ts";
import type { Sums, Tally } from "../../runs/history/tally.ts";

/** Scopes are numbered below this. A session's id is its first part's id times this, plus its scope. */
export const SCOPES = 1024;

export interface SessionQuery {
  scopes: readonly number[];
  /** A session must have one tag of each list. */
  tags?: readonly (readonly string[])[];
  /** It was active at or after this time, and began before that one. */
  after?: number | undefined;
  before?: number | undefined;
  /** It was last active before this time. */
  endedBefore?: number | undefined;
}

export interface Paging {
  /** The id of the last session of the page before. */
  below?: number | undefined;
  limit: number;
}

export interface SessionParts {
  id: number;
  /** The ids of its parts: its own, then those of its sub-agents and notes. */
  members: number[];
  hookLog: number | undefined;
}

export interface JoinedSession extends SessionParts {
  record: SessionRecord;
  tags: string[];
  /** It is on the wall until this time. */
  liveUntil: number;
}

/** Which sessions a server holds in memory. */
export interface CurrentQuery {
  scopes: readonly number[];
  /** Those that are live at this time or later, this many of the latest, and those with a part of one of these names. */
  liveAt: number;
  latest: number;
  kin: readonly string[];
}

/** Lists have the sessions that began last first. */
export interface CatalogueReader {
  sessions(query: SessionQuery, paging: Paging): Promise<SessionParts[]>;
  sessionsWithIds(ids: readonly number[]): Promise<SessionParts[]>;

  /** These four are History's, and leave out the scripted examples. */
  records(query: SessionQuery, paging: Paging): Promise<{ id: number; record: SessionRecord }[]>;
  countSessions(query: SessionQuery, most: number): Promise<number>;
  /** Of the sessions that were last active after a day, or of all. */
  tallies(scopes: readonly number[], afterDay?: string, project?: string): Promise<Tally[]>;
  /** For each project: `sessions`, `steps STATUS` and `incidents KIND`. */
  projectSums(scopes: readonly number[]): Promise<[project: string, sums: Sums][]>;

  /** The ids of the first and the last part that a session of the query's period can have. */
  partsBetween(query: SessionQuery): Promise<[lowest: number, highest: number]>;
  /** Each session's version, by its id. A version changes whenever one of its parts does. */
  currentSessions(query: CurrentQuery): Promise<Map<number, number>>;

  /** The names of some parts, and the parts of some names. */
  kinNames(parts: readonly number[]): Promise<string[]>;
  partsNamed(names: readonly string[]): Promise<number[]>;
  /** Every change to a part waits in a queue to be joined. These are the first and last numbers in it. */
  unjoined(): Promise<[first: number, last: number] | undefined>;
}

/** The locks of every write that takes from the queue or removes a scope. A part that changes meanwhile is queued again. */
export const JOINING = ["catalogue"];

export interface CatalogueWriter {
  /** Puts parts in the queue. Saving or removing a part does so by itself. */
  rejoin(parts: readonly number[]): Promise<void>;
  /** Takes parts from the queue. */
  takeUnjoined(limit: number): Promise<{ parts: number[]; version: number }>;
  /** Replaces the names of these parts. */
  saveKinNames(names: ReadonlyMap<number, readonly string[]>): Promise<void>;
  /** Replaces all sessions that have any of `parts`, in every scope, and keeps the sums right. */
  replaceSessions(parts: readonly number[], sessions: readonly JoinedSession[], version: number): Promise<void>;
  removeScope(scope: number): Promise<void>;
}
