import { createHash, type Hash } from "node:crypto";
import { setImmediate as breathe } from "node:timers/promises";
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
import { isLog } from "../store/logs.ts";
import { keptOpinions } from "../store/opinions.ts";
import type { FileCheckpoint } from "../store/session-store.ts";
import type { StoredSnapshot } from "../store/snapshots.ts";
import { StoreUnavailable } from "../store/unavailable.ts";
import type { Opened } from "./media.ts";
import { repositoryOf } from "./repository.ts";
import { seal, unseal } from "./sealing.ts";
import { resumeFrom, takeSnapshot } from "./snapshot.ts";

/** The build names this module by a hash of all that it imports, so any change to the analysis changes this. */
export const PRODUCT = baseName(import.meta.url);

export const hashOf = (value: unknown): string =>
  createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 32);

/** A few milliseconds of analysis. Between slices of a large file, the server answers requests. */
const SLICE_BYTES = 128 * 1024;

const ENTRIES_AT_ONCE = 300;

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
  /** The bytes are hashed as they are read, which `isIntact` and the snapshot of a file need. */
  hashed: boolean;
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
  /** Of the bytes that were read. It is never stored, since it is the key of a file's snapshot. */
  #hash: Hash | undefined;
  #hashedBytes = 0;

  constructor(name: string, { settings, masker, inherited, polite, hashed, judging, opinions }: ReadingOptions) {
    const read = async (offset: number, length: number): Promise<Uint8Array> => {
      const opened = this.#opened!;
      if (polite && offset > 0 && offset + SLICE_BYTES < opened.stamp.size) await breathe();
      const bytes = await opened.read(offset, Math.min(length, SLICE_BYTES));
      if (this.#hash && offset === this.#hashedBytes) {
        this.#hash.update(bytes);
        this.#hashedBytes += bytes.length;
      }
      return bytes;
    };
    const digest = (): EntryCollector => new EntryCollector(masker);
    const kept = opinions ? (id: string) => opinions.filter(({ session }) => session === id) : keptOpinions;
    if (judging && opinions) judging = { ...judging, keep: (opinion) => opinions.push(opinion) > 0 };
    this.opinions = opinions;
    this.#hash = hashed ? createHash("sha256") : undefined;
    this.#options = { settings, keep: "order", judging, digest };
    this.analysis = new Analysis({ name, read, inherited, cwd: folderBeside(name), opinions: kept }, this.#options);
  }

  /** Starts a new reading from a snapshot. Throws if that is damaged, or if the file no longer begins as it did. */
  async resume(opened: Opened, { size, bytes }: StoredSnapshot): Promise<void> {
    if (!isLog(this.analysis.file.source.name)) [this.#hash, this.#hashedBytes] = [await hashTo(size, opened), size];
    const packed = unseal(bytes, this.#key);
    const read: Opened["read"] = (offset, length) => opened.read(offset, Math.min(length, size - offset));
    this.#opened = { ...opened, read };
    await resumeFrom(packed, this.analysis, this.#options);
    this.snapshotAt = size;
  }

  /** The analysis of the first `size` bytes, if that is where it stands and it can be resumed. */
  snapshot(size: number): Promise<Uint8Array> | undefined {
    const { source, bytesRead } = this.analysis.file;
    if (this.#isReading || this.problem || bytesRead !== size) return undefined;
    if (!isLog(source.name) && this.#hashedBytes !== size) return undefined;
    this.snapshotAt = size;
    const packed = takeSnapshot(this.analysis, this.#options);
    return packed && seal(packed, this.#key);
  }

  /** A secret has come to light that entries which were saved and have left memory may hold. */
  get isStale(): boolean {
    return [...this.analysis.sessions.values()].some(({ entries }) => entries!.stale);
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

  /** Whether the file still begins with the bytes that were read. */
  async isIntact(opened: Opened): Promise<boolean> {
    const key = this.#key;
    return !key || key.equals((await hashTo(this.#hashedBytes, opened)).digest());
  }

  get #key(): Buffer | undefined {
    return this.#hash?.copy().digest();
  }
}

async function hashTo(size: number, opened: Opened): Promise<Hash> {
  const hash = createHash("sha256");
  for (let offset = 0; offset < size; offset += 8 * SLICE_BYTES) {
    hash.update(await opened.read(offset, Math.min(8 * SLICE_BYTES, size - offset)));
    await breathe();
  }
  return hash;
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
