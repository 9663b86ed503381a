/** When a snapshot is taken, and when it is used. */

import { cutOf } from "../../trace/source.ts";
import { isLog } from "../store/logs.ts";
import type { FileCheckpoint } from "../store/session-store.ts";
import type { StoredSnapshot } from "../store/snapshots.ts";
import type { StoreReader } from "../store/store.ts";
import { StoreUnavailable } from "../store/unavailable.ts";
import type { Opened, Stamp } from "./media.ts";
import { FileReading, PRODUCT, type ReadingOptions } from "./reading.ts";

/** A snapshot costs about as much as reading this much of a pushed session. */
const LEAST_LOG_BYTES = 32 * 1024;
/** A smaller file is read again in a few hundredths of a second, and its snapshot would be a large share of the store. */
const LEAST_FILE_BYTES = 2_000_000;
/** Against a crash, an active session gets one whenever it has gained this much and a quarter of its size. */
const ACTIVE_GAIN_BYTES = 256 * 1024;
/** A session that has been quiet for longer is unlikely to go on. */
const MAY_GO_ON_MS = 7 * 24 * 3_600_000;

/** All that decides an analysis, besides the bytes. */
type Maker = Pick<FileCheckpoint, "product" | "settings" | "inode" | "inherited">;

/** Another version of V8 may not read what this one wrote. */
const makerOf = ({ product, settings, inode, inherited }: Maker): string =>
  [product, settings, process.versions.v8, inode, cutOf(inherited)].join(" ");

const leastBytesOf = (name: string): number => (isLog(name) ? LEAST_LOG_BYTES : LEAST_FILE_BYTES);

export const isWorthSnapshot = (name: string, { size, modified }: Stamp): boolean =>
  size >= leastBytesOf(name) && Date.now() - modified < MAY_GO_ON_MS;

/**
 * Takes a snapshot if one is due, straight after the entries were taken for saving. It must not be stored before they
 * are: a reading that goes on from it will not save them again.
 */
export async function snapshotIfDue(
  reading: FileReading,
  checkpoint: FileCheckpoint,
  isLast: boolean,
): Promise<StoredSnapshot | undefined> {
  const { size, modified, product } = checkpoint;
  const { name } = reading.analysis.file.source;
  const least = Math.max(leastBytesOf(name), isLast ? 0 : Math.max(ACTIVE_GAIN_BYTES, size / 4));
  if (size - reading.snapshotAt < least || !isWorthSnapshot(name, checkpoint) || product !== PRODUCT) return undefined;
  try {
    const bytes = await reading.snapshot(size);
    return bytes && { size, maker: makerOf(checkpoint), expires: modified + MAY_GO_ON_MS, bytes };
  } catch (error) {
    // The digest must be saved even so.
    console.error(`driftwatch: ${name}: no snapshot could be taken:`, error);
    return undefined;
  }
}

/** The snapshot from which a reading by `maker` could go on. `saved` is the store's checkpoint. */
export async function snapshotFor(
  store: StoreReader,
  name: string,
  saved: FileCheckpoint | undefined,
  maker: Omit<Maker, "product">,
): Promise<StoredSnapshot | undefined> {
  // A checkpoint without a product asks for a reading from the start, to mask what came before a secret.
  if (saved?.product !== PRODUCT || saved.size < leastBytesOf(name)) return undefined;
  const snapshot = await store.snapshot(name);
  return snapshot?.maker === makerOf({ ...maker, product: PRODUCT }) ? snapshot : undefined;
}

/** A new reading, which begins at the snapshot if it can. */
export async function beginReading(
  name: string,
  opened: Opened,
  options: ReadingOptions,
  snapshot: StoredSnapshot | undefined,
): Promise<FileReading> {
  const reading = new FileReading(name, options);
  if (!snapshot || snapshot.size > opened.stamp.size || options.judging) return reading;
  try {
    await reading.resume(opened, snapshot);
    const { file, sessions } = reading.analysis;
    // Opinions may have been taken since, by a server that had a judge.
    if ([...sessions.keys()].every((id) => file.source.opinions!(id).length === 0)) return reading;
  } catch (error) {
    // Otherwise the file was rewritten or the snapshot is damaged, and a reading from the start mends both.
    if (error instanceof StoreUnavailable) throw error;
  }
  return new FileReading(name, options);
}
