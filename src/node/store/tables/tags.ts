/** Sessions' tags, which each database indexes with its own text search. */

import { hash } from "node:crypto";
import type { SessionQuery } from "../catalogue-store.ts";
import type { Sql } from "./sql.ts";

/** A tag may be any text, including a path, so the index holds a short hash of it. */
export const wordOf = (tag: string): string => hash("sha1", tag).slice(0, 12);

const scopeTag = (scope: number): string => `scope:${scope}`;

/** As the column `tags` holds them. PostgreSQL reads this as a `tsvector`. */
export const tagColumn = (scope: number, tags: readonly string[]): string =>
  [...new Set([scopeTag(scope), ...tags])].map(wordOf).join(" ");

/** A session must have one word of each list. */
export const wordLists = ({ scopes, tags = [] }: SessionQuery): string[][] =>
  [scopes.map(scopeTag), ...tags].map((any) => any.map(wordOf));

/** A query's scopes and tags, for FTS5 or as a `tsquery`. A session that has the tag `without` does not match. */
export function tagMatch({ dialect }: Sql, query: SessionQuery, without?: string): string {
  const [or, and, butNot] = dialect === "sqlite" ? [" OR ", " AND ", " NOT "] : [" | ", " & ", " & !"];
  const lists = wordLists(query).map((any) => `(${any.join(or)})`);
  return lists.join(and) + (without === undefined ? "" : butNot + wordOf(without));
}
