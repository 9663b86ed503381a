import { InputError, messageOf } from "./input-error.ts";
import { MAX_DECOMPRESSED_BYTES, megabytes } from "./limits.ts";

export interface Decoder {
  push(chunk: Uint8Array, final?: boolean): void | Promise<void>;
  /** Whether the bytes so far stop short of the container's end. For a file that may grow, and so gets no final push. */
  isUnfinished?(): boolean;
}

export type Deliver = (bytes: Uint8Array) => void;
export type OpenDecoder = (deliver: Deliver) => Promise<Decoder>;

// Neither library says whether it is in mid-stream, so that is read from its state. A test cuts files at every byte.

async function openGzip(deliver: Deliver): Promise<Decoder> {
  const stream = new (await import("fflate")).Gunzip(deliver);
  // After a member, `v` is one past the end of its trailer in the unread bytes `p`.
  const state = stream as unknown as { v: number; p: Uint8Array };
  const isUnfinished = (): boolean => state.v <= 1 || state.p.length !== state.v - 1;
  return {
    isUnfinished,
    push(chunk, final): void {
      if (!final) stream.push(chunk);
      else if (isUnfinished()) throw new Error("unexpected end of file");
    },
  };
}

async function openZstd(deliver: Deliver): Promise<Decoder> {
  const stream = new (await import("fzstd")).Decompress(deliver);
  // `s` is the open frame, and `l` counts the bytes that wait for more.
  const state = stream as unknown as { s: unknown; l: number };
  return { isUnfinished: () => Boolean(state.s || state.l), push: (chunk, final) => void stream.push(chunk, final) };
}

const CODECS: readonly { name: string; magic: number[]; open: OpenDecoder }[] = [
  { name: "gzip", magic: [0x1f, 0x8b], open: openGzip },
  { name: "zstd", magic: [0x28, 0xb5, 0x2f, 0xfd], open: openZstd },
];

/** How many leading bytes tell whether a file is compressed. */
export const MAGIC_BYTES = 4;
/** Deflate expands at most 1,032 times, so slices of this size keep each burst of output near 64 MB. */
const SLICE_BYTES = 64 * 1024;

const startsWith = (head: Uint8Array, magic: number[]): boolean => magic.every((byte, at) => head[at] === byte);

export function isZip(head: Uint8Array): boolean {
  return startsWith(head, [0x50, 0x4b, 0x03, 0x04]);
}

/** A streaming decompressor for a file that starts with `head`, or undefined if it is not compressed. */
export async function openDecoder(
  head: Uint8Array,
  deliver: Deliver,
  gunzip?: OpenDecoder,
): Promise<Decoder | undefined> {
  const codec = CODECS.find(({ magic }) => startsWith(head, magic));
  if (!codec) return undefined;
  const count = withinLimit();
  const open = (codec.name === "gzip" && gunzip) || codec.open;
  let isDelivering = false;
  const decoder = await open((bytes) => {
    count(bytes);
    isDelivering = true;
    deliver(bytes);
    isDelivering = false;
  });
  return guarded(codec.name, decoder, () => isDelivering);
}

/** Counts what one file expands to, and refuses it once that is past the limit. */
export function withinLimit(): Deliver {
  let total = 0;
  return (bytes) => {
    total += bytes.length;
    if (total > MAX_DECOMPRESSED_BYTES) {
      throw new InputError(`it expands past the limit of ${megabytes(MAX_DECOMPRESSED_BYTES)}; decompress it first`);
    }
  };
}

/** Feeds a library's decoder in slices, and reports its errors as damage. An error from the reader is thrown as it is. */
export function guarded(name: string, decoder: Decoder, isReaderAtWork = (): boolean => false): Decoder {
  return {
    ...decoder,
    async push(chunk, final = false): Promise<void> {
      try {
        for (let at = 0; at < chunk.length; at += SLICE_BYTES) await decoder.push(chunk.subarray(at, at + SLICE_BYTES));
        if (final) await decoder.push(new Uint8Array(0), true);
      } catch (error) {
        if (error instanceof InputError || isReaderAtWork()) throw error;
        throw new InputError(`its ${name} data is cut off or damaged (${messageOf(error)}); copy it again`);
      }
    },
  };
}
