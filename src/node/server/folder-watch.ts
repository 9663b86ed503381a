/**
 * Watches each folder of a root, and no file. Libraries such as chokidar also watch every file, which for a long
 * history takes tens of megabytes and more watches than Linux grants.
 */

import { type FSWatcher, lstatSync, readdirSync, type Stats, watch } from "node:fs";
import { posix } from "node:path";
import type { Root } from "../indexing/folders.ts";
import { errorCode } from "../store/files.ts";

/** A root that does not exist cannot be watched, so it is looked for this often. */
const LOOK_MS = 250;

export interface FolderListener {
  /** A trace has changed or appeared or, with no `stats`, gone. */
  file(path: string, stats: Stats | undefined): void;
  /** A folder has gone or been replaced, with all that was in it. */
  left(folder: string): void;
  failed(error: unknown): void;
}

export function watchRoot({ path: top, files, skip }: Root, listener: FolderListener): void {
  const watched = new Map<string, { identity: string; watcher?: FSWatcher }>();
  /** The files that are there at the start are found by the follower's own search. */
  let started = false;

  const attempt = (work: () => void): void => {
    try {
      work();
    } catch (error) {
      if (errorCode(error) !== "ENOENT" && errorCode(error) !== "ENOTDIR") listener.failed(error);
    }
  };
  const open = (folder: string, onName: (name: string) => void): FSWatcher =>
    watch(folder, (_, name) => name && onName(name))
      .on("error", listener.failed)
      .unref();

  function leave(folder: string): void {
    for (const [path, { watcher }] of watched) {
      if (path !== folder && !path.startsWith(`${folder}/`)) continue;
      watcher?.close();
      watched.delete(path);
    }
    listener.left(folder);
  }

  function enter(folder: string, identity: string): void {
    watched.set(folder, { identity });
    attempt(() => watched.set(folder, { identity, watcher: open(folder, (name) => notice(`${folder}/${name}`)) }));
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      if (started || entry.isDirectory()) notice(`${folder}/${entry.name}`);
    }
  }

  function notice(path: string): void {
    attempt(() => {
      const [stats, below] = [lstatSync(path, { throwIfNoEntry: false }), path.slice(top.length)];
      const identity = stats?.isDirectory() ? `${stats.ino} ${stats.birthtimeMs}` : undefined;
      if (watched.has(path) && watched.get(path)!.identity !== identity) leave(path);
      if (identity === undefined) {
        if (started && (below === "" || files.test(below))) listener.file(path, stats?.isFile() ? stats : undefined);
      } else if (!watched.has(path) && (below === "" || !skip.test(below))) enter(path, identity);
    });
  }

  notice(top);
  // A root may be one file, whose changes its folder tells.
  if (!watched.has(top)) attempt(() => open(posix.dirname(top), (name) => name === posix.basename(top) && notice(top)));
  started = true;
  setInterval(() => notice(top), LOOK_MS).unref();
}
