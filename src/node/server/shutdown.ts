import type { Server } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import type { Follower } from "../indexing/follower.ts";
import { inSlices } from "../indexing/log-owner.ts";
import { isLog } from "../store/logs.ts";
import { StoreUnavailable } from "../store/unavailable.ts";

/** How long requests, snapshots and everything may take. Docker waits ten seconds before it kills. */
const [DRAIN_MS, REST_MS, STOP_MS] = [4000, 2000, 9000];
const CHECK_MS = 20;

/**
 * On SIGTERM or SIGINT the server takes no more requests, ends those that it has, saves its sessions and leaves its
 * logs to the other nodes. A second signal ends it at once, which loses nothing that was acknowledged either.
 */
export function stopCleanly(server: Server, follower: Follower): void {
  let [underWay, isStopping] = [0, false];
  const ended = (): number => underWay--;
  server.prependListener("request", (request, response) => {
    if (isStopping) response.setHeader("Connection", "close");
    // A page's stream never ends. What is only read can be asked for again.
    if (request.method === "GET") return;
    underWay += 1;
    response.on("close", ended);
  });

  async function stop(): Promise<void> {
    if (isStopping) process.exit(1);
    isStopping = true;
    setTimeout(() => process.exit(1), STOP_MS);
    server.close();
    for (const until = Date.now() + DRAIN_MS; underWay > 0 && Date.now() < until; ) await sleep(CHECK_MS);
    server.closeAllConnections();
    await follower.save();
    // A log that rests leaves a snapshot, which only spares work, so time may cut this short.
    const logs = [...follower.files.values()].filter(({ name, active }) => active && isLog(name));
    await Promise.race([inSlices(logs, (log) => log.rest().catch((error) => follower.failed(error))), sleep(REST_MS)]);
    process.exit(0);
  }
  for (const signal of ["SIGTERM", "SIGINT"]) process.on(signal, stop);

  // Work in the background is taken up again when the database is back.
  process.on("unhandledRejection", (error) => {
    if (!(error instanceof StoreUnavailable)) throw error;
    follower.failed(error);
  });
}
