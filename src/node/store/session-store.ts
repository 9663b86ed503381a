/** The store's methods for the parts of sessions, their entries and search. */

import type { EntryQuery } from "../../live/search-query.ts";
import type { DigestEntry } from "../../session/digest.ts";
import type { Head } from "../../session/head.ts";
import type { SessionPart } from "../../session/part.ts";
import type { Inherited, KeptOpinion } from "../../trace/source.ts";
import type { SessionQuery } from "./catalogue-store.ts";

/** How far a file or log was read, and what it looked like then. */
export interface FileCheckpoint {
  size: number;
  modified: number;
  /** Rises with any change, also one that keeps the size and sets the time back. */
  touched: number;
  inode: number;
  /** A hash of the first and last bytes, which tells an append from a rewrite. */
  ends: string;
  /** The build and the settings that judged it. */
  product: string;
  settings: string;
  /** When the reading began. Of two processes' readings, the later stands. */
  readAt: number;
  /** Whose file it is, and what it copied from another. Logs have neither. */
  head?: Head | undefined;
  inherited?: Inherited | undefined;
  /** The second opinions on a log in a shared database. Others are in the data folder. */
  opinions?: KeptOpinion[] | undefined;
  /** Why it could not be read to its end. */
  problem?: string | undefined;
  /** The file no longer exists. */
  gone?: true | undefined;
}

/** One file's share of a session's digest. */
export interface StoredPart {
  part: SessionPart;
  /** When the file last changed in a way that concerned this session. */
  changedAt: number;
  /** The file grew at `changedAt`, so the session was active then, whatever times its lines state. */
  grew: boolean;
}

/** A part as the store has it. */
export interface FiledPart extends StoredPart {
  id: number;
  file: string;
  /** None until a first reading has been saved to its end. */
  checkpoint: FileCheckpoint | undefined;
}

export interface FoundEntry {
  /** The id of its joined session. */
  session: number;
  part: number;
  place: number;
  entry: DigestEntry;
}

export interface EntrySearch extends EntryQuery {
  /** The sessions to look in. */
  among: Pick<SessionQuery, "scopes" | "tags">;
  /** What is known of their parts' ids, which only makes the search faster. */
  parts: { lowest: number; highest: number; ids?: readonly number[] | undefined };
  /** Goes on after this entry. */
  from?: Pick<FoundEntry, "part" | "place"> | undefined;
  limit: number;
}

export interface SessionReader {
  /** Those of files, by name. Logs are too many to list. */
  checkpoints(): Promise<Map<string, FileCheckpoint>>;
  /** Those of the ids that exist. */
  parts(ids: readonly number[]): Promise<FiledPart[]>;
  /** The file of each part that is not a log's, by id. */
  partsOfFiles(): Promise<Map<number, string>>;
  checkpoint(file: string): Promise<FileCheckpoint | undefined>;
  /** The ids of a file's parts, by session. */
  partIds(file: string): Promise<Map<string, number>>;
  /** A part's entries, in order. */
  entries(part: number): Promise<DigestEntry[]>;
  /** The parts that began last come first, each from its end. The query must have a phrase or `failed`. */
  search(query: EntrySearch): Promise<FoundEntry[]>;
}

export interface SessionWriter {
  /** Gives the part's id, which stays the same for one session of one file. Entries past `entryCount` are removed. */
  savePart(file: string, stored: StoredPart, entryCount: number): Promise<number>;
  saveEntries(part: number, entries: readonly (readonly [place: number, entry: DigestEntry])[]): Promise<void>;
  removePart(id: number): Promise<void>;
  /** Ends the saving of a reading, and removes the file's parts that are of none of these sessions. */
  saveCheckpoint(file: string, checkpoint: FileCheckpoint, sessions: readonly string[]): Promise<void>;
  /** Removes a file with its parts. */
  removeFile(name: string): Promise<void>;
}
