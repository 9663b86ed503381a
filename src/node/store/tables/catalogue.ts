/** Reads the rows of joined sessions. */

import { SCRIPTED_TAG } from "../../../live/search.ts";
import { type CatalogueReader, type Paging, SCOPES, type SessionParts, type SessionQuery } from "../catalogue-store.ts";
import { LAST_PART } from "./entries.ts";
import { inList, type Sql, type SqlValue } from "./sql.ts";
import { projectSumsOf, talliesOf } from "./sums.ts";
import { tagMatch } from "./tags.ts";

const NEVER = Number.MAX_SAFE_INTEGER;

const PERIOD = "sessions.updated >= $4 AND sessions.updated < $5 AND sessions.started < $6";
const MATCHING = {
  sqlite: `
    FROM tagged CROSS JOIN sessions ON sessions.id = tagged.rowid
    WHERE tagged MATCH $1 AND tagged.rowid >= CAST($2 AS INTEGER) AND tagged.rowid < CAST($3 AS INTEGER) AND ${PERIOD}
    ORDER BY tagged.rowid DESC LIMIT CAST($7 AS INTEGER)`,
  postgres: `FROM sessions WHERE tags @@ $1::tsquery AND id >= $2 AND id < $3 AND ${PERIOD} ORDER BY id DESC LIMIT $7`,
};

function partsIn([id, parts]: [number, string]): SessionParts {
  const [hookLog, ...members] = JSON.parse(parts);
  return { id, members, hookLog: hookLog ?? undefined };
}

export function catalogueOn(sql: Sql): CatalogueReader {
  async function partsBetween({ scopes, after, before }: SessionQuery): Promise<[number, number]> {
    const bound = async (select: string, time: number): Promise<number | null> => {
      const statement = `SELECT ${select} AND scope ${inList(sql, 2)}`;
      return (await sql.row<[number | null]>(statement, time, JSON.stringify(scopes)))![0];
    };
    // `+ 0` keeps a database from walking all the parts in order until one fits.
    const lowest = after === undefined ? 0 : await bound("min(first + 0) FROM sessions WHERE updated >= $1", after);
    const highest =
      before === undefined ? LAST_PART : await bound("max(last + 0) FROM sessions WHERE started < $1", before);
    return lowest === null || highest === null ? [1, 0] : [lowest, highest];
  }

  async function valuesOf(
    query: SessionQuery,
    { below = NEVER, limit }: Paging,
    without?: string,
  ): Promise<SqlValue[]> {
    const { after = -NEVER, endedBefore = NEVER, before = NEVER } = query;
    const [lowest, highest] = await partsBetween({ ...query, before: query.before ?? query.endedBefore });
    const beyond = Math.min(below, (highest + 1) * SCOPES);
    return [tagMatch(sql, query, without), lowest * SCOPES, beyond, after, endedBefore, before, limit];
  }

  const select = async (
    column: string,
    query: SessionQuery,
    paging: Paging,
    without?: string,
  ): Promise<[number, string][]> =>
    sql.rowsOnce(`SELECT sessions.id, ${column} ${MATCHING[sql.dialect]}`, ...(await valuesOf(query, paging, without)));
  const column = async <Value>(statement: string, list: readonly unknown[]): Promise<Value[]> =>
    (await sql.rows<[Value]>(statement, JSON.stringify(list))).map(([value]) => value);

  return {
    partsBetween,
    tallies: (...asked) => talliesOf(sql, ...asked),
    projectSums: (scopes) => projectSumsOf(sql, scopes),
    kinNames: (parts) => column(`SELECT DISTINCT name FROM kin WHERE part ${inList(sql, 1)}`, parts),
    partsNamed: (names) => column(`SELECT DISTINCT part FROM kin WHERE name ${inList(sql, 1, "text")}`, names),
    sessions: async (query, paging) => (await select("parts", query, paging)).map(partsIn),

    async sessionsWithIds(ids) {
      const statement = `SELECT id, parts FROM sessions WHERE id ${inList(sql, 1)}`;
      return (await sql.rows<[number, string]>(statement, JSON.stringify(ids))).map(partsIn);
    },

    async records(query, paging) {
      const rows = await select("record", query, paging, SCRIPTED_TAG);
      return rows.map(([id, record]) => ({ id, record: JSON.parse(record) }));
    },

    async countSessions(query, limit) {
      const statement = `SELECT count(*) FROM (SELECT 1 ${MATCHING[sql.dialect]}) AS counted`;
      return (await sql.rowsOnce<[number]>(statement, ...(await valuesOf(query, { limit }, SCRIPTED_TAG))))[0]![0];
    },

    async currentSessions({ scopes, liveAt, latest, kin }) {
      const live = "SELECT id, version FROM sessions WHERE scope = $1 AND live_until >= $2";
      const last = `SELECT id, version, updated FROM sessions WHERE scope = $1 ORDER BY updated DESC LIMIT ${latest}`;
      const related = `
        SELECT sessions.id, version FROM kin CROSS JOIN members CROSS JOIN sessions
        WHERE kin.name ${inList(sql, 1, "text")} AND members.part = kin.part AND sessions.id = members.session`;
      const [current, lasts]: [[number, number][][], [number, number, number][]] = [[], []];
      for (const scope of scopes) {
        current.push(await sql.rowsOnce(live, scope, liveAt));
        lasts.push(...(await sql.rows<[number, number, number]>(last, scope)));
      }
      const ofKin = kin.length > 0 ? await sql.rows<[number, number]>(related, JSON.stringify(kin)) : [];
      current.push(ofKin.filter(([id]) => scopes.includes(id % SCOPES)));
      const newest = lasts.sort((a, b) => b[2] - a[2]).slice(0, latest);
      return new Map([...current.flat(), ...newest].map(([id, version]) => [id, version]));
    },

    async unjoined() {
      const ends = "SELECT (SELECT min(number) FROM unjoined), (SELECT max(number) FROM unjoined)";
      const [first, last] = (await sql.row<[number | null, number]>(ends))!;
      return first === null ? undefined : [first, last];
    },
  };
}
