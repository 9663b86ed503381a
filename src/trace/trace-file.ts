import { type Decoder, isZip, MAGIC_BYTES, openDecoder } from "./compression.ts";
import { ContentSniffer } from "./content-sniffer.ts";
import type { Emit, Format } from "./format.ts";
import { InputError, UnreadableError } from "./input-error.ts";
import { type EventSink, Recogniser } from "./recogniser.ts";
import { concatenate, type Source, Spool } from "./source.ts";
import { asUtf8, isUtf16 } from "./text.ts";

/** Reads start small, so that the first steps show at once, and grow to a size that keeps the disk busy. */
const FIRST_READ_BYTES = 128 * 1024;
const LARGEST_READ_BYTES = 4 * 1024 * 1024;
/** The start of a file is parsed apart, so that a caller who needs only the session's id can stop there. */
export const HEAD_BYTES = 4 * 1024;

const UNFINISHED = "its compressed data stops short, so it is cut off or still being written";

export interface ReadOptions {
  /** Called after each piece with the bytes read so far. Returning false stops the reading there. */
  onProgress?: ((bytes: number) => unknown) | undefined;
}

/** One file on its way from bytes to events. It can be read again and again as it grows. */
export class TraceFile {
  readonly source: Source;
  /** Where the lines that spans point to can be read: the source itself, or a spool. */
  lines: Source;
  readonly #recogniser: Recogniser;
  readonly #content: ContentSniffer;
  readonly #keepLines: boolean;
  #bytesRead = 0;
  #head: Uint8Array = new Uint8Array(0);
  #decoder: Decoder | undefined;
  #isPlain = false;
  /** Why the sessions that were read may lack their ends. */
  #shortfall: string | undefined;

  constructor(source: Source, sink: EventSink, keepLines = false) {
    this.source = source;
    this.lines = source;
    this.#keepLines = keepLines;
    this.#recogniser = new Recogniser(source, sink);
    this.#content = new ContentSniffer(this.#recogniser);
  }

  get format(): Format | undefined {
    return this.#recogniser.format;
  }

  get warnings(): string[] {
    const warnings = this.#recogniser.warnings.list();
    return this.#shortfall ? [`Only part of the file could be read: ${this.#shortfall}.`, ...warnings] : warnings;
  }

  get bytesRead(): number {
    return this.#bytesRead;
  }

  get memories(): object[] | undefined {
    return this.#recogniser.memories;
  }

  /** The function to which its reader passes events. */
  get emit(): Emit {
    return this.#recogniser.emit;
  }

  /** The number of the next line, if the file is plain UTF-8 and has been read to the end of a record. */
  get line(): number | undefined {
    return this.#isPlain ? this.#content.splitter.line : undefined;
  }

  /** Goes on at a later line of a plain file, once `memories` are as they were there. */
  skipTo(offset: number, line: number): void {
    this.#bytesRead = offset;
    this.#content.splitter.skipTo(offset, line);
  }

  /** Shows `watcher` each record as it was parsed, once the format is known. */
  watchRecords(watcher: (record: unknown) => void): void {
    this.#recogniser.watcher = watcher;
  }

  /** Reads what the source has gained. A half-written last line waits for its end. Calls must not overlap. */
  catchUp(options: ReadOptions = {}): Promise<void> {
    return this.#attempt(async () => {
      if (!(await this.#drain(options))) return this.#recogniser.flush();
      await this.#content.settle(false);
      this.#recogniser.flush();
      this.#shortfall = this.#decoder?.isUnfinished?.() ? UNFINISHED : undefined;
    });
  }

  /** Reads a source that will not grow any more. Throws an `InputError` if it is not a trace. */
  readToEnd(options: ReadOptions = {}): Promise<void> {
    return this.#attempt(async () => {
      if (!(await this.#drain(options))) return;
      if (!this.#decoder) await this.#open();
      await this.#decoder?.push(new Uint8Array(0), true);
      await this.#content.settle(true);
      this.#recogniser.end();
      this.#shortfall = undefined;
    });
  }

  /** A fault ends the reading. What came before it is kept, with a warning that it is not the whole. */
  async #attempt(read: () => Promise<void>): Promise<void> {
    try {
      await read();
    } catch (error) {
      if (error instanceof InputError) this.#shortfall = error.message;
      if (error instanceof InputError && !(error instanceof UnreadableError)) this.#recogniser.flush();
      throw error;
    }
  }

  /** Whether it reached the end of the source. */
  async #drain(options: ReadOptions): Promise<boolean> {
    let size = FIRST_READ_BYTES;
    let next = this.source.read(this.#bytesRead, size);
    for (let chunk = await next; chunk.length > 0; chunk = await next) {
      if (chunk.length === size) size = Math.min(4 * size, this.source.largestRead ?? LARGEST_READ_BYTES);
      const end = this.#bytesRead + chunk.length;
      const headLength = Math.min(chunk.length, HEAD_BYTES - this.#bytesRead);
      if (headLength > 0 && !(await this.#push(chunk.subarray(0, headLength), options))) return false;
      // The next chunk is fetched while this one is parsed. If it fails, the `await` above reports that.
      next = this.source.read(end, size);
      next.catch(() => undefined);
      if (end > this.#bytesRead && !(await this.#push(chunk.subarray(Math.max(0, headLength)), options))) return false;
    }
    return true;
  }

  /** Whether the reading is to go on. */
  async #push(bytes: Uint8Array, { onProgress }: ReadOptions): Promise<boolean> {
    this.#bytesRead += bytes.length;
    if (this.#decoder) await this.#decoder.push(bytes);
    else {
      this.#head = this.#head.length > 0 ? concatenate([this.#head, bytes]) : bytes;
      if (this.#head.length >= MAGIC_BYTES) await this.#open();
    }
    return onProgress?.(this.#bytesRead) !== false;
  }

  async #open(): Promise<void> {
    let spool: Spool | undefined;
    const deliver = asUtf8((bytes) => {
      spool?.write(bytes);
      this.#content.push(bytes);
    });
    const decompressor = isZip(this.#head)
      ? (await import("./inspect-archive.ts")).openInspectArchive(this.#recogniser)
      : await openDecoder(this.#head, deliver, this.source.gunzip);
    this.#isPlain = !decompressor && !isUtf16(this.#head);
    const rereadable = this.#isPlain && !this.source.piped;
    if (this.#keepLines && !rereadable) this.lines = spool = new Spool(this.source.name);
    this.#decoder = decompressor ?? { push: deliver };
    await this.#decoder.push(this.#head);
    this.#head = new Uint8Array(0);
  }
}
