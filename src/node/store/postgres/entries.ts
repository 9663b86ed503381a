/** The index of entries' words, on PostgreSQL's text search. `searchWords` splits them, so its parser is not used. */

import { type EntryQuery, searchWords } from "../../../live/search-query.ts";
import type { DigestEntry } from "../../../session/digest.ts";
import type { FoundEntry } from "../session-store.ts";
import {
  COLUMNS,
  type EntryIndex,
  FOUND,
  type FoundRow,
  foundIn,
  PLACES,
  rangeOf,
  rowOf,
  TIME,
} from "../tables/entries.ts";
import { tagMatch } from "../tables/tags.ts";
import type { Client } from "./client.ts";

/** No text can hold this word, since `searchWords` drops its sign. It lets the index answer `failed:` too. */
const FAILED = "§failed";
/** PostgreSQL's limits are 2,046 bytes for a word, 16,383 for a position and 1 MB for all the words of a text. */
const LONGEST_WORD = 200;
const LAST_POSITION = 16_383;
const MOST_LETTERS = 100_000;

/** Words hold only letters and digits, so they need no escapes. */
const quoted = (word: string): string => `'${word.slice(0, LONGEST_WORD)}'`;

/** Words of paths have the weight A. A gap keeps a phrase from running from one field into the next. */
function wordsOf({ text, tool = "", error = "", status, files = "" }: DigestEntry): string {
  const words = status === "failed" ? [quoted(FAILED)] : [];
  const seen = new Set<string>();
  let [position, letters] = [0, 0];
  const add = (field: string, weight: string): void => {
    for (const word of searchWords(field).map(quoted)) {
      if (!seen.has(word)) letters += word.length;
      seen.add(word);
      if (letters < MOST_LETTERS) words.push(`${word}:${Math.min(++position, LAST_POSITION)}${weight}`);
    }
    position += 1;
  };
  for (const field of [tool, error, text]) add(field, "");
  for (const path of files.split("\n")) add(path, "A");
  return words.join(" ");
}

function matchOf({ phrases, failed }: EntryQuery): string {
  const terms = phrases.map(({ words, open, inFiles }) => {
    const flagsAt = (at: number): string => `${open && at === words.length - 1 ? "*" : ""}${inFiles ? "A" : ""}`;
    return words.map((word, at) => [quoted(word), flagsAt(at)].filter(Boolean).join(":")).join(" <-> ");
  });
  if (failed !== undefined) terms.push(`${failed ? "" : "!"}${quoted(FAILED)}`);
  return terms.join(" & ");
}

const TYPES = [
  "bigint",
  "text",
  "integer",
  "float8",
  "text",
  "text",
  "text",
  "text",
  "text",
  "text",
  "float8",
  "tsvector",
];
const listed = (table: string): string => COLUMNS.map((column) => `${table}.${column}`).join(", ");
/** It changes no row that is already right, so that judging a session again leaves the index of words alone. */
const SAVE_ENTRIES = `
  INSERT INTO entries (id, ${COLUMNS.join(", ")}, words)
  SELECT * FROM unnest(${TYPES.map((type, at) => `$${at + 1}::${type}[]`).join(", ")})
  ON CONFLICT (id) DO UPDATE SET (${COLUMNS.join(", ")}, words) = (${listed("excluded")}, excluded.words)
  WHERE (${listed("entries")}) IS DISTINCT FROM (${listed("excluded")})`;

/**
 * The ways to the entries that hold the words. PostgreSQL cannot tell a rare word from one that is nowhere, and would walk
 * the whole table for it, so each way is spelled out: `OFFSET 0` and `+ 0` keep the planner from changing it.
 */
const RANGE = "id >= $2 AND id < $3";
const WAYS = {
  walk: `SELECT * FROM (SELECT * FROM entries WHERE ${RANGE} ORDER BY id DESC OFFSET 0) AS latest WHERE words @@ $1::tsquery`,
  index: `SELECT * FROM entries WHERE words @@ $1::tsquery AND id + 0 >= $2 AND id + 0 < $3 ORDER BY id + 0 DESC`,
  parts: `
    SELECT own.* FROM unnest($8::bigint[]) AS part, LATERAL (
      SELECT * FROM entries WHERE id >= part * ${PLACES} AND id < (part + 1) * ${PLACES} AND ${RANGE}
      ORDER BY id DESC OFFSET 0) AS own
    WHERE words @@ $1::tsquery`,
};

/** Each hit's session is looked up in turn, so that the search stops when it has enough. */
const searching = (way: keyof typeof WAYS): string => `
  SELECT ${FOUND} FROM (${WAYS[way]} OFFSET 0) AS entries, LATERAL (
    SELECT session FROM members JOIN sessions ON sessions.id = members.session
    WHERE members.part = entries.id / ${PLACES} AND sessions.tags @@ $4::tsquery IS TRUE OFFSET 0) AS members
  WHERE ($5::float8 IS NULL OR ${TIME} >= $5) AND ($6::float8 IS NULL OR ${TIME} < $6) LIMIT $7`;

/** A walk takes this many entries for each hit that is wanted. If so many walks would not do, the index takes over. */
const WALKED_PER_HIT = 300;
const MOST_WALKS = 20;
const EDGE = "SELECT id FROM entries WHERE id >= $1 AND id < $2 ORDER BY id DESC OFFSET $3 LIMIT 1";

export function postgresEntries(sql: Client): EntryIndex {
  return {
    async search(query) {
      const { among, parts, after = null, before = null, limit } = query;
      const [lowest, beyond] = rangeOf(query);
      const find = async (way: keyof typeof WAYS, range: number[], most: number, ...ids: number[][]) => {
        const values = [matchOf(query), ...range, tagMatch(sql, among), after, before, most, ...ids];
        return (await sql.rowsOnce<FoundRow>(searching(way), ...values)).map(foundIn);
      };
      if (parts.ids)
        return find(
          "parts",
          [lowest, beyond],
          limit,
          parts.ids.toSorted((a, b) => b - a),
        );
      let found: FoundEntry[] = [];
      for (let [top, isCommon] = [beyond, true]; top > lowest && found.length < limit; ) {
        const edge = isCommon ? await sql.row<[number]>(EDGE, lowest, top, limit * WALKED_PER_HIT) : undefined;
        const bottom = edge?.[0] ?? lowest;
        const more: FoundEntry[] = await find(isCommon ? "walk" : "index", [bottom, top], limit - found.length);
        [found, top, isCommon] = [found.concat(more), bottom, more.length >= limit / MOST_WALKS];
      }
      return found;
    },

    async saveEntries(part, entries) {
      const rows = [...new Map(entries)]
        .filter(([place]) => place < PLACES)
        .map(([place, entry]) => [part * PLACES + place, ...rowOf(entry), wordsOf(entry)]);
      if (rows.length > 0) await sql.run(SAVE_ENTRIES, ...TYPES.map((_, at) => rows.map((row) => row[at])));
    },

    async removeEntries(lowest, beyond) {
      await sql.run("DELETE FROM entries WHERE id >= $1 AND id < $2", lowest, beyond);
    },
  };
}
