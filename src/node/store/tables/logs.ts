import type { LogState, StoreWriter } from "../store.ts";
import type { Sql } from "./sql.ts";

type LogRow = [name: string, id: number, size: number, modified: number];

/** A row is read whole, so a large push is cut into rows of about the size in which logs are read. */
const ROW_BYTES = 128 * 1024;

const LOGS = "SELECT name, id, size, modified FROM logs";
const logOf = ([name, id, size, modified]: LogRow): LogState => ({ name, id, size, modified });

const JOINED = {
  sqlite: "CAST(group_concat(bytes, '' ORDER BY start) AS BLOB)",
  postgres: "string_agg(bytes, '' ORDER BY start)",
};
const GROW = `
  INSERT INTO logs (name, size, modified) VALUES ($1, $2, $3)
  ON CONFLICT (name) DO UPDATE SET size = logs.size + excluded.size, modified = excluded.modified RETURNING id, size`;

export function logsOn(sql: Sql): Pick<StoreWriter, "log" | "logs" | "readLog" | "append" | "removeLog"> {
  const read = `
    SELECT min(start), ${JOINED[sql.dialect]} FROM events WHERE log = $1 AND start < $3
    AND start >= (SELECT max(start) FROM events WHERE log = $1 AND start <= $2)`;
  return {
    async log(name) {
      const row = await sql.row<LogRow>(`${LOGS} WHERE name = $1`, name);
      return row && logOf(row);
    },

    async logs(modifiedSince = 0) {
      return (await sql.rows<LogRow>(`${LOGS} WHERE modified >= $1`, modifiedSince)).map(logOf);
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

    async append(log, bytes, time) {
      const [id, size] = (await sql.row<[number, number]>(GROW, log, bytes.length, time))!;
      for (let at = 0; at < bytes.length; at += ROW_BYTES) {
        const row = Buffer.from(bytes.buffer, bytes.byteOffset + at, Math.min(ROW_BYTES, bytes.length - at));
        await sql.run("INSERT INTO events VALUES ($1, $2, $3)", id, size - bytes.length + at, row);
      }
    },

    async removeLog(name) {
      await sql.run("DELETE FROM events WHERE log = (SELECT id FROM logs WHERE name = $1)", name);
      await sql.run("DELETE FROM logs WHERE name = $1", name);
    },
  };
}
