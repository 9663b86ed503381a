/** What `driftwatch forward` and the server agree on. */

import type { SessionSummary } from "../session/session.ts";
import type { Inherited } from "../trace/source.ts";

export const FORWARDED_LOGS = "store:forwarded/";
export const MACHINE_NAME = /^[\p{L}\p{N}][\p{L}\p{N}._@-]{0,63}$/u;
export const LONGEST_PATH = 400;
export const MOST_FILES_ASKED = 500;

export interface ForwardedFile {
  machine: string;
  /** The machine's secret, so that no other machine can write to this file's log. */
  key: string;
  /** Masked. */
  path: string;
}

/** How far a file has been sent. The server keeps it with the events, so the two never disagree. */
export interface Position {
  version: 1;
  /** How many events were sent, and a keyed hash of them as they were before masking. */
  count: number;
  hash: string;
  /** What the file looked like, if all of it was sent. */
  stamp?: string | undefined;
  inherited?: Inherited | undefined;
}

/** The server takes it only if the file's position has the hash `from`. */
export interface ForwardedBatch extends ForwardedFile {
  format: string;
  from: string | null;
  to: Position;
  /** The events take the place of those that were sent before. */
  replaces: boolean;
  /** Milliseconds since the file last changed. The two machines' clocks may differ. */
  age: number;
  events: unknown[];
}

/** The machine that forwarded a session, if one did. */
export function machineOf({ file }: Pick<SessionSummary, "file">): string | undefined {
  return file.startsWith(FORWARDED_LOGS) ? file.split("/")[1] : undefined;
}
