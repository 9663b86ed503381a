import { SERVER_AWAY } from "../src/live/protocol.ts";
import { messageOf, UnreadableError } from "../src/trace/input-error.ts";
import { blobSource, type KeptOpinion, type Source } from "../src/trace/source.ts";
import { giveWay } from "./give-way.ts";

/** A file as the page hands it over. One with a `handle` or a `url` may still be growing. */
export type Input = Pick<Source, "launch" | "inherited" | "trial" | "cwd" | "sessions"> & {
  opinions?: KeptOpinion[] | undefined;
} & (
    | { name: string; blob: Blob }
    | { name: string; handle: FileSystemFileHandle }
    | { name: string; url: string; headers: Record<string, string> }
  );

async function readInput(input: Input, offset: number, length: number): Promise<Uint8Array> {
  if ("blob" in input) return blobSource(input.name, input.blob).read(offset, length);
  if ("handle" in input) return blobSource(input.name, await input.handle.getFile()).read(offset, length);
  const headers = { ...input.headers, range: `bytes=${offset}-${offset + length - 1}` };
  const response = await fetch(input.url, { headers, cache: "no-store" }).catch(() => undefined);
  if (!response || [401, 502, 503, 504].includes(response.status)) throw new Error(SERVER_AWAY);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

function unreadable(error: unknown): never {
  throw new UnreadableError(`it could not be read (${messageOf(error)})`);
}

export function sourceOf(input: Input): Source {
  return {
    name: input.name,
    launch: input.launch,
    inherited: input.inherited,
    trial: input.trial,
    cwd: input.cwd,
    sessions: input.sessions,
    opinions: (id) => input.opinions?.filter(({ session }) => session === id) ?? [],
    read: (offset, length) => readInput(input, offset, length).catch(unreadable),
  };
}

export const NOTHING: Uint8Array = new Uint8Array(0);
const held = new Map<string, Uint8Array>();

/** Keeps all of a file's bytes until it is opened. */
export function holdForAnalysis(name: string, bytes: Uint8Array): void {
  held.set(name, bytes);
}

/** A few milliseconds of analysis, after which the worker can answer the page. */
const PIECE_BYTES = 256 * 1024;

/**
 * For the analysis, which reads a blob from start to end. That goes through one stream, which the browser fills while
 * the worker parses, where each slice would be a trip to the browser's process. Text that is shown is read by slices.
 */
export function analysedSourceOf(input: Input): Source {
  const source = sourceOf(input);
  const bytes = held.get(input.name);
  held.delete(input.name);
  if (!("blob" in input)) return source;
  const { blob } = input;
  let unread = bytes?.length === blob.size ? bytes : NOTHING;
  let reader: ReadableStreamDefaultReader<Uint8Array> | undefined;
  let position = 0;
  async function read(offset: number, length: number): Promise<Uint8Array> {
    if (offset !== position || offset >= blob.size) return source.read(offset, length);
    if (unread.length === 0) {
      reader ??= blob.stream().getReader();
      unread = (await reader.read().catch(unreadable)).value ?? NOTHING;
    }
    const piece = unread.subarray(0, Math.min(length, PIECE_BYTES));
    unread = piece.length < unread.length ? unread.subarray(piece.length) : NOTHING;
    position += piece.length;
    if (reader) await giveWay();
    return piece;
  }
  return { ...source, read };
}
