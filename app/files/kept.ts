import { clear, createStore, delMany, setMany, values } from "idb-keyval";
import type { NamedFile } from "./dropped.ts";

/** Opened files are kept in this browser up to this size in all, so that a reload does not lose them. */
export const KEPT_BYTES = 100e6;

type KeptFile = NamedFile & { keptAt: number };

const store = createStore("driftwatch-files-1", "files");

/** Oldest first. */
export async function keptFiles(): Promise<NamedFile[]> {
  return (await values<KeptFile>(store)).sort((a, b) => a.keptAt - b.keptAt);
}

export function sizeOf(files: readonly NamedFile[]): number {
  return files.reduce((total, { blob }) => total + blob.size, 0);
}

/** Keeps all of these files, in place of the oldest if need be, or none: part of a family would give other results. */
export async function keep(files: readonly NamedFile[]): Promise<void> {
  let room = KEPT_BYTES - sizeOf(files);
  if (room < 0) return;
  const earlier = await values<KeptFile>(store);
  const batches = [...new Set(earlier.map(({ keptAt }) => keptAt))].sort((a, b) => b - a);
  for (const batch of batches) {
    const together = earlier.filter(({ keptAt }) => keptAt === batch);
    room -= sizeOf(together);
    if (room < 0) await forget(together.map(({ name }) => name));
  }
  const keptAt = Date.now();
  await setMany(
    files.map(({ name, blob }) => [name, { name, blob, keptAt }]),
    store,
  );
}

export function forget(names: string[]): Promise<void> {
  return delMany(names, store);
}

export function forgetAll(): Promise<void> {
  return clear(store);
}
