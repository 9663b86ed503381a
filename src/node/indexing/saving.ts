import type { EntryChanges } from "../../session/digest-entries.ts";
import { lastingName } from "../../session/identity.ts";
import type { SessionSummary } from "../../session/session.ts";
import { isLog } from "../store/logs.ts";
import type { FileCheckpoint, StoredPart } from "../store/session-store.ts";
import type { StoredSnapshot } from "../store/snapshots.ts";
import type { DataStore, StoreWriter } from "../store/store.ts";
import { hashOf } from "./reading.ts";

/** The kind of the documents that keep a forgotten session from being stored again while its transcript exists. */
export const FORGOTTEN = "forgotten";

/** Names a stored session and quotes nothing. With no time, only its title tells it from the file's next run. */
export const tombstoneOf = (summary: SessionSummary): string =>
  hashOf([lastingName(summary), summary.startedAt ?? summary.title]);

/** A few milliseconds of writing. A long session takes many transactions, and hooks get in between. */
const ROWS_AT_ONCE = 400;
/** Saving a part costs about as much as this many entries. */
const ROWS_PER_PART = 10;

export interface FileUpdate {
  name: string;
  checkpoint: FileCheckpoint;
  /** The ids of all its sessions, and those that have changed. */
  sessions: string[];
  changed: { stored: StoredPart; entries: EntryChanges }[];
  /** The file was read again from its start, so the snapshot of an earlier reading may not fit these entries. */
  startsOver: boolean;
  snapshot: StoredSnapshot | undefined;
}

/** Another process has saved a later reading, or the log has been removed meanwhile. */
async function isOutdated(writer: StoreWriter, { name, checkpoint }: FileUpdate): Promise<boolean> {
  const saved = await writer.checkpoint(name);
  if (isLog(name)) {
    // Nodes' clocks differ, but a log only grows.
    const isBehind = saved?.inode === checkpoint.inode && saved.size > checkpoint.size;
    return isBehind || (await writer.log(name))?.id !== checkpoint.inode;
  }
  const readAt = saved?.readAt ?? 0;
  // A time in the future means that the clock was set back.
  return readAt > checkpoint.readAt && readAt <= Date.now();
}

/** Where the saving of an update stands: at an entry of a part, whose id is known once it is begun. */
interface Progress {
  part: number;
  entry: number;
  id: number | undefined;
}

async function saveSome(writer: StoreWriter, update: FileUpdate, from: Progress): Promise<Progress | undefined> {
  const { name, checkpoint, sessions, changed, startsOver, snapshot } = update;
  if (await isOutdated(writer, update)) return undefined;
  let { part, entry, id } = from;
  if (startsOver && part === 0 && entry === 0) await writer.saveSnapshot(name, undefined);
  for (let room = ROWS_AT_ONCE; part < changed.length; ) {
    if (room <= 0) return { part, entry, id };
    const { stored, entries } = changed[part]!;
    const forgotten = await writer.get(FORGOTTEN, tombstoneOf(stored.part.summary));
    if (!forgotten) {
      id ??= await writer.savePart(name, stored, entries.count);
      const slice = entries.changed.slice(entry, entry + room);
      await writer.saveEntries(id, slice);
      room -= slice.length + ROWS_PER_PART;
      entry += slice.length;
    }
    if (forgotten || entry === entries.changed.length) [part, entry, id] = [part + 1, 0, undefined];
  }
  await writer.saveCheckpoint(name, checkpoint, sessions);
  if (isLog(name) && !snapshot) return undefined;
  const ids = await writer.partIds(name);
  // A file's checkpoint says whether it has gone, and tells it after it has moved.
  if (!isLog(name)) await writer.rejoin([...ids.values()]);
  // A snapshot must not keep a session that was removed.
  if (snapshot && ids.size === sessions.length) await writer.saveSnapshot(name, snapshot);
  return undefined;
}

/**
 * Saves a reading, and gives the ids of the file's parts by session. A forgotten session has none. The checkpoint goes
 * last, so a file whose saving was cut short is read again.
 */
export async function saveUpdate(store: DataStore, update: FileUpdate): Promise<Map<string, number>> {
  let progress: Progress | undefined = { part: 0, entry: 0, id: undefined };
  while (progress) {
    const from: Progress = progress;
    progress = await store.write((writer) => saveSome(writer, update, from), "derived");
  }
  return store.partIds(update.name);
}

/** Makes a file's checkpoint ask for a new reading, whichever process comes to it. */
export function saveOutdated(store: DataStore, name: string): Promise<void> {
  return store.write(async (writer) => {
    const [checkpoint, ids] = [await writer.checkpoint(name), await writer.partIds(name)];
    if (checkpoint) await writer.saveCheckpoint(name, { ...checkpoint, product: "" }, [...ids.keys()]);
  }, "derived");
}

/** Marks a file as gone, or removes it if it held no session. Says whether it was kept. */
export function saveGone(store: DataStore, name: string): Promise<boolean> {
  return store.write(async (writer) => {
    const [checkpoint, ids] = [await writer.checkpoint(name), await writer.partIds(name)];
    if (!checkpoint || ids.size === 0) return writer.removeFile(name).then(() => false);
    await writer.saveCheckpoint(name, { ...checkpoint, gone: true }, [...ids.keys()]);
    await writer.saveSnapshot(name, undefined);
    await writer.rejoin([...ids.values()]);
    return true;
  }, "derived");
}
