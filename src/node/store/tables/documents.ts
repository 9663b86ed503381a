import type { StoreWriter } from "../store.ts";
import { asKey, type Sql } from "./sql.ts";

/** PostgreSQL's index takes no long text, so it holds a hash of the key. */
export const DOCUMENT_KEY = { sqlite: "kind, key", postgres: "kind, md5(key)" };
const ONE = { sqlite: "kind = $1 AND key = $2", postgres: "kind = $1 AND md5(key) = md5($2) AND key = $2" };

export function documentsOn(sql: Sql): Pick<StoreWriter, "get" | "list" | "put"> {
  const one = ONE[sql.dialect];
  const replace = `
    INSERT INTO documents VALUES ($1, $2, $3, $4)
    ON CONFLICT (${DOCUMENT_KEY[sql.dialect]}) DO UPDATE SET value = excluded.value, expires = excluded.expires`;
  return {
    async get(kind, key) {
      const row = await sql.row<[string]>(`SELECT value FROM documents WHERE ${one}`, kind, asKey(key));
      return row && JSON.parse(row[0]);
    },

    async list(kind) {
      const rows = await sql.rows<[string, string]>(
        "SELECT key, value FROM documents WHERE kind = $1 ORDER BY key",
        kind,
      );
      return new Map(rows.map(([key, value]) => [JSON.parse(key), JSON.parse(value)]));
    },

    async put(kind, key, value, expires) {
      if (value === undefined) await sql.run(`DELETE FROM documents WHERE ${one}`, kind, asKey(key));
      else await sql.run(replace, kind, asKey(key), JSON.stringify(value), expires ?? null);
    },
  };
}
