import { onlyGrew, sight } from "../../src/live/growth.ts";
import { blobSource } from "../../src/trace/source.ts";
import type { Input } from "../../workers/inputs.ts";
import type { NamedFile } from "./dropped.ts";
import { sizeOf } from "./kept.ts";

function modified(blob: Blob): number {
  return blob instanceof File ? blob.lastModified : 0;
}

const SIZING_MS = 16;

/** The first look at a picked file's size blocks on the disk, so a large folder is looked at in several tasks. */
export async function withSizes(files: readonly NamedFile[]): Promise<readonly NamedFile[]> {
  for (let at = 0; at < files.length; ) {
    if (files.length > 1) await new Promise((wake) => setTimeout(wake));
    const end = performance.now() + SIZING_MS;
    do sizeOf([files[at++]!]);
    while (at < files.length && performance.now() < end);
  }
  return files;
}

/** Whether `blob` is the file of an open input, as it was or with more written to it. */
async function isSame(input: Input, blob: Blob): Promise<boolean> {
  if (!("blob" in input)) return false;
  const { name, blob: before } = input;
  if (blob.size <= before.size) return blob.size === before.size && modified(blob) === modified(before);
  return sight(blobSource(name, before), before.size, modified(before))
    .then((seen) => onlyGrew(blobSource(name, blob), blob.size, seen))
    .catch(
      // A browser refuses to read a picked file that has changed on disk, which is itself the sign of growth.
      () => modified(blob) > modified(before),
    );
}

/**
 * Many traces are called trace.jsonl. When a name is taken by another file, the newcomers go in a numbered folder,
 * together so that sub-agents still find their parent. The same file replaces itself, also after it has grown.
 */
export async function distinctNames(files: readonly NamedFile[], open: readonly Input[]): Promise<NamedFile[]> {
  const taken = new Map(open.map((input) => [input.name, input]));
  await withSizes(files.filter(({ name }) => taken.has(name)));
  const inFolder = (name: string, copy: number): string => (copy === 1 ? name : `(${copy})/${name}`);
  const clashes = async ({ name, blob }: NamedFile, copy: number): Promise<boolean> => {
    const holder = taken.get(inFolder(name, copy));
    return holder !== undefined && !(await isSame(holder, blob));
  };
  let first = 1;
  while ((await Promise.all(files.map((file) => clashes(file, first)))).includes(true)) first++;
  const named = new Map<string, NamedFile>();
  for (const file of files) {
    let copy = first;
    while (named.has(inFolder(file.name, copy)) || (copy > first && (await clashes(file, copy)))) copy++;
    named.set(inFolder(file.name, copy), { ...file, name: inFolder(file.name, copy) });
  }
  return [...named.values()];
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
