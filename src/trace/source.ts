import type { OpenDecoder } from "./compression.ts";
import type { Trial } from "./outcome.ts";

/** Bytes that can be read at any offset, and that may grow: a file on disk, a dropped file, a file on the server. */
export interface Source {
  /** The path, with forward slashes. */
  name: string;
  /** Up to `length` bytes; none when there are no more for now. */
  read(offset: number, length: number): Promise<Uint8Array>;
  /** How much to ask for at a time, where many small reads cost less than a few large ones. */
  largestRead?: number;
  /** A pipe: each byte can be read once, in order. */
  piped?: boolean;
  /** For a sub-agent's file, what a note beside it says about its start. */
  launch?: Launch | undefined;
  /** For a fork, the history that it copied from another file, where that is counted. */
  inherited?: Inherited | undefined;
  /** What a file beside it says about the task and the outcome. */
  trial?: TrialNote | undefined;
  /** What a judge said of a session in it, where that is kept apart from the trace. */
  opinions?: ((session: string) => readonly KeptOpinion[]) | undefined;
  /** The ids of the sessions to analyse, where only some of those in it are wanted. */
  sessions?: readonly string[] | undefined;
  /** The session's folder, if a note beside the file names it. */
  cwd?: string | undefined;
  /** The platform's own gzip decoder, where it has one that is faster than the portable one. */
  gunzip?: OpenDecoder;
}

/** A second opinion, with the step straight after which it was observed. `mark` is a hash of that step's call. */
export interface KeptOpinion {
  session: string;
  step: number;
  mark: string;
  stuck: number;
  reason: string;
  model: string;
}

export interface Inherited {
  /** How many of the file's first conversation records are left out. It can be 0 while `open` is true. */
  records: number;
  /** The session that the rest of the file belongs to. */
  session: string;
  /** So far the file holds only records that other files hold too, so this is worked out again when it grows. */
  open: boolean;
  /** Each session that counts some of those records, with how many of the file's records that reaches over. */
  origins?: [session: string, records: number][];
}

/** Names what is left out of a file. A file must be read anew when this changes. */
export function cutOf(inherited: Inherited | undefined): string {
  return inherited?.records ? `${inherited.records} ${inherited.session}` : "";
}

export type TrialNote = Trial & { attempt: string | undefined; aborted: string | undefined };

export interface Launch {
  agent: string;
  /** The id of the call that started it. */
  call: string;
  title: string | undefined;
}

export function blobSource(name: string, blob: Blob): Source {
  return {
    name,
    // Each slice and each read is a round trip to the browser's own process, so needless ones are spared.
    async read(offset, length) {
      if (offset > 0 && offset >= blob.size) return new Uint8Array(0);
      const part = offset === 0 && length >= blob.size ? blob : blob.slice(offset, offset + length);
      return new Uint8Array(await part.arrayBuffer());
    },
  };
}

export function bytesSource(name: string, content: Uint8Array | string): Source {
  const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
  return { name, read: async (offset, length) => bytes.subarray(offset, offset + length) };
}

const CHUNK_BYTES = 256 * 1024;

export async function* chunksOf(source: Source): AsyncGenerator<Uint8Array> {
  for (let offset = 0; ; ) {
    const chunk = await source.read(offset, CHUNK_BYTES);
    if (chunk.length === 0) return;
    offset += chunk.length;
    yield chunk;
  }
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function concatenate(parts: readonly Uint8Array[]): Uint8Array {
  if (parts.length === 1) return parts[0]!;
  const whole = new Uint8Array(parts.reduce((total, part) => total + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

/** Bytes are handed to the browser in pieces of this size, which it may page to disk. */
const SPOOL_PIECE_BYTES = 4 * 1024 * 1024;

/** Keeps bytes that cannot be read again where they came from: those of a pipe, a compressed file or UTF-16. */
export class Spool implements Source {
  readonly name: string;
  #blob = new Blob();
  #loose: Uint8Array[] = [];
  #looseBytes = 0;

  constructor(name: string) {
    this.name = name;
  }

  write(bytes: Uint8Array): void {
    this.#loose.push(bytes);
    this.#looseBytes += bytes.length;
    if (this.#looseBytes >= SPOOL_PIECE_BYTES) this.#gather();
  }

  read(offset: number, length: number): Promise<Uint8Array> {
    return blobSource(this.name, this.blob()).read(offset, length);
  }

  blob(): Blob {
    if (this.#looseBytes > 0) this.#gather();
    return this.#blob;
  }

  #gather(): void {
    this.#blob = new Blob([this.#blob, ...(this.#loose as Uint8Array<ArrayBuffer>[])]);
    this.#loose = [];
    this.#looseBytes = 0;
  }
}
