/**
 * Which parts make a session depends on which files are looked at: a backup is a copy beside its original, and a session
 * by itself. So each set of folders that a server or a command was given is a scope, with rows of its own.
 */

import { HOUR_MS } from "../../session/usage.ts";
import { JOINING } from "../store/catalogue-store.ts";
import { isLog } from "../store/logs.ts";
import type { DataStore, StoreReader } from "../store/store.ts";
import { isUnder } from "./folders.ts";
import type { FollowOptions } from "./follower.ts";
import { hashOf } from "./reading.ts";

/** The kind of the documents that describe the scopes. */
const SCOPE = "scope";
/** Sessions that are made of logs alone are the same for everyone who looks at logs, and have their rows here. */
export const SHARED = 0;
/** This many scopes are kept however long they go unused, and others for an hour, up to the second number. */
const [ALWAYS_KEPT, MOST_KEPT] = [4, 200];

interface StoredScope {
  id: number;
  roots: { path: string; files: [source: string, flags: string] }[];
  logs: boolean;
  elsewhere: boolean;
  usedAt: number;
}

export interface FolderScope {
  id: number;
  covers(file: string): boolean;
}

function scopeOf({ id, roots, logs, elsewhere }: StoredScope): FolderScope {
  const patterns = roots.map(({ path, files }) => ({ path, files: new RegExp(...files) }));
  return { id, covers: (file) => (isLog(file) ? logs : elsewhere || patterns.some((root) => isUnder(file, root))) };
}

export async function scopesIn(store: StoreReader): Promise<FolderScope[]> {
  return Array.from((await store.list<StoredScope>(SCOPE)).values(), scopeOf);
}

/** The scope of some folders. One that is new has its parts queued to be joined. */
export async function enterScope(
  store: DataStore,
  { roots, logs, elsewhere = false }: FollowOptions,
): Promise<FolderScope> {
  const patterns = roots.map(({ path, files }): StoredScope["roots"][0] => ({
    path,
    files: [files.source, files.flags],
  }));
  const own = { roots: elsewhere ? [] : patterns, logs, elsewhere };
  // Rows are summed by local days.
  const key = hashOf([own, [0, 6].map((month) => new Date(2026, month).getTimezoneOffset())]);
  const usedAt = Date.now();
  const known = await store.get<StoredScope>(SCOPE, key);
  if (known && usedAt - known.usedAt < HOUR_MS / 2) return scopeOf(known);
  const entering = store.write(
    async (writer) => {
      const scopes = await writer.list<StoredScope>(SCOPE);
      const taken = new Set(Array.from(scopes.values(), ({ id }) => id));
      let free = SHARED + 1;
      while (taken.has(free)) free += 1;
      const stored = { ...own, id: scopes.get(key)?.id ?? free, usedAt };
      const scope = scopeOf(stored);
      await writer.put(SCOPE, key, stored);
      if (scopes.has(key)) return scope;
      const byUse = [...scopes].sort(([, a], [, b]) => b.usedAt - a.usedAt);
      for (const [rank, [name, other]] of byUse.entries()) {
        if (rank < (usedAt - other.usedAt > HOUR_MS ? ALWAYS_KEPT : MOST_KEPT)) continue;
        await writer.removeScope(other.id);
        await writer.put(SCOPE, name, undefined);
      }
      // A log may belong to a transcript outside the scope, and is then a session by itself here.
      await writer.rejoin(
        [...(await writer.partsOfFiles())].flatMap(([id, file]) => (logs || scope.covers(file) ? id : [])),
      );
      return scope;
    },
    "quick",
    JOINING,
  );
  // A store that cannot be written can still be read.
  return known ? entering.catch(() => scopeOf(known)) : entering;
}
