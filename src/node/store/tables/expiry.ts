import type { StoreWriter } from "../store.ts";
import { DOCUMENT_KEY } from "./documents.ts";
import { ROWS_AT_ONCE } from "./logs.ts";
import type { Sql } from "./sql.ts";

/** Deleting overwrites every byte, and a snapshot is as large as a thousand other rows. */
const SNAPSHOTS_AT_ONCE = 20;

export function expiryOn(sql: Sql): Pick<StoreWriter, "forgetExpired"> {
  const tables = [
    ["documents", DOCUMENT_KEY[sql.dialect], ROWS_AT_ONCE],
    ["alerts", "id", ROWS_AT_ONCE],
    ["snapshots", "file", SNAPSHOTS_AT_ONCE],
  ];
  return {
    async forgetExpired(time) {
      let removed = 0;
      for (const [table, key, most] of tables) {
        const some = `SELECT ${key} FROM ${table} WHERE expires < $1 LIMIT ${most}`;
        removed += await sql.run(`DELETE FROM ${table} WHERE (${key}) IN (${some})`, time);
      }
      return removed > 0;
    },
  };
}
