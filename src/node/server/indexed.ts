import { setTimeout as sleep } from "node:timers/promises";
import type { SessionIndex } from "../indexing/session-index.ts";
import { stretched } from "./pace.ts";

const LOOK_MS = 100;
/** Keeping up takes a fifth of the time at most. */
const PAUSE_PER_COST = 4;
const LONGEST_PAUSE_MS = 2000;
/** Finished sessions are taken off the wall this often. Each stays for one tick at least, so that its alert is seen. */
const TICK_MS = 5000;

/** Keeps the index up to date with what this process and others save, for as long as the server runs. */
export async function keepIndexed(index: SessionIndex): Promise<void> {
  const { follower } = index;
  let [isBehind, tickedAt, wasRead] = [true, Date.now(), false];
  const fallBehind = (): void => {
    isBehind = true;
  };
  follower.store.watch(fallBehind);
  follower.on("progress", fallBehind).on("change", (file) => file.active || fallBehind());
  for (let pause = 0; ; await sleep(pause, undefined, { ref: false })) {
    const start = Date.now();
    if (start - tickedAt > TICK_MS) {
      // None leaves while files are unread: a session may have finished, and need an alert, before its file is read.
      const isRead = index.progress.unread === 0;
      if (isRead && wasRead) index.liveSince = tickedAt;
      [isBehind, tickedAt, wasRead] = [true, start, isRead];
    }
    try {
      if (isBehind || (await follower.store.unjoined())) {
        isBehind = false;
        await index.sync();
      }
    } catch (error) {
      fallBehind();
      follower.failed(error);
    }
    pause = Math.min(stretched(LOOK_MS) + PAUSE_PER_COST * (Date.now() - start), LONGEST_PAUSE_MS);
  }
}
