import type { Server } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import type { Follower } from "../indexing/follower.ts";
import { inSlices } from "../indexing/log-owner.ts";
import { StoreUnavailable } from "../store/unavailable.ts";

/** Requests may take this long to end, and saving as long again. Docker waits ten seconds before it kills. */
const PATIENCE_MS = 4000;
const CHECK_MS = 20;

/** All this only spares work: whatever is not saved is read again. A file or log that rests leaves a snapshot. */
async function putAway(follower: Follower): Promise<void> {
  await follower.save();
  const files = [...follower.files.values()].filter(({ active }) => active);
  await inSlices(files, (file) => file.rest().catch((error) => follower.failed(error)));
}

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
    server.close();
    for (const until = Date.now() + PATIENCE_MS; underWay > 0 && Date.now() < until; ) await sleep(CHECK_MS);
    server.closeAllConnections();
    await Promise.race([putAway(follower), sleep(PATIENCE_MS)]);
    process.exit(0);
  }
  for (const signal of ["SIGTERM", "SIGINT"]) process.on(signal, stop);

  // Work in the background is taken up again when the database is back.
  process.on("unhandledRejection", (error) => {
    if (!(error instanceof StoreUnavailable)) throw error;
    follower.failed(error);
  });
}
