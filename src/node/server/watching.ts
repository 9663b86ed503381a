/** Keeps a follower up to date for as long as the server runs. */

import { existsSync } from "node:fs";
import { setImmediate as breathe, setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../trace/input-error.ts";
import { coalesced } from "../indexing/coalesced.ts";
import { isDatabase, type Root } from "../indexing/folders.ts";
import type { FollowedFile } from "../indexing/followed-file.ts";
import type { Follower } from "../indexing/follower.ts";
import { isUnchanged, stampOfFile } from "../indexing/media.ts";
import { PRODUCT } from "../indexing/reading.ts";
import { isLog } from "../store/logs.ts";
import { watchRoot } from "./folder-watch.ts";
import { stretched } from "./pace.ts";

/** A file that changed this recently is likely to change again. */
const RECENT_MS = 30 * 60_000;
/** This many files keep their Monitors however long they are quiet, so that going on with a session reads only its end. */
const ALWAYS_ACTIVE = 50;
/** Past this many, even recent files rest, if they are quick to read again. */
const MOST_ACTIVE = 500;
/** Even then, a file that was seen to grow stays active for this long, up to `MOST_UNDER_WAY` files. */
const UNDER_WAY_MS = 2 * 60_000;
const MOST_UNDER_WAY = 10_000;
const SWEEP_MS = 2000;
/** Saving hundreds of sessions in one go would hold up every push, so they are spread over the sweep, up to this far apart. */
const BETWEEN_SAVES_MS = 10;
/** A larger file that appears all at once was copied there, and is read in the background. */
const LARGEST_NEW_BYTES = 1_000_000;
/** Saving, checking and waking a file take time in proportion to it, so a large one waits longer between them. */
const SAVED_BYTES_PER_MS = 5000;
const CHECKED_BYTES_PER_MS = 5000;
const WOKEN_BYTES_PER_MS = 100;

/** Takes up a database's new and resumed sessions. The sweep then sees each further change, as of any recent file. */
function lookInto(database: string, follower: Follower): void {
  if (!existsSync(database)) return;
  for (const { name, updated } of follower.sessionsIn(database)) {
    const file = follower.files.get(name);
    const isKnown = file && !file.gone && updated <= (file.checkpoint?.touched ?? Infinity);
    const stamp = isKnown ? undefined : follower.stampOf(name);
    if (stamp && file?.active) void file.refresh();
    else if (stamp) follower.consider(name, stamp);
  }
}

function followRoot(root: Root, follower: Follower): void {
  let warned = false;
  watchRoot(root, {
    file(path, stats) {
      if (follower.databases.has(path) || isDatabase(path, root)) return lookInto(path, follower);
      const [file, stamp] = [follower.files.get(path), stats && stampOfFile(stats)];
      if (stamp ? !file?.gone && isUnchanged(stamp, file?.checkpoint) : !file || file.gone) return;
      const isBulk = !file?.active && (!file?.checkpoint || file.gone) && (stamp?.size ?? 0) > LARGEST_NEW_BYTES;
      if (isBulk) follower.consider(path, stamp!);
      else void follower.refresh(path);
    },
    left(folder) {
      for (const file of follower.files.values()) if (file.name.startsWith(`${folder}/`)) void file.refresh();
    },
    failed(error) {
      if (!warned) follower.emit("warning", `Changes under ${root.path} may be missed: ${messageOf(error)}`);
      warned = true;
    },
  });
}

/** Saves active files and lets them rest. Recent files are also looked at, for file systems that lose events. */
function sweeper(follower: Follower): () => Promise<void> {
  const last = new WeakMap<FollowedFile, { savedAt: number; checkedAt: number; checked: unknown }>();
  const tend = async (file: FollowedFile, rank: number): Promise<void> => {
    const [{ size, readAt, touched, product }, now] = [file.checkpoint!, Date.now()];
    const times = last.get(file) ?? { savedAt: 0, checkedAt: now, checked: undefined };
    last.set(file, times);
    const isUnderWay = rank < MOST_UNDER_WAY && [...file.sessions.values()].some(({ grew }) => grew);
    const least = rank < MOST_ACTIVE ? RECENT_MS : isUnderWay ? UNDER_WAY_MS : 0;
    const patience = Math.min(RECENT_MS, Math.max(least, size / WOKEN_BYTES_PER_MS));
    const stays = rank < ALWAYS_ACTIVE && product === PRODUCT && [...file.sessions.values()].some(({ id }) => id);
    const rests = file.gone || (!stays && now - readAt > patience);
    const isDue = rests || now - times.checkedAt > size / CHECKED_BYTES_PER_MS;
    if (isDue && times.checked !== touched && !isLog(file.name)) {
      Object.assign(times, { checkedAt: now, checked: touched });
      await file.verify();
    }
    if (rests) {
      await file.rest();
      if (!file.gone && (!isLog(file.name) || file.checkpoint!.product !== PRODUCT))
        follower.consider(file.name, file.checkpoint!);
    } else if (!file.isSaved && now - times.savedAt > size / SAVED_BYTES_PER_MS) {
      times.savedAt = now;
      await file.save();
    }
  };
  return async () => {
    for (const database of follower.databases.keys()) lookInto(database, follower);
    const files = [...follower.files.values()];
    const active = files.filter((file) => file.active).sort((a, b) => b.checkpoint!.readAt - a.checkpoint!.readAt);
    const recent = files.filter(({ name, gone, checkpoint }) => {
      return !gone && !isLog(name) && checkpoint && Date.now() - checkpoint.modified < RECENT_MS;
    });
    for (const file of recent.sort((a, b) => b.checkpoint!.modified - a.checkpoint!.modified).slice(0, MOST_ACTIVE)) {
      const stamp = follower.stampOf(file.name);
      if (stamp && isUnchanged(stamp, file.checkpoint)) continue;
      if (stamp && !file.active) follower.consider(file.name, stamp);
      else void file.refresh();
    }
    const gap = stretched(Math.min(BETWEEN_SAVES_MS, SWEEP_MS / active.filter(({ isSaved }) => !isSaved).length));
    let due = performance.now() - gap;
    for (const [rank, file] of active.entries()) {
      if (!file.isSaved) {
        due += gap;
        await (due > performance.now() ? sleep(due - performance.now(), undefined, { ref: false }) : breathe());
      }
      if (file.active) tend(file, rank).catch((error) => follower.failed(error));
    }
  };
}

/** Resolves once the roots have been searched. What was found is then being read. */
export async function keepWatching(follower: Follower): Promise<void> {
  setInterval(coalesced(sweeper(follower)), SWEEP_MS).unref();
  for (const root of follower.options.roots) followRoot(root, follower);
  await follower.scan();
}
