/** The sums of sessions, kept right as their rows come and go. */

import type { SessionRecord } from "../../../runs/history/record.ts";
import { addSums, type Sums, type Tally } from "../../../runs/history/tally.ts";
import { asKey, inList, insertRows, type Sql } from "./sql.ts";
import { wordOf } from "./tags.ts";

/** In place of a day, for a project's sums of all time. It sorts after every day. */
const ALL_TIME = "all";

/** One session's share. Its tally is stored with it, since one worked out later, or in another time zone, may differ. */
export interface Contribution {
  scope: number;
  record: SessionRecord;
  /** Null for a session that is in no sum. */
  tally: Tally | null;
  sign: 1 | -1;
}

function countsOf({ statuses, incidents }: SessionRecord): Sums {
  const sums: Sums = { sessions: [1] };
  for (const [status, count] of Object.entries(statuses)) sums[`steps ${status}`] = [count];
  for (const kind of incidents) addSums(sums, { [`incidents ${kind}`]: [1] });
  return sums;
}

export async function changeSums(sql: Sql, shares: readonly Contribution[]): Promise<void> {
  const changes = new Map<string, { key: string[]; sums: Sums }>();
  for (const { scope, record, tally, sign } of shares) {
    if (!tally) continue;
    const add = (day: string, key: string[], sums: Sums): void => {
      const id = `${scope} ${day} ${wordOf(JSON.stringify(key))}`;
      changes.set(id, { key, sums: addSums(changes.get(id)?.sums ?? {}, sums, sign) });
    };
    add(tally.key[4], tally.key, tally.sums);
    add(ALL_TIME, [record.project], countsOf(record));
  }
  const named = `WHERE id ${inList(sql, 1, "text")}`;
  const ids = JSON.stringify([...changes.keys()]);
  for (const [id, data] of await sql.rows<[string, string]>(`DELETE FROM sums ${named} RETURNING id, data`, ids)) {
    addSums(changes.get(id)!.sums, JSON.parse(data).sums);
  }
  const rows = [...changes].flatMap(([id, { key, sums }]) => {
    return Object.keys(sums).length === 0 ? [] : { id, project: asKey(key[0]!), data: JSON.stringify({ key, sums }) };
  });
  await insertRows(sql, "sums", rows);
}

/** An id begins with a scope and a day, so those of a period lie together. */
async function between(sql: Sql, scopes: readonly number[], [from, to]: string[], project?: string): Promise<Tally[]> {
  const joined = sql.dialect === "sqlite" ? "group_concat" : "string_agg";
  const select = `SELECT ${joined}(data, ',') FROM sums WHERE id > $1 AND id < $2 AND project = coalesce($3, project)`;
  const lists = scopes.map(async (scope): Promise<Tally[]> => {
    const only = project === undefined ? null : asKey(project);
    const [list] = (await sql.row<[string | null]>(select, `${scope} ${from}`, `${scope} ${to}`, only))!;
    return JSON.parse(`[${list ?? ""}]`);
  });
  return (await Promise.all(lists)).flat();
}

export function talliesOf(sql: Sql, scopes: readonly number[], afterDay?: string, project?: string): Promise<Tally[]> {
  return between(sql, scopes, [afterDay === undefined ? "" : `${afterDay}~`, ALL_TIME], project);
}

export async function projectSumsOf(sql: Sql, scopes: readonly number[]): Promise<[string, Sums][]> {
  return (await between(sql, scopes, [ALL_TIME, "~"])).map(({ key, sums }) => [key[0], sums]);
}

export async function removeSums(sql: Sql, scope: number): Promise<void> {
  await sql.run("DELETE FROM sums WHERE id > $1 AND id < $2", `${scope} `, `${scope} ~`);
}
