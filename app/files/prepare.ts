import type { Input } from "../../workers/inputs.ts";
import type { NamedFile } from "./dropped.ts";
import { sizeOf } from "./kept.ts";

function modified(blob: Blob): number {
  return blob instanceof File ? blob.lastModified : 0;
}

const SIZES_AT_ONCE = 64;

/** The first look at a picked file's size blocks on the disk, so a large folder is looked at in several tasks. */
export async function withSizes(files: readonly NamedFile[]): Promise<readonly NamedFile[]> {
  for (let at = SIZES_AT_ONCE; at < files.length; at += SIZES_AT_ONCE) {
    sizeOf(files.slice(at - SIZES_AT_ONCE, at));
    await new Promise((wake) => setTimeout(wake));
  }
  return files;
}

function isSame(input: Input, blob: Blob): boolean {
  return "blob" in input && input.blob.size === blob.size && modified(input.blob) === modified(blob);
}

/**
 * Many traces are called trace.jsonl. When a name is taken by another file, the newcomers go in a numbered folder,
 * together so that sub-agents still find their parent. The very same file replaces itself.
 */
export function distinctNames(files: readonly NamedFile[], open: readonly Input[]): NamedFile[] {
  const taken = new Map(open.map((input) => [input.name, input]));
  const inFolder = (name: string, copy: number): string => (copy === 1 ? name : `(${copy})/${name}`);
  const clashes = ({ name, blob }: NamedFile, copy: number): boolean => {
    const holder = taken.get(inFolder(name, copy));
    return holder !== undefined && !isSame(holder, blob);
  };
  let first = 1;
  while (files.some((file) => clashes(file, first))) first++;
  const given = new Set<string>();
  return files.map((file) => {
    let copy = first;
    while (given.has(inFolder(file.name, copy)) || clashes(file, copy)) copy++;
    given.add(inFolder(file.name, copy));
    return { ...file, name: inFolder(file.name, copy) };
  });
}

/** A file written this recently may belong to an agent that is still at work. */
const ACTIVE_MS = 60 * 60 * 1000;
const SNAPSHOT_BYTES = 48e6;
const SNAPSHOT_FILES = 32;

/**
 * A browser refuses to read a picked file once it has changed on disk, and a step's text is read only when shown.
 * So the newest files are copied, as far as is cheap.
 */
export function snapshots(files: readonly NamedFile[]): Promise<NamedFile[]> {
  let room = SNAPSHOT_BYTES;
  const active = new Set<NamedFile>();
  for (const file of files.toSorted((a, b) => modified(b.blob) - modified(a.blob)).slice(0, SNAPSHOT_FILES)) {
    if (Date.now() - modified(file.blob) > ACTIVE_MS || file.blob.size > room) continue;
    room -= file.blob.size;
    active.add(file);
  }
  // A file that cannot be copied is passed on as it is, for the engine to report by name.
  const copy = ({ name, blob }: NamedFile): Promise<NamedFile> =>
    new Response(blob.stream()).blob().then(
      (bytes) => ({ name, blob: new File([bytes], name, { lastModified: modified(blob) }) }),
      () => ({ name, blob }),
    );
  return Promise.all(files.map((file) => (active.has(file) ? copy(file) : file)));
}
