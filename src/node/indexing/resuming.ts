/** When a log's snapshot is stored, and when it is used. It holds secrets, as the log does, and is removed with it. */

import { promisify } from "node:util";
import { deflate, inflateSync } from "node:zlib";
import type { Masker } from "../../masking/masker.ts";
import type { Settings } from "../../monitor/settings.ts";
import type { Judging } from "../../session/opinion-desk.ts";
import { holdsOwnLines, isLog } from "../store/logs.ts";
import { databaseUrl } from "../store/open.ts";
import type { FileCheckpoint } from "../store/session-store.ts";
import type { DataStore } from "../store/store.ts";
import { StoreUnavailable } from "../store/unavailable.ts";
import type { Opened } from "./media.ts";
import { FileReading, type Kinship, PRODUCT } from "./reading.ts";

/** What the readings of one follower share. */
export interface ReadingMeans {
  store: DataStore;
  settings: Settings;
  settingsHash: string;
  judging: Judging | undefined;
  maskerOf(name: string): Masker;
}

/** A snapshot costs about as much as reading this much of a real session. */
const LEAST_GAIN_BYTES = 32 * 1024;
/** Against a crash, a log that is active gets one whenever it has gained this much and a quarter of its size. */
const ACTIVE_GAIN_BYTES = 256 * 1024;
/** An older log that is read has only been judged again, and is unlikely to go on. */
const MAY_GO_ON_MS = 7 * 24 * 3_600_000;

/** Another version of V8 may not read what this one wrote. */
const makerOf = ({ product, settings }: Pick<FileCheckpoint, "product" | "settings">): string =>
  `${product} ${settings} ${process.versions.v8}`;

/**
 * Takes a snapshot if one is due, straight after the entries were taken for saving. The result stores it, which must
 * wait until they are saved: a reading that goes on from it will not save them again.
 */
export function snapshotIfDue(
  store: DataStore,
  reading: FileReading,
  checkpoint: FileCheckpoint,
  isLast: boolean,
): (() => Promise<void>) | undefined {
  const { size, modified, inode, product } = checkpoint;
  const { file, sessions } = reading.analysis;
  const least = isLast ? LEAST_GAIN_BYTES : Math.max(ACTIVE_GAIN_BYTES, size / 4);
  if (size - reading.snapshotAt < least || Date.now() - modified > MAY_GO_ON_MS) return undefined;
  // One of several sessions may be removed, and would come back without its entries.
  if (product !== PRODUCT || !holdsOwnLines(file.source.name) || sessions.size !== 1) return undefined;
  const packed = reading.snapshot(size);
  if (!packed) return undefined;
  return async () => {
    const bytes = await promisify(deflate)(packed, { level: 1 });
    await store.write((writer) => writer.saveSnapshot(inode, { size, maker: makerOf(checkpoint), bytes }), "derived");
  };
}

/** A new reading, which for a log begins at its snapshot if it can. `saved` is the store's checkpoint. */
export async function beginReading(
  name: string,
  opened: Opened,
  saved: FileCheckpoint | undefined,
  inherited: Kinship["inherited"],
  { store, settings, settingsHash, judging, maskerOf }: ReadingMeans,
): Promise<FileReading> {
  const { inode, size } = opened.stamp;
  const before = isLog(name) && saved?.inode === inode ? saved : undefined;
  const begin = (): FileReading => {
    const opinions = isLog(name) && databaseUrl() !== undefined ? [...(before?.opinions ?? [])] : undefined;
    return new FileReading(name, { settings, masker: maskerOf(name), inherited, judging, opinions, polite: true });
  };
  // A checkpoint without a product asks for a reading from the start, to mask what came before a secret.
  if (before?.product !== PRODUCT || before.size < LEAST_GAIN_BYTES || judging) return begin();
  const snapshot = await store.snapshot(inode);
  if (snapshot?.maker !== makerOf({ product: PRODUCT, settings: settingsHash }) || snapshot.size > size) return begin();
  const reading = begin();
  try {
    await reading.resume(opened, snapshot.size, inflateSync(snapshot.bytes));
  } catch (error) {
    if (error instanceof StoreUnavailable) throw error;
    // The log itself holds all that a damaged snapshot did.
    return begin();
  }
  const { file, sessions } = reading.analysis;
  // Opinions may have been taken since, by a server that had a judge.
  return [...sessions.keys()].some((id) => file.source.opinions!(id).length > 0) ? begin() : reading;
}
