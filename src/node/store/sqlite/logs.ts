/** On one machine logs are not shared out: every process counts as the one node. */

import type { ClaimedLog, LogPush, LogSharing, StoreEngine, StoreReader, StoreWriter } from "../store.ts";
import { LOGS, type LogRow, logOf, ONLY_NODE, tailOf } from "../tables/logs.ts";
import type { Connection } from "./connection.ts";

const ADOPT = `
  UPDATE logs SET owner = ${ONLY_NODE} WHERE id IN (SELECT id FROM logs WHERE owner = 0 LIMIT CAST(? AS INTEGER))
  RETURNING name, id, size, modified`;

export function localLogs(store: StoreReader & StoreEngine, reading: Connection, writing: Connection): LogSharing {
  async function push(writer: StoreWriter, { key, appends }: LogPush): Promise<ClaimedLog[] | undefined> {
    const before = key && writing.row<[string]>("SELECT body FROM pushes WHERE key = ?", key.name);
    if (before && before[0] !== key.body) return undefined;
    if (key && !before) writing.run("INSERT INTO pushes VALUES (?, ?, ?)", key.name, key.body, Date.now());
    const logs: ClaimedLog[] = [];
    for (const append of appends) {
      const known = await writer.log(append.log);
      if (before && known) logs.push(known);
      if (before) continue;
      const tail = tailOf(append, append.bytes.length + (known ? 0 : append.header.length));
      logs.push({ ...(await writer.append(append.log, tail, Date.now())), tail });
    }
    return logs;
  }

  return {
    push: (pushed) => store.write((writer) => push(writer, pushed)),
    claimLog: (name) => store.log(name),
    ownLogs: async () => reading.rows<LogRow>(`${LOGS} WHERE owner = ${ONLY_NODE}`).map(logOf),
    async adoptLogs(limit) {
      if (!reading.row("SELECT 1 FROM logs WHERE owner = 0")) return [];
      return store.write(async () => writing.rows<LogRow>(ADOPT, limit).map(logOf), "derived");
    },
    ask: async () => undefined,
    join: async () => {},
  };
}
