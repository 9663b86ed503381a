/** Entries as rows. Each database has its own index of their words. */

import type { DigestEntry } from "../../../session/digest.ts";
import type { EntrySearch, FoundEntry, SessionReader, SessionWriter } from "../session-store.ts";
import type { SqlValue } from "./sql.ts";

export interface EntryIndex extends Pick<SessionReader, "search">, Pick<SessionWriter, "saveEntries"> {
  /** Removes the entries with ids from `lowest`, up to but not including `beyond`. */
  removeEntries(lowest: number, beyond: number): Promise<void>;
}

export type FoundRow = [session: number, id: number, ...SqlValue[]];

/**
 * An entry's id is its part's id times this, plus its place. A part's id is about the second in which it began, so the
 * index of words holds sessions in the order of time, and a search can stop at the newest hits.
 */
export const PLACES = 2 ** 21;
/** Entries' ids must be exact as JavaScript numbers. */
export const LAST_PART = 2 ** 32 - 1;

const FIELDS = ["kind", "step", "time", "text", "tool", "status", "files", "error", "errorClass", "tokens"] as const;
export const COLUMNS = FIELDS.map((field) => (field === "errorClass" ? "error_class" : field));

/** Neither database keeps a NUL in a text. */
export function rowOf(entry: DigestEntry): SqlValue[] {
  return FIELDS.map((field) => {
    const value = entry[field] ?? null;
    return typeof value === "string" ? value.replaceAll("\0", " ") : value;
  });
}

export function entryIn(row: SqlValue[]): DigestEntry {
  const entry: Partial<Record<keyof DigestEntry, SqlValue>> = {};
  FIELDS.forEach((field, at) => {
    if (row[at] !== null) entry[field] = row[at];
  });
  return entry as DigestEntry;
}

export function foundIn([session, id, ...row]: FoundRow): FoundEntry {
  return { session, part: Math.floor(id / PLACES), place: id % PLACES, entry: entryIn(row) };
}

export const FOUND = `members.session, entries.id, ${COLUMNS.map((column) => `entries.${column}`).join(", ")}`;
/** An entry that states no time has that of its part. */
export const TIME = `coalesce(entries.time, entries.id / ${PLACES} * 1000)`;

/** The ids between which a search looks: from `lowest`, up to but not including `beyond`. */
export function rangeOf({ parts, from }: EntrySearch): [lowest: number, beyond: number] {
  const [lowest, beyond] = [parts.lowest * PLACES, (parts.highest + 1) * PLACES];
  return [lowest, Math.min(beyond, from ? from.part * PLACES + from.place : beyond)];
}
