/** The index of entries' words, on FTS5. */

import { type EntryQuery, searchWords } from "../../../live/search-query.ts";
import type { DigestEntry } from "../../../session/digest.ts";
import { SCOPES } from "../catalogue-store.ts";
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
import { wordLists } from "../tables/tags.ts";
import type { Connection } from "./connection.ts";

/** Words that no text can hold, since `searchWords` drops their sign. They let the index answer `failed:` too. */
const FAILED = "§failed";
const GAP = " § ";

/** The index splits ASCII as `searchWords` does, and much faster. */
const indexed = (text: string): string => (/[^\t-\x7f]/.test(text) ? searchWords(text).join(" ") : text);

/** The two columns of the index of words. */
function wordsOf({ text, tool, error, status, files = "" }: DigestEntry): [text: string, files: string] {
  const fields = [indexed(text), indexed(tool ?? ""), indexed(error ?? ""), status === "failed" ? FAILED : ""];
  return [fields.filter(Boolean).join(GAP), files.split("\n").map(indexed).join(GAP)];
}

/** Words hold only letters and digits, so nothing that a user types is read as FTS5's syntax. */
function matchOf({ phrases, failed }: EntryQuery): string {
  const terms = phrases.map(({ words, open, inFiles }) => {
    return `${inFiles ? "files:" : ""}"${words.join(" ")}"${open ? "*" : ""}`;
  });
  if (failed) terms.push(`"${FAILED}"`);
  return failed === false ? `(${terms.join(" AND ")}) NOT "${FAILED}"` : terms.join(" AND ");
}

const FRESH = COLUMNS.map((column) => `excluded.${column}`).join(", ");
/** It changes no row that is already right, so that judging a session again leaves the index of words alone. */
const SAVE_ENTRY = `
  INSERT INTO entries (id, ${COLUMNS.join(", ")}) VALUES (?${", ?".repeat(COLUMNS.length)})
  ON CONFLICT (id) DO UPDATE SET (${COLUMNS.join(", ")}) = (${FRESH}) WHERE (${COLUMNS.join(", ")}) IS NOT (${FRESH})`;
const SAVE_WORDS = "REPLACE INTO words (rowid, text, files) SELECT value->>0, value->>1, value->>2 FROM json_each(?)";

/** Each hit is looked up, the cheapest test first. The words of the sessions' tags are the values from ?9 on. */
function searching(hasIds: boolean, tags: readonly string[][]): string {
  let at = 9;
  const hasTags = tags.map((any) => `AND (${any.map(() => `instr(sessions.tags, ?${at++})`).join(" OR ")})`);
  return `
    SELECT ${FOUND} FROM words CROSS JOIN members ON members.part = words.rowid / ${PLACES}
    ${tags.length > 0 ? "CROSS JOIN sessions ON sessions.id = members.session" : ""}
    CROSS JOIN entries ON entries.id = words.rowid
    WHERE words MATCH ?1 AND words.rowid >= CAST(?2 AS INTEGER) AND words.rowid < CAST(?3 AS INTEGER)
    AND ${hasIds ? `words.rowid / ${PLACES} IN (SELECT value FROM json_each(?4))` : "?4 IS NULL"}
    AND members.session % ${SCOPES} IN (SELECT value FROM json_each(?5)) ${hasTags.join(" ")}
    AND (?6 IS NULL OR ${TIME} >= ?6) AND (?7 IS NULL OR ${TIME} < ?7)
    ORDER BY words.rowid DESC LIMIT CAST(?8 AS INTEGER)`;
}

export function sqliteEntries(sql: Connection): EntryIndex {
  return {
    async search(query) {
      const { among, parts, after = null, before = null, limit } = query;
      const [ids, tags] = [parts.ids ? JSON.stringify(parts.ids) : null, wordLists(among).slice(1)];
      const values = [matchOf(query), ...rangeOf(query), ids, JSON.stringify(among.scopes), after, before, limit];
      return sql.rows<FoundRow>(searching(ids !== null, tags), ...values, ...tags.flat()).map(foundIn);
    },

    async saveEntries(part, entries) {
      const changed: [id: number, text: string, files: string][] = [];
      for (const [place, entry] of entries) {
        const id = part * PLACES + place;
        if (place < PLACES && sql.run(SAVE_ENTRY, id, ...rowOf(entry)) > 0) changed.push([id, ...wordsOf(entry)]);
      }
      if (changed.length > 0) sql.run(SAVE_WORDS, JSON.stringify(changed));
    },

    async removeEntries(...range) {
      if (!sql.row("SELECT 1 FROM entries WHERE id >= ? AND id < ?", ...range)) return;
      sql.run("DELETE FROM words WHERE rowid IN (SELECT id FROM entries WHERE id >= ? AND id < ?)", ...range);
      sql.run("DELETE FROM entries WHERE id >= ? AND id < ?", ...range);
    },
  };
}
