import { SERVER_AWAY } from "../src/live/protocol.ts";
import { messageOf, UnreadableError } from "../src/trace/input-error.ts";
import { blobSource, type KeptOpinion, type Source } from "../src/trace/source.ts";
import { HEAD_BYTES } from "../src/trace/trace-file.ts";

/** A file as the page hands it over. One with a `handle` or a `url` may still be growing. */
export type Input = Pick<Source, "launch" | "inherited" | "trial" | "cwd"> & {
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

export function sourceOf(input: Input): Source {
  return {
    name: input.name,
    launch: input.launch,
    inherited: input.inherited,
    trial: input.trial,
    cwd: input.cwd,
    opinions: (id) => input.opinions?.filter(({ session }) => session === id) ?? [],
    read: (offset, length) =>
      readInput(input, offset, length).catch((error: unknown) => {
        throw new UnreadableError(`it could not be read (${messageOf(error)})`);
      }),
  };
}

const openings = new WeakMap<Input, Promise<Uint8Array>>();
/** Slicing a blob is a round trip of its own, which costs more than reading this much. */
const READ_WHOLE_BYTES = 64 * 1024;
const OPENINGS_AT_ONCE = 64;

function openingOf(input: Input): Promise<Uint8Array> {
  if (!openings.has(input)) {
    const isSmall = "blob" in input && input.blob.size <= READ_WHOLE_BYTES;
    const read = sourceOf(input).read(0, isSmall ? READ_WHOLE_BYTES : HEAD_BYTES);
    openings.set(
      input,
      read.then((bytes) => bytes.slice(0, HEAD_BYTES)),
    );
  }
  return openings.get(input)!;
}

/** For sorting files, which looks at the start of each several times. Each look would be a trip to the browser. */
export function peekingSourceOf(input: Input): Source {
  const source = sourceOf(input);
  const read: Source["read"] = async (offset, length) =>
    offset + length <= HEAD_BYTES
      ? (await openingOf(input)).subarray(offset, offset + length)
      : source.read(offset, length);
  return { ...source, read };
}

/** Fetches the starts of files, many at a time. A fault is met again by whoever reads the file. */
export async function fetchOpenings(inputs: readonly Input[]): Promise<void> {
  for (let at = 0; at < inputs.length; at += OPENINGS_AT_ONCE) {
    await Promise.allSettled(inputs.slice(at, at + OPENINGS_AT_ONCE).map(openingOf));
  }
}
