import type { TraceEvent } from "./events.ts";

export type Emit = (event: TraceEvent) => void;

export interface Reader {
  /** Takes the file's next record: a line's JSON, an item of a top-level array, or a whole document. */
  read(record: unknown): void;
  /** No more records for now; a live file may still grow. A reader that gathers records emits here. */
  flush?(): void;
  /** All that it remembers, which may be the reader itself. With this, a reading can go on from a snapshot. */
  memory?: object;
}

export interface ReaderContext {
  /** The file's path, with forward slashes. For relating files to each other, never for recognising them. */
  path: string;
  /** How many of the records that `identify` knows are to be left out at the start, as another file's. */
  inherited?: number | undefined;
  /** The session's folder, if a file beside the trace names it. */
  cwd?: string | undefined;
  /** Tells the user about something that was left out or could not be understood. */
  warn(message: string): void;
}

/** How a record is known again in another file. Plain data. */
export interface RecordIdentity {
  /** A record that shares any of these is the same record. */
  keys: string[];
  /** A model wrote it. The first reply that no other file holds ends the copied history. */
  isReply: boolean;
  session: string | undefined;
  time: number | undefined;
  /** The session that it says it was copied from. */
  copiedFrom: string | undefined;
  /** For a sub-agent's record, the session that started the agent. */
  parent: string | undefined;
  /** No conversation starts with such a record, so a file that does took it from another. */
  continues: boolean;
}

/** A trace format. A new one is one file in `formats/`, one row in `formats/index.ts` and one fixture. */
export interface Format {
  /** The `format` of `analyze --json`. */
  id: string;
  label: string;
  /**
   * Whether a fresh reader, given one line alone, emits that line's prompts, words, calls and results with the same
   * text and in the same order. Then only the line's offset is kept, and its text is read again when asked for.
   */
  rereadable: boolean;
  /** Its token counts cover many requests each, so they do not tell the size of a prompt. */
  sumsUsage?: true;
  /** Whether this record proves the format. Each of a file's leading records is offered until one does. */
  recognises(record: unknown): boolean;
  /** For a format of one long document that can name a parent: what its first few kB show. */
  opening?: RegExp;
  /** For a format whose files copy each other's history without saying where the copy ends. */
  identify?(record: unknown): RecordIdentity | undefined;
  open(emit: Emit, context: ReaderContext): Reader;
}
