/** What every push does with logs. Those that arrive together share each statement. */

import { batched } from "../batched.ts";
import type { ClaimedLog, LogPush, LogSharing, StoreReader } from "../store.ts";
import { LOGS, type LogRow, logOf, logsOn } from "../tables/logs.ts";
import { type Client, retrying } from "./client.ts";
import type { DatabaseNode } from "./node.ts";

type OwnedRow = [...LogRow, owner: number | null];
type PushedRow = [...OwnedRow, gained: number | null];

/** Anything larger goes alone, so that it holds up no small push or read. */
const SHARED_BYTES = 256 * 1024;

const FIND = "SELECT name, id, size, modified, owner FROM logs WHERE name = ANY ($1::text[])";
const READ = `
  SELECT substring(piece.bytes FROM (wanted.start - piece.start + 1)::integer FOR (wanted.stop - wanted.start)::integer)
  FROM unnest($1::bigint[], $2::bigint[], $3::bigint[]) WITH ORDINALITY wanted (log, start, stop, place), LATERAL (
    SELECT min(start) AS start, string_agg(bytes, '' ORDER BY start) AS bytes FROM events
    WHERE log = wanted.log AND start < wanted.stop
    AND start >= (SELECT max(start) FROM events WHERE log = wanted.log AND start <= wanted.start)) piece
  ORDER BY place`;
/** Who owns a log can be worked out again, so a claim does not wait for the disk. */
const HURRY = "set_config('synchronous_commit', 'off', true) = 'off'";
const CLAIM = `
  UPDATE logs SET owner = $1 WHERE name = ANY ($3::text[]) AND owner IS DISTINCT FROM $1
  AND (name = ANY ($4::text[]) OR heir(owner, $1, $2) = $1) AND ${HURRY}`;
const ADOPT = `
  WITH owners AS MATERIALIZED (SELECT DISTINCT owner FROM logs WHERE owner <> $1)
  UPDATE logs SET owner = $1 WHERE id = ANY (ARRAY (
    SELECT id FROM logs WHERE owner = ANY (ARRAY (SELECT owner FROM owners WHERE heir(owner, $1, $2) = $1))
    LIMIT $3 FOR UPDATE SKIP LOCKED)) AND ${HURRY}
  RETURNING name, id, size, modified`;

const byText = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);
const bytesIn = ({ appends }: LogPush): number => appends.reduce((sum, { bytes }) => sum + bytes.length, 0);

/** What an append added to its log, given how many bytes that was. */
function tailOf({ header, bytes }: LogPush["appends"][number], gained: number): Uint8Array {
  return gained > bytes.length ? Buffer.concat([header, bytes]) : bytes.subarray(0, gained);
}

export function sharedLogs(sql: Client, node: DatabaseNode): LogSharing & Pick<StoreReader, "log" | "readLog"> {
  const claimed = ([name, id, size, modified, owner]: OwnedRow | PushedRow): ClaimedLog => {
    return { name, id, size, modified, owner: owner && owner !== node.id ? owner : undefined };
  };

  async function find(names: string[]): Promise<(OwnedRow | undefined)[]> {
    const rows = new Map((await sql.rows<OwnedRow>(FIND, names)).map((row) => [row[0], row]));
    return names.map((name) => rows.get(name));
  }

  async function pushAll(pushes: LogPush[]): Promise<(ClaimedLog[] | undefined)[]> {
    // Every node locks keys, and then logs, in the same order, so that no two wait for each other.
    const keyed = pushes.filter(({ key }) => key).sort((a, b) => byText(a.key!.name, b.key!.name));
    const places = new Map(keyed.map((push, at) => [push, at + 1]));
    const appends = pushes.flatMap((push) => push.appends.map((append) => ({ push, append })));
    appends.sort((a, b) => byText(a.append.log, b.append.log));
    const values = [
      ...[keyed.map(({ key }) => key!.name), keyed.map(({ key }) => key!.body)],
      appends.map(({ push }) => places.get(push) ?? null),
      ...[appends.map(({ append }) => append.log), appends.map(({ append }) => append.header.length)],
      appends.map(({ append }) => append.bytes.length),
      Buffer.concat(appends.flatMap(({ append }) => [append.header, append.bytes])),
    ];
    const statement = "SELECT * FROM push($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)";
    const rows = await retrying(() => sql.rows<PushedRow>(statement, node.id, node.isSettled, Date.now(), ...values));
    const results = new Map<LogPush, ClaimedLog[] | undefined>(pushes.map((push) => [push, []]));
    for (const [at, { push, append }] of appends.entries()) {
      const [, id, , , , gained] = rows[at]!;
      if (gained === null) results.set(push, undefined);
      else if (id !== null) results.get(push)!.push({ ...claimed(rows[at]!), tail: tailOf(append, gained) });
    }
    return [...results.values()];
  }

  const [findOne, pushSmall, plain] = [batched(find), batched(pushAll), logsOn(sql)];
  const readSmall = batched(async (ranges: number[][]) => {
    const columns = [0, 1, 2].map((at) => ranges.map((range) => range[at]));
    return (await sql.rows<[Uint8Array<ArrayBuffer> | null]>(READ, ...columns)).map(([bytes]) => bytes);
  });
  const claim = batched(async (claims: [name: string, force: boolean][]) => {
    const [names, forced] = [claims, claims.filter(([, force]) => force)].map((some) => some.map(([name]) => name));
    await retrying(() => sql.run(CLAIM, node.id, node.isSettled, names, forced));
    return find(names!);
  });

  return {
    log: (name) => findOne(name).then((row) => row && logOf(row)),
    async readLog(id, offset, length) {
      if (length > SHARED_BYTES / 8 || length <= 0) return plain.readLog(id, offset, length);
      return (await readSmall([id, offset, offset + length])) ?? new Uint8Array(0);
    },
    push: async (push) => (bytesIn(push) > SHARED_BYTES ? (await pushAll([push]))[0] : pushSmall(push)),
    claimLog: (name, force) => claim([name, force]).then((row) => row && claimed(row)),
    ownLogs: async () => (await sql.rows<LogRow>(`${LOGS} WHERE owner = $1`, node.id)).map(logOf),
    async adoptLogs(limit) {
      return node.answerer ? (await sql.rows<LogRow>(ADOPT, node.id, node.isSettled, limit)).map(logOf) : [];
    },
    ask: (other, question) => node.ask(other, question),
    join(answerer) {
      node.answerer = answerer;
      return node.start();
    },
  };
}
