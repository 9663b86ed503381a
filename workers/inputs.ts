import { SERVER_AWAY } from "../src/live/protocol.ts";
import { messageOf, UnreadableError } from "../src/trace/input-error.ts";
import { blobSource, type KeptOpinion, type Source } from "../src/trace/source.ts";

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
