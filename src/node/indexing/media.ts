/** Files and the store's logs, opened alike. */

import { createHash } from "node:crypto";
import { closeSync, constants, fstatSync, openSync, readSync, realpathSync, type Stats } from "node:fs";
import { sight } from "../../live/growth.ts";
import { Recent } from "../../trace/recent.ts";
import { databaseSession, isInDatabase } from "../input/opencode-database.ts";
import { errorCode } from "../store/files.ts";
import type { FileCheckpoint } from "../store/session-store.ts";
import type { ClaimedLog, LogState, StoreReader } from "../store/store.ts";
import { withSlashes } from "./folders.ts";

/** What shows that a file has changed, without reading it. */
export type Stamp = Pick<FileCheckpoint, "size" | "modified" | "touched" | "inode">;

/** A file or log as it was when opened. */
export interface Opened {
  stamp: Stamp;
  read(offset: number, length: number): Promise<Uint8Array<ArrayBuffer>>;
  /** A hash of the ends of the first `size` bytes. */
  ends(size: number): Promise<string>;
  close(): void;
}

const NOTHING = new Uint8Array(0);
const GONE = ["ENOENT", "ENOTDIR", "ELOOP"];
// Without O_NONBLOCK, opening a named pipe would wait for a writer.
const OPEN_FLAGS = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;

export function stampOfFile({ size, mtimeMs, ctimeMs, ino }: Stats): Stamp {
  return { size, modified: mtimeMs, touched: ctimeMs, inode: ino };
}

export function stampOfLog({ id, size, modified }: LogState): Stamp {
  return { size, modified, touched: modified, inode: id };
}

export function isUnchanged(now: Stamp, before: Stamp | undefined): boolean {
  const { size, modified, touched, inode } = before ?? {};
  return now.size === size && now.modified === modified && now.touched === touched && now.inode === inode;
}

/** Opens a file if it is a plain one that no link leads to: a link could lead out of the followed folders. */
export function openFile(path: string, knownInode?: number): Opened | undefined {
  if (isInDatabase(path)) return openInDatabase(path);
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, OPEN_FLAGS);
    const stats = fstatSync(descriptor);
    if (stats.isFile() && (stats.ino === knownInode || withSlashes(realpathSync(path)) === path)) {
      const opened = openedFile(descriptor, stampOfFile(stats));
      descriptor = undefined;
      return opened;
    }
  } catch (error) {
    if (!GONE.includes(errorCode(error) ?? "")) throw error;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
  return undefined;
}

/** A session is opened once for each piece that is read of it. */
const rendered = new Recent<{ stamp: Stamp; bytes: Uint8Array<ArrayBuffer> }>(2);

function openInDatabase(name: string): Opened | undefined {
  const session = databaseSession(name);
  if (!session) return undefined;
  const now = session.stamp();
  let known = rendered.get(name);
  if (!known || !isUnchanged(now, known.stamp)) {
    const bytes = session.bytes();
    known = { stamp: { ...now, size: bytes.length }, bytes };
    rendered.set(name, known);
  }
  const { stamp, bytes } = known;
  const read: Opened["read"] = async (offset, length) => bytes.subarray(offset, offset + length);
  // A row can change anywhere, so all the bytes are hashed.
  const ends = async (size: number): Promise<string> =>
    createHash("sha1").update(bytes.subarray(0, size)).digest("base64");
  return { stamp, read, ends, close() {} };
}

function openedFile(descriptor: number, stamp: Stamp): Opened {
  let closed = false;
  const read: Opened["read"] = async (offset, wanted) => {
    const length = Math.min(wanted, stamp.size - offset);
    if (length <= 0 || closed) return NOTHING;
    const bytes = Buffer.allocUnsafe(length);
    return bytes.subarray(0, readSync(descriptor, bytes, 0, length, offset));
  };
  return {
    stamp,
    read,
    async ends(size) {
      const { ends } = await sight({ name: "", read }, size, 0);
      return createHash("sha1").update(ends).digest("base64");
    },
    close() {
      closed = true;
      closeSync(descriptor);
    },
  };
}

/** Opens a log at the greatest size among `known`, if it has any, and reads from their tails where it can. */
export async function openLog(store: StoreReader, name: string, known: ClaimedLog[] = []): Promise<Opened | undefined> {
  const log = known.toSorted((a, b) => a.id - b.id || a.size - b.size).at(-1) ?? (await store.log(name));
  if (!log) return undefined;
  const tails = new Map<number, Uint8Array>();
  for (const { id, size, tail } of known) if (tail?.length && id === log.id) tails.set(size - tail.length, tail);
  return {
    stamp: stampOfLog(log),
    async read(offset, length) {
      if (offset >= log.size) return NOTHING;
      const tail = tails.get(offset)?.subarray(0, length) as Uint8Array<ArrayBuffer> | undefined;
      return tail ?? store.readLog(log.id, offset, Math.min(length, log.size - offset));
    },
    // A log only grows.
    ends: async () => "",
    close() {},
  };
}
