/** What a database must offer. `tests/node/store/conformance.ts` holds an implementation to it. */

import type { CatalogueReader, CatalogueWriter } from "./catalogue-store.ts";
import type { SessionReader, SessionWriter } from "./session-store.ts";
import type { SnapshotReader, SnapshotWriter } from "./snapshots.ts";

/** How long to keep what only prevents a repeat, such as a sent alert's id: three times a transcript's 30 days. */
export const REMEMBERED_MS = 90 * 24 * 3_600_000;

/** The events that were pushed or hooked for one session, in order, as the bytes of a trace that only grows. */
export interface LogState {
  name: string;
  /** A log that is removed and begun again has a new one. */
  id: number;
  size: number;
  modified: number;
}

/** A log, with who is to read it. */
export interface ClaimedLog extends LogState {
  /** The node that owns it, if that is another. */
  owner?: number | undefined;
  /** Its last bytes, if they are at hand. */
  tail?: Uint8Array | undefined;
}

/** Appends that are stored together or not at all. */
export interface LogPush {
  /** A push whose key has been seen is not stored again. `body` tells a repeat from another push under the same name. */
  key?: { name: string; body: string } | undefined;
  appends: { log: string; header: Uint8Array; bytes: Uint8Array }[];
}

export type Answerer = (question: unknown) => Promise<unknown>;

/**
 * From an append until it is released, a log has an owner: the one node that reads it. A log falls to the node that
 * claims it or pushes to it when it has no owner, or one that has gone.
 */
export interface LogSharing {
  /** A durable write, which gives the logs as it left them, or nothing if its key belongs to another push. */
  push(push: LogPush): Promise<ClaimedLog[] | undefined>;
  /** `force` takes it from an owner that is up. */
  claimLog(name: string, force: boolean): Promise<ClaimedLog | undefined>;
  ownLogs(): Promise<LogState[]>;
  /** Takes logs that wait for an owner. */
  adoptLogs(limit: number): Promise<LogState[]>;
  /** Shows the other nodes that this one is up, and answers their questions. Both questions and replies are JSON. */
  join(answerer: Answerer): Promise<void>;
  /** Gives undefined if no reply comes in time. */
  ask(node: number, question: unknown): Promise<unknown>;
}

export interface ClaimedAlert {
  id: string;
  body: unknown;
  /** This one included. */
  attempts: number;
}

export interface StoreReader extends SessionReader, CatalogueReader, SnapshotReader {
  log(name: string): Promise<LogState | undefined>;
  /** Those whose names begin with `prefix`. */
  logs(prefix: string): Promise<LogState[]>;
  readLog(id: number, offset: number, length: number): Promise<Uint8Array<ArrayBuffer>>;

  /** Documents are small JSON values, such as a project's marks, each under a kind and a key. */
  get<Value>(kind: string, key: string): Promise<Value | undefined>;
  list<Value>(kind: string): Promise<Map<string, Value>>;

  hasAlert(id: string): Promise<boolean>;
  /** Whether any alert may be claimed at `now`. */
  hasDueAlert(now: number): Promise<boolean>;
}

export interface StoreWriter extends StoreReader, SessionWriter, CatalogueWriter, SnapshotWriter {
  /** `header` goes first in a log that is new. */
  append(log: string, bytes: Uint8Array, time: number, header?: Uint8Array): Promise<ClaimedLog>;
  removeLog(name: string): Promise<void>;
  /** These logs need no owner, unless they have grown since. */
  releaseLogs(logs: readonly LogState[]): Promise<void>;
  /** Makes some logs with ids above `from` wait for an owner. Gives where to go on, if anywhere. */
  wakeLogs(from: number): Promise<number | undefined>;
  /** Removes some keys of pushes that came before `time`, and says whether there were any. */
  forgetPushKeys(time: number): Promise<boolean>;

  /** `undefined` removes the document. Without `expires` it is kept for good. */
  put(kind: string, key: string, value: unknown, expires?: number): Promise<void>;
  /** Removes some documents, snapshots and delivered alerts that expired before `time`, and says whether there were any. */
  forgetExpired(time: number): Promise<boolean>;

  /** Puts an alert in the outbox, unless its id is remembered. One without a body is only remembered. */
  raiseAlert(id: string, body: unknown, now: number): Promise<void>;
  /** Hands out the alerts that are due, and hides them from everyone until `until`. */
  claimAlerts(now: number, until: number, limit: number): Promise<ClaimedAlert[]>;
  /** Makes a claimed alert due again at `retryAt` or, without that, records that it was delivered. */
  settleAlert(id: string, retryAt?: number): Promise<void>;
}

/**
 * - `durable`, the default: the write resolves once it would survive a power cut.
 * - `quick`: once it would survive the death of this process.
 * - `derived`: as `quick`, and it can be worked out again, so it gives way to other writes.
 */
export type Keeping = "durable" | "quick" | "derived";

export interface StoreEngine {
  /**
   * Runs `work` as one transaction, as if nothing else wrote meanwhile. It is run again if it collides with another, so
   * it may wait for nothing but `writer`, and change nothing else.
   *
   * With `locks` it is kept apart only from those that name any of the same, and waits for them in place of colliding.
   * That suits a long transaction of which many run at once.
   */
  write<Result>(
    work: (writer: StoreWriter) => Promise<Result>,
    keeping?: Keeping,
    locks?: readonly string[],
  ): Promise<Result>;
  /** Calls `listener` soon after another process has written. */
  watch(listener: () => void): void;
  /** Leaves no trace on the disk of what was removed. It takes time in proportion to the whole store. */
  erase(): Promise<void>;
  close(): Promise<void>;
}

export type DataStore = StoreReader & StoreEngine & LogSharing;
