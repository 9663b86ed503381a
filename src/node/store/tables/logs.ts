import type { LogState, StoreWriter } from "../store.ts";
import type { Sql } from "./sql.ts";

export type LogRow = [name: string, id: number, size: number, modified: number];

/** A row is read whole, so a large push is cut into rows of about the size in which logs are read. */
export const ROW_BYTES = 128 * 1024;

export const LOGS = "SELECT name, id, size, modified FROM logs";
export const logOf = ([name, id, size, modified]: [...LogRow, ...unknown[]]): LogState => ({
  name,
  id,
  size,
  modified,
});

const JOINED = {
  sqlite: "CAST(group_concat(bytes, '' ORDER BY start) AS BLOB)",
  postgres: "string_agg(bytes, '' ORDER BY start)",
};

/** The owner of SQLite's logs. The owner 0 is no node, and marks a log that waits for one. */
export const ONLY_NODE = 1;
export const ROWS_AT_ONCE = 5000;

type Logs = ("log" | "logs" | "readLog" | "append" | "removeLog") | ("releaseLogs" | "wakeLogs" | "forgetPushKeys");

export function logsOn(sql: Sql): Pick<StoreWriter, Logs> {
  const owner = sql.dialect === "sqlite" ? ONLY_NODE : 0;
  const grow = `UPDATE logs SET size = size + $2, modified = $3, owner = coalesce(owner, ${owner}) WHERE name = $1 RETURNING id, size`;
  const begin = `INSERT INTO logs (name, size, modified, owner) VALUES ($1, $2, $3, ${owner}) RETURNING id, size`;
  const read = `
    SELECT min(start), ${JOINED[sql.dialect]} FROM events WHERE log = $1 AND start < $3
    AND start >= (SELECT max(start) FROM events WHERE log = $1 AND start <= $2)`;
  return {
    async log(name) {
      const row = await sql.row<LogRow>(`${LOGS} WHERE name = $1`, name);
      return row && logOf(row);
    },

    async logs(prefix) {
      return (await sql.rows<LogRow>(`${LOGS} WHERE name >= $1 AND name < $2`, prefix, `${prefix}\u{10ffff}`)).map(
        logOf,
      );
    },

    async readLog(id, offset, length) {
      const [start, bytes] = (await sql.row<[number, Uint8Array<ArrayBuffer> | null]>(
        read,
        id,
        offset,
        offset + length,
      ))!;
      return bytes ? bytes.subarray(offset - start, offset - start + length) : new Uint8Array(0);
    },

    async append(name, bytes, modified, header) {
      const grown = await sql.row<[number, number]>(grow, name, bytes.length, modified);
      const tail = grown || !header ? bytes : Buffer.concat([header, bytes]);
      const [id, size] = grown ?? (await sql.row<[number, number]>(begin, name, tail.length, modified))!;
      for (let at = 0; at < tail.length; at += ROW_BYTES) {
        const row = Buffer.from(tail.buffer, tail.byteOffset + at, Math.min(ROW_BYTES, tail.length - at));
        await sql.run("INSERT INTO events VALUES ($1, $2, $3)", id, size - tail.length + at, row);
      }
      return { name, id, size, modified, tail };
    },

    async removeLog(name) {
      await sql.run("DELETE FROM events WHERE log = (SELECT id FROM logs WHERE name = $1)", name);
      await sql.run("DELETE FROM snapshots WHERE file = $1", name);
      await sql.run("DELETE FROM logs WHERE name = $1", name);
    },

    async releaseLogs(logs) {
      for (const { id, size } of logs)
        await sql.run("UPDATE logs SET owner = NULL WHERE id = $1 AND size = $2", id, size);
    },

    async wakeLogs(from) {
      const some = `SELECT id FROM logs WHERE id > $1 ORDER BY id LIMIT ${ROWS_AT_ONCE}`;
      const [last] = (await sql.row<[number | null]>(`SELECT max(id) FROM (${some}) AS next`, from))!;
      await sql.run("UPDATE logs SET owner = 0 WHERE id > $1 AND id <= $2 AND owner IS NULL", from, last);
      return last ?? undefined;
    },

    async forgetPushKeys(time) {
      const some = `SELECT key FROM pushes WHERE time < $1 LIMIT ${ROWS_AT_ONCE}`;
      return (await sql.run(`DELETE FROM pushes WHERE key IN (${some})`, time)) > 0;
    },
  };
}
