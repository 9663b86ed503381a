import type { SessionReader, SessionWriter } from "../session-store.ts";
import { COLUMNS, type EntryIndex, entryIn, LAST_PART, PLACES } from "./entries.ts";
import { enqueue } from "./joining.ts";
import { asKey, inList, type Sql, type SqlValue } from "./sql.ts";

/** All names but those that begin with `store:`, as two ranges of an index. */
const isFile = (column: string): string => `${column} < 'store:' OR ${column} >= 'store;'`;

export function sessionsOn(sql: Sql, index: EntryIndex): SessionReader & SessionWriter {
  const cutEntries = (part: number, from: number): Promise<void> =>
    index.removeEntries(part * PLACES + from, (part + 1) * PLACES);

  async function partIds(file: string): Promise<Map<string, number>> {
    const rows = await sql.rows<[string, number]>("SELECT session, id FROM parts WHERE file = $1", file);
    return new Map(rows.map(([session, id]) => [JSON.parse(session), id]));
  }

  async function removePart(id: number): Promise<void> {
    await cutEntries(id, 0);
    await sql.run("DELETE FROM snapshots WHERE file = (SELECT file FROM parts WHERE id = $1)", id);
    await sql.run("DELETE FROM parts WHERE id = $1", id);
    await enqueue(sql, [id]);
  }

  async function keepOnly(file: string, sessions: readonly string[]): Promise<void> {
    const kept = new Set(sessions);
    for (const [session, id] of await partIds(file)) if (!kept.has(session)) await removePart(id);
  }

  /** Sessions that began in the same second spread out around it. */
  async function freeIdNear(second: number): Promise<number> {
    for (let reach = 1; ; reach *= 2) {
      const id = Math.floor(Math.max(1, Math.min(second, LAST_PART - reach)) + Math.floor(Math.random() * reach));
      if (!(await sql.row("SELECT 1 FROM parts WHERE id = $1", id))) return id;
    }
  }

  return {
    search: index.search,
    saveEntries: index.saveEntries,
    partIds,
    removePart,

    async checkpoints() {
      const rows = await sql.rows<[string, string]>(`SELECT name, checkpoint FROM files WHERE ${isFile("name")}`);
      return new Map(rows.map(([name, checkpoint]) => [name, JSON.parse(checkpoint)]));
    },

    async parts(ids) {
      const filed = `SELECT id, file, data, checkpoint FROM parts LEFT JOIN files ON name = file WHERE id ${inList(sql, 1)}`;
      const rows = await sql.rows<[number, string, string, string | null]>(filed, JSON.stringify(ids));
      return rows.map(([id, file, data, checkpoint]) => {
        return Object.assign(JSON.parse(data), {
          id,
          file,
          checkpoint: checkpoint ? JSON.parse(checkpoint) : undefined,
        });
      });
    },

    async partsOfFiles() {
      return new Map(await sql.rows<[number, string]>(`SELECT id, file FROM parts WHERE ${isFile("file")}`));
    },

    async checkpoint(file) {
      const row = await sql.row<[string]>("SELECT checkpoint FROM files WHERE name = $1", file);
      return row && JSON.parse(row[0]);
    },

    async entries(part) {
      const all = `SELECT ${COLUMNS} FROM entries WHERE id >= $1 AND id < $2 ORDER BY id`;
      return (await sql.rows<SqlValue[]>(all, part * PLACES, (part + 1) * PLACES)).map(entryIn);
    },

    async savePart(file, stored, entryCount) {
      const { id: session, startedAt = stored.changedAt } = stored.part.summary;
      const values = [JSON.stringify(stored), file, asKey(session)];
      const update = "UPDATE parts SET data = $1 WHERE file = $2 AND session = $3 RETURNING id";
      const known = await sql.row<[number]>(update, ...values);
      const id = known?.[0] ?? (await freeIdNear(startedAt / 1000));
      if (known) await cutEntries(id, entryCount);
      else await sql.run("INSERT INTO parts (data, file, session, id) VALUES ($1, $2, $3, $4)", ...values, id);
      await enqueue(sql, [id]);
      return id;
    },

    async saveCheckpoint(file, checkpoint, sessions) {
      await keepOnly(file, sessions);
      const replace =
        "INSERT INTO files VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET checkpoint = excluded.checkpoint";
      await sql.run(replace, file, JSON.stringify(checkpoint));
    },

    async removeFile(name) {
      await keepOnly(name, []);
      await sql.run("DELETE FROM files WHERE name = $1", name);
    },
  };
}
