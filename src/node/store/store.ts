/** What a database must offer. `tests/node/store/conformance.ts` holds an implementation to it. */

import type { SessionReader, SessionWriter } from "./session-store.ts";

/** The events that were pushed or hooked for one session, in order, as the bytes of a trace that only grows. */
export interface LogState {
  name: string;
  /** A log that is removed and begun again has a new one. */
  id: number;
  size: number;
  modified: number;
}

export interface ClaimedAlert {
  id: string;
  body: unknown;
  /** This one included. */
  attempts: number;
}

export interface StoreReader extends SessionReader {
  log(name: string): Promise<LogState | undefined>;
  logs(modifiedSince?: number): Promise<LogState[]>;
  readLog(id: number, offset: number, length: number): Promise<Uint8Array<ArrayBuffer>>;

  /** Documents are small JSON values, such as a project's marks, each under a kind and a key. */
  get<Value>(kind: string, key: string): Promise<Value | undefined>;
  list<Value>(kind: string): Promise<Map<string, Value>>;

  hasAlert(id: string): Promise<boolean>;
  /** Whether any alert may be claimed at `now`. */
  hasDueAlert(now: number): Promise<boolean>;
}

export interface StoreWriter extends StoreReader, SessionWriter {
  append(log: string, bytes: Uint8Array, time: number): Promise<void>;
  removeLog(name: string): Promise<void>;

  /** `undefined` removes the document. */
  put(kind: string, key: string, value: unknown): Promise<void>;

  /** Puts an alert in the outbox, unless its id was ever there. One without a body is only remembered. */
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
   */
  write<Result>(work: (writer: StoreWriter) => Promise<Result>, keeping?: Keeping): Promise<Result>;
  /** Calls `listener` soon after another process has written. */
  watch(listener: () => void): void;
  /** Leaves no trace on the disk of what was removed. It takes time in proportion to the whole store. */
  erase(): Promise<void>;
  close(): Promise<void>;
}

export type DataStore = StoreReader & StoreEngine;
