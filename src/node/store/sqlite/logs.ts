/** On one machine logs are not shared out: every process counts as the one node. */

import type { ClaimedLog, LogPush, LogSharing, StoreEngine, StoreReader, StoreWriter } from "../store.ts";
import { LOGS, type LogRow, logOf, ONLY_NODE } from "../tables/logs.ts";
import type { Connection } from "./connection.ts";

const ADOPT = `
  UPDATE logs SET owner = ${ONLY_NODE} WHERE id IN (SELECT id FROM logs WHERE owner = 0 LIMIT CAST(? AS INTEGER))
  RETURNING name, id, size, modified`;

export function localLogs(store: StoreReader & StoreEngine, reading: Connection, writing: Connection): LogSharing {
  async function push(writer: StoreWriter, { key, appends }: LogPush): Promise<ClaimedLog[] | undefined> {
    const isRepeat =
      key && writing.run("INSERT OR IGNORE INTO pushes VALUES (?, ?, ?)", key.name, key.body, Date.now()) === 0;
    if (isRepeat && !writing.row("SELECT 1 FROM pushes WHERE key = ? AND body = ?", key.name, key.body))
      return undefined;
    const logs: ClaimedLog[] = [];
    for (const { log, header, bytes } of appends) {
      const state = await (isRepeat ? writer.log(log) : writer.append(log, bytes, Date.now(), header));
      if (state) logs.push(state);
    }
    return logs;
  }

  /** The pushes that wait for the next transaction, in which they are one job. */
  let next: { pushes: LogPush[]; results: Promise<(ClaimedLog[] | undefined)[]> } | undefined;

  function gather(): NonNullable<typeof next> {
    const pushes: LogPush[] = [];
    const close = (): void => {
      if (next?.pushes === pushes) next = undefined;
    };
    const results = store.write(async (writer) => {
      close();
      const logs = [];
      for (const each of pushes) logs.push(await push(writer, each));
      return logs;
    });
    return { pushes, results: results.finally(close) };
  }

  return {
    push(one) {
      next ??= gather();
      const at = next.pushes.push(one) - 1;
      return next.results.then((results) => results[at]);
    },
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
