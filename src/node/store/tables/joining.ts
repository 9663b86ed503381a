/** Writes the rows of joined sessions. */

import { SCRIPTED_TAG } from "../../../live/search.ts";
import { tallyOf } from "../../../runs/history/tally.ts";
import { type CatalogueWriter, type JoinedSession, SCOPES } from "../catalogue-store.ts";
import { inList, insertRows, type Sql, type SqlValue } from "./sql.ts";
import { type Contribution, changeSums, removeSums } from "./sums.ts";
import { tagColumn } from "./tags.ts";

export const enqueue = (sql: Sql, parts: readonly number[]): Promise<void> =>
  insertRows(
    sql,
    "unjoined",
    parts.map((part) => ({ part })),
  );

export function joiningOn(sql: Sql): CatalogueWriter {
  /** PostgreSQL indexes the column `tags` itself. */
  const hasTagTable = sql.dialect === "sqlite";

  /** Gives the sessions' shares of the sums, which are still to be taken away. */
  async function remove(ids: readonly number[]): Promise<Contribution[]> {
    if (ids.length === 0) return [];
    const [among, list] = [inList(sql, 1), JSON.stringify(ids)];
    if (hasTagTable) for (const id of ids) await sql.run("DELETE FROM tagged WHERE rowid = CAST($1 AS INTEGER)", id);
    const removal = `DELETE FROM sessions WHERE id ${among} RETURNING scope, parts, record, tally`;
    const rows = await sql.rows<[number, string, string, string]>(removal, list);
    const members = JSON.stringify(rows.flatMap(([, parts]) => JSON.parse(parts).slice(1)));
    await sql.run(`DELETE FROM members WHERE part ${among} AND session + 0 ${inList(sql, 2)}`, members, list);
    return rows.map(([scope, , record, tally]) => {
      return { scope, record: JSON.parse(record), tally: JSON.parse(tally), sign: -1 };
    });
  }

  async function insert(sessions: readonly JoinedSession[], version: number): Promise<Contribution[]> {
    const shares = sessions.map(({ id, record, tags }): Contribution => {
      return { scope: id % SCOPES, record, tally: tags.includes(SCRIPTED_TAG) ? null : tallyOf(record), sign: 1 };
    });
    const rows = sessions.map(({ id, members, hookLog, record, tags, liveUntil }, at): Record<string, SqlValue> => {
      const { scope, tally } = shares[at]!;
      const { updatedAt: updated = 0, startedAt = updated } = record;
      return {
        ...{ id, scope, version, started: Math.min(startedAt, updated), updated, live_until: liveUntil },
        ...{ first: Math.min(...members), last: Math.max(...members), tags: tagColumn(scope, tags) },
        ...{
          parts: JSON.stringify([hookLog, ...members]),
          tally: JSON.stringify(tally),
          record: JSON.stringify(record),
        },
      };
    });
    await insertRows(sql, "sessions", rows);
    const members = sessions.flatMap(({ id, members }) => members.map((part) => ({ part, session: id })));
    await insertRows(sql, "members", members);
    // In the order of ids, since FTS5 flushes to disk whenever an id is lower than the one before.
    for (const { id, tags } of hasTagTable ? rows.sort((a, b) => Number(a.id) - Number(b.id)) : []) {
      await sql.run("INSERT INTO tagged (rowid, words) VALUES (CAST($1 AS INTEGER), $2)", id!, tags!);
    }
    return shares;
  }

  return {
    rejoin: (parts) => enqueue(sql, parts),

    async takeUnjoined(limit) {
      const oldest = `SELECT number FROM unjoined ORDER BY number LIMIT ${limit}`;
      const rows = await sql.rows<[number, number]>(
        `DELETE FROM unjoined WHERE number IN (${oldest}) RETURNING number, part`,
      );
      return {
        parts: [...new Set(rows.map(([, part]) => part))],
        version: Math.max(0, ...rows.map(([number]) => number)),
      };
    },

    async saveKinNames(names) {
      await sql.run(`DELETE FROM kin WHERE part ${inList(sql, 1)}`, JSON.stringify([...names.keys()]));
      const rows = [...names].flatMap(([part, own]) => own.map((name) => ({ name, part })));
      await insertRows(sql, "kin", rows);
    },

    async replaceSessions(parts, sessions, version) {
      const having = `SELECT DISTINCT session FROM members WHERE part ${inList(sql, 1)}`;
      const old = await sql.rows<[number]>(having, JSON.stringify(parts));
      const removed = await remove(old.map(([id]) => id).sort((a, b) => a - b));
      await changeSums(sql, [...removed, ...(await insert(sessions, version))]);
    },

    async removeScope(scope) {
      await remove((await sql.rows<[number]>("SELECT id FROM sessions WHERE scope = $1", scope)).map(([id]) => id));
      await removeSums(sql, scope);
    },
  };
}
