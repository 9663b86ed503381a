/** The work on files at rest. It needs no store, so any thread can do it. */

import { setImmediate as breathe } from "node:timers/promises";
import { Masker } from "../../masking/masker.ts";
import type { Settings } from "../../monitor/settings.ts";
import { findCopies, type HeadedFile } from "../../session/copies.ts";
import { type Head, headOf } from "../../session/head.ts";
import { messageOf, UnreadableError } from "../../trace/input-error.ts";
import type { Source } from "../../trace/source.ts";
import type { FileCheckpoint } from "../store/session-store.ts";
import type { StoredSnapshot } from "../store/snapshots.ts";
import { type Opened, openFile } from "./media.ts";
import { hashOf, type Kinship, type MaskedReading, maskedReading, PRODUCT, partOf, stemOf } from "./reading.ts";
import { beginReading, snapshotIfDue } from "./resuming.ts";

export type NamedKinship = Kinship & { name: string };

export interface FileToRead extends NamedKinship {
  snapshot: StoredSnapshot | undefined;
  /** It is to get a snapshot, if it has none yet. */
  mayGoOn: boolean;
}

/** A file that was read to its end. With no checkpoint, it has gone or could not be opened. */
export interface WholeReading {
  checkpoint?: FileCheckpoint;
  sessions: MaskedReading[];
  problem?: string;
  /** It went on from the snapshot that it was given. */
  isResumed?: boolean;
  /** Its bytes are in Base64, since a thread answers in JSON. */
  snapshot?: (Omit<StoredSnapshot, "bytes"> & { bytes: string }) | undefined;
}

/** What a head is found in, nearly always. More would be read in vain. */
const HEAD_BYTES = 16 * 1024;
const SLICE_BYTES = 256 * 1024;

function sourceOf(name: string, slice: number): Source {
  return {
    name,
    async read(offset, length) {
      if (offset >= SLICE_BYTES) await breathe();
      try {
        const opened = openFile(name);
        return (await opened?.read(offset, Math.min(length, slice)).finally(opened.close)) ?? new Uint8Array(0);
      } catch (error) {
        throw new UnreadableError(messageOf(error));
      }
    },
  };
}

export function jobsUnder(settings: Settings, polite: boolean) {
  const judgedBy = { product: PRODUCT, settings: hashOf(settings) };

  /** Reads a file, and gives what masks the reading. */
  async function readOne(file: FileToRead, masker: Masker): Promise<() => Promise<WholeReading>> {
    const { name, head, inherited } = file;
    const readAt = Date.now();
    let opened: Opened | undefined;
    try {
      opened = openFile(name);
      if (!opened) return async () => ({ sessions: [] });
      const options = { settings, masker, inherited, polite, hashed: file.mayGoOn };
      const reading = await beginReading(name, opened, options, file.snapshot);
      const [isResumed, ends] = [reading.snapshotAt > 0, await opened.ends(opened.stamp.size)];
      await reading.catchUp(opened);
      const checkpoint = { ...opened.stamp, ...judgedBy, ends, readAt, head, inherited, problem: reading.problem };
      return async () => {
        const sessions = Array.from(reading.analysis.sessions.values(), (one) => maskedReading(one, partOf(one)));
        if (reading.isStale) return (await readOne({ ...file, snapshot: undefined }, masker))();
        const taken = await snapshotIfDue(reading, checkpoint, true);
        const snapshot = taken && { ...taken, bytes: Buffer.from(taken.bytes).toString("base64") };
        return { checkpoint, sessions, isResumed, snapshot };
      };
    } catch (error) {
      return async () => ({ sessions: [], problem: messageOf(error) });
    } finally {
      opened?.close();
    }
  }

  return {
    async heads(names: string[]): Promise<Head[]> {
      const heads: Head[] = [];
      for (const name of names) heads.push(await headOf(sourceOf(name, HEAD_BYTES)));
      return heads;
    },

    /** What the `changed` files and their relatives inherited. */
    async copies({ files, changed }: { files: NamedKinship[]; changed: Set<string> }): Promise<NamedKinship[]> {
      const headed = files.map(({ name, head, inherited }): HeadedFile => {
        return { source: { ...sourceOf(name, SLICE_BYTES), inherited }, head: head! };
      });
      return Array.from(await findCopies(headed, changed), ([name, inherited]) => ({ name, inherited }));
    },

    /** Files of one session are masked once all are read, since one may show a secret that another uses. */
    async read(files: FileToRead[]): Promise<WholeReading[]> {
      const maskers = new Map(files.map(({ name }) => [stemOf(name), new Masker()]));
      const results: (() => Promise<WholeReading>)[] = [];
      for (const file of files) results.push(await readOne(file, maskers.get(stemOf(file.name))!));
      return Promise.all(results.map((result) => result()));
    },
  };
}

export type Jobs = ReturnType<typeof jobsUnder>;
