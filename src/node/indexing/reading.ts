import { createHash } from "node:crypto";
import { setImmediate as breathe } from "node:timers/promises";
import { crc32 } from "node:zlib";
import type { Masker } from "../../masking/masker.ts";
import type { Settings } from "../../monitor/settings.ts";
import { Analysis } from "../../session/analysis.ts";
import { maskedPart } from "../../session/digest.ts";
import { type EntryChanges, EntryCollector } from "../../session/digest-entries.ts";
import type { Judging } from "../../session/opinion-desk.ts";
import type { SessionPart } from "../../session/part.ts";
import type { Recorder, RecorderOptions } from "../../session/recorder.ts";
import { InputError, messageOf } from "../../trace/input-error.ts";
import { baseName, type KeptOpinion } from "../../trace/source.ts";
import { folderBeside } from "../input/folder-beside.ts";
import { errorCode } from "../store/files.ts";
import { keptOpinions } from "../store/opinions.ts";
import type { FileCheckpoint } from "../store/session-store.ts";
import { StoreUnavailable } from "../store/unavailable.ts";
import type { Opened } from "./media.ts";
import { repositoryOf } from "./repository.ts";
import { resumeFrom, takeSnapshot } from "./snapshot.ts";

/** The build names this module by a hash of all that it imports, so any change to the analysis changes this. */
export const PRODUCT = baseName(import.meta.url);

export const hashOf = (value: unknown): string =>
  createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 32);

/** A few milliseconds of analysis. Between slices of a large file, the server answers requests. */
const SLICE_BYTES = 128 * 1024;

const ENTRIES_AT_ONCE = 300;
/** A log's first line is a short header. */
const HEAD_BYTES = 16 * 1024;
const NEWLINE = 10;

/** Whose file it is, and what it copied from another. */
export type Kinship = Pick<FileCheckpoint, "head" | "inherited">;

export interface ReadingOptions extends Pick<Kinship, "inherited"> {
  settings: Settings;
  masker: Masker;
  judging?: Judging | undefined;
  /** The opinions so far, if they are kept here and not in the data folder. */
  opinions?: KeptOpinion[] | undefined;
  /** The thread has other work, so the reading pauses often. */
  polite: boolean;
}

/** A session's part and entries as they may be stored. */
export interface MaskedReading {
  part: SessionPart;
  entries: EntryChanges;
}

/** A Claude Code session's file and those of its sub-agents have the same stem. */
export const stemOf = (name: string): string => name.replace(/\/subagents\/.*$|\.jsonl$/, "");

/** One file or log being analysed, from its start to as far as it has grown. Its steps are not kept. */
export class FileReading {
  readonly analysis: Analysis;
  /** Why it could not be read to its end. */
  problem: string | undefined;
  readonly opinions: KeptOpinion[] | undefined;
  /** How much of it the latest snapshot covers. */
  snapshotAt = 0;
  readonly #options: RecorderOptions;
  #opened: Opened | undefined;
  #isReading = false;
  /** A checksum of the bytes that were read. */
  #sum = { bytes: 0, value: 0 };

  constructor(name: string, { settings, masker, inherited, polite, judging, opinions }: ReadingOptions) {
    const read = async (offset: number, length: number): Promise<Uint8Array> => {
      const opened = this.#opened!;
      if (!polite) return opened.read(offset, length);
      if (offset > 0 && offset + SLICE_BYTES < opened.stamp.size) await breathe();
      const bytes = await opened.read(offset, Math.min(length, SLICE_BYTES));
      if (offset === this.#sum.bytes && bytes.length > 0) {
        this.#sum = { bytes: offset + bytes.length, value: crc32(bytes, this.#sum.value) };
      }
      return bytes;
    };
    const digest = (): EntryCollector => new EntryCollector(masker);
    const kept = opinions ? (id: string) => opinions.filter(({ session }) => session === id) : keptOpinions;
    if (judging && opinions) judging = { ...judging, keep: (opinion) => opinions.push(opinion) > 0 };
    this.opinions = opinions;
    this.#options = { settings, keep: "order", judging, digest };
    this.analysis = new Analysis({ name, read, inherited, cwd: folderBeside(name), opinions: kept }, this.#options);
  }

  /** Starts a new reading of a log from a snapshot of its first `size` bytes. */
  async resume(opened: Opened, size: number, snapshot: Uint8Array): Promise<void> {
    const head = await opened.read(0, Math.min(size, HEAD_BYTES));
    const line = head.subarray(0, head.indexOf(NEWLINE) + 1);
    await this.catchUp({ ...opened, read: async (offset) => line.subarray(offset) });
    resumeFrom(snapshot, size, this.analysis, this.#options);
    this.snapshotAt = size;
  }

  /** The analysis of a log's first `size` bytes, if that is where it stands and it can be resumed. */
  snapshot(size: number): Uint8Array | undefined {
    if (this.#isReading || this.problem || this.analysis.file.bytesRead !== size) return undefined;
    this.snapshotAt = size;
    return takeSnapshot(this.analysis, this.#options);
  }

  /** One bad file never stops the others, so a fault becomes `problem`. */
  async catchUp(opened: Opened): Promise<void> {
    if (this.problem) return;
    this.#opened = opened;
    this.#isReading = true;
    try {
      await this.analysis.catchUp();
    } catch (error) {
      // The reading goes on from the same byte when the database is back.
      if (error instanceof StoreUnavailable) throw error;
      this.problem = messageOf(error);
      const isBug = !(error instanceof InputError) && !errorCode(error);
      if (isBug) console.error(`driftwatch: ${this.analysis.file.source.name}:`, error);
    } finally {
      this.#isReading = false;
    }
  }

  /** Masks what has been gathered, with pauses, so that saving a long reading holds up no request. */
  async prepare(): Promise<void> {
    for (const { entries } of this.analysis.sessions.values())
      while (entries!.prepare(ENTRIES_AT_ONCE)) await breathe();
  }

  /** Whether the file still begins with the bytes that a polite reading read. */
  async isIntact(opened: Opened): Promise<boolean> {
    const { bytes, value } = this.#sum;
    let sum = 0;
    for (let offset = 0; offset < bytes; offset += 8 * SLICE_BYTES) {
      const piece = await opened.read(offset, Math.min(8 * SLICE_BYTES, bytes - offset));
      if (piece.length === 0) return false;
      sum = crc32(piece, sum);
      await breathe();
    }
    return sum === value;
  }
}

export function partOf(recorder: Recorder): SessionPart {
  const part = recorder.part();
  part.summary.repository = repositoryOf(part.summary.cwd);
  return part;
}

/** Takes what is new in a session. The entries go first, since the masker learns from them. */
export function maskedReading({ entries }: Recorder, part: SessionPart): MaskedReading {
  return { entries: entries!.changes(), part: maskedPart(part, entries!.masker) };
}
