import { concatenate, type Source } from "../trace/source.ts";

/** What a file looked like: enough to tell, next time, an append from a rewrite. */
export interface Sighting {
  size: number;
  modified: number;
  /** Its first and last bytes. */
  ends: Uint8Array;
}

/** Several lines' worth, so that lines which end alike do not hide a rewrite. */
const END_BYTES = 2048;

async function endsOf(source: Source, size: number): Promise<Uint8Array> {
  const length = Math.min(size, END_BYTES);
  return concatenate([await source.read(0, length), await source.read(size - length, length)]);
}

export async function sight(source: Source, size: number, modified: number): Promise<Sighting> {
  return { size, modified, ends: await endsOf(source, size) };
}

/** Whether a file that has changed since `before`, and now has `size` bytes, has only been appended to. */
export async function onlyGrew(source: Source, size: number, before: Sighting): Promise<boolean> {
  if (size <= before.size) return false;
  const ends = await endsOf(source, before.size);
  if (ends.length !== before.ends.length) return false;
  for (let at = 0; at < ends.length; at++) if (ends[at] !== before.ends[at]) return false;
  return true;
}
