import type { SnapshotReader, SnapshotWriter } from "../snapshots.ts";
import type { Sql } from "./sql.ts";

export function snapshotsOn(sql: Sql): SnapshotReader & SnapshotWriter {
  return {
    async snapshot(file) {
      const select = "SELECT size, maker, expires, bytes FROM snapshots WHERE file = $1";
      const row = await sql.row<[number, string, number, Uint8Array]>(select, file);
      return row && { size: row[0], maker: row[1], expires: row[2], bytes: row[3] };
    },

    async saveSnapshot(file, snapshot) {
      await sql.run("DELETE FROM snapshots WHERE file = $1", file);
      if (!snapshot) return;
      const { size, maker, expires, bytes } = snapshot;
      await sql.run("INSERT INTO snapshots VALUES ($1, $2, $3, $4, $5)", file, size, maker, expires, bytes);
    },
  };
}
