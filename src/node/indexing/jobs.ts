/** The work on files at rest. It needs no store, so any thread can do it. */

import { setImmediate as breathe } from "node:timers/promises";
import { Masker } from "../../masking/masker.ts";
import type { Settings } from "../../monitor/settings.ts";
import { findCopies, type HeadedFile } from "../../session/copies.ts";
import { type Head, headOf } from "../../session/head.ts";
import { messageOf, UnreadableError } from "../../trace/input-error.ts";
import type { Inherited, Source } from "../../trace/source.ts";
import type { FileCheckpoint } from "../store/session-store.ts";
import { openFile } from "./media.ts";
import {
  FileReading,
  hashOf,
  type Kinship,
  type MaskedReading,
  maskedReading,
  PRODUCT,
  partOf,
  stemOf,
} from "./reading.ts";

export type NamedKinship = Kinship & { name: string };

/** A file that was read whole. With no checkpoint, it has gone or could not be opened. */
export interface WholeReading {
  checkpoint?: FileCheckpoint;
  sessions: MaskedReading[];
  problem?: string;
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

  async function readOne({ name, head, inherited }: NamedKinship, masker: Masker): Promise<() => WholeReading> {
    const readAt = Date.now();
    const opened = openFile(name);
    if (!opened) return () => ({ sessions: [] });
    try {
      const reading = new FileReading(name, { settings, masker, inherited, polite });
      const ends = await opened.ends(opened.stamp.size);
      await reading.catchUp(opened);
      const checkpoint = { ...opened.stamp, ...judgedBy, ends, readAt, head, inherited, problem: reading.problem };
      const recorders = [...reading.analysis.sessions.values()];
      return () => ({ checkpoint, sessions: recorders.map((recorder) => maskedReading(recorder, partOf(recorder))) });
    } finally {
      opened.close();
    }
  }

  return {
    async heads(names: string[]): Promise<Head[]> {
      const heads: Head[] = [];
      for (const name of names) heads.push(await headOf(sourceOf(name, HEAD_BYTES)));
      return heads;
    },

    /** What the `changed` files and their relatives inherited. */
    async copies({ files, changed }: { files: NamedKinship[]; changed: Set<string> }): Promise<[string, Inherited][]> {
      const headed = files.map(({ name, head }): HeadedFile => ({ source: sourceOf(name, SLICE_BYTES), head: head! }));
      return [...(await findCopies(headed, changed))];
    },

    /** Files of one session are masked once all are read, since one may show a secret that another uses. */
    async read(files: NamedKinship[]): Promise<WholeReading[]> {
      const maskers = new Map(files.map(({ name }) => [stemOf(name), new Masker()]));
      const results: (() => WholeReading)[] = [];
      for (const file of files) {
        const failed = (error: unknown) => (): WholeReading => ({ sessions: [], problem: messageOf(error) });
        results.push(await readOne(file, maskers.get(stemOf(file.name))!).catch(failed));
      }
      return results.map((result) => result());
    },
  };
}

export type Jobs = ReturnType<typeof jobsUnder>;
