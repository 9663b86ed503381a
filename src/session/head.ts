import type { RecordIdentity } from "../trace/format.ts";
import { FORMATS } from "../trace/formats/index.ts";
import { InputError } from "../trace/input-error.ts";
import { baseName, type Source } from "../trace/source.ts";
import { decodeText } from "../trace/text.ts";
import { HEAD_BYTES, TraceFile } from "../trace/trace-file.ts";

/** What a file's first records say of whose it is. Plain data. */
export interface Head {
  id: string;
  parent: string | undefined;
  format: string | undefined;
  cwd: string | undefined;
  time: number | undefined;
  /** The first record of the conversation, in a format whose files copy from each other. */
  first: RecordIdentity | undefined;
}

/** A file names its parent in its first records. One that has named none within this many bytes has none. */
const PEEK_BYTES = 256 * 1024;
/** In a file of lines, the first prompt can hold screenshots. A document says nothing before its end. */
const PEEK_BYTES_OF_LONG_RECORDS = 32 * 1024 * 1024;

export async function headOf(source: Source): Promise<Head> {
  const head: Head = {
    id: source.name,
    parent: undefined,
    format: undefined,
    cwd: undefined,
    time: undefined,
    first: undefined,
  };
  if (source.piped) return head;
  let opening: Uint8Array = new Uint8Array(0);
  const read: Source["read"] = async (offset, length) => {
    if (offset > 0) return source.read(offset, length);
    opening = await source.read(0, HEAD_BYTES);
    return opening;
  };
  let known = false;
  const file: TraceFile = new TraceFile({ ...uncut(source), read }, (event) => {
    if (known) return;
    head.format = file.format?.id;
    head.time ??= event.time;
    head.id = event.session ?? baseName(source.name);
    if (event.type !== "info") known = event.type !== "replay";
    else if (event.agent === undefined) {
      head.parent ??= event.parent;
      head.cwd ??= event.cwd;
    }
  });
  file.watchRecords((record) => {
    head.first ??= file.format?.identify?.(record);
  });
  const hasLongRecords = (): boolean =>
    source.name.includes(".jsonl") || FORMATS.some((format) => format.opening?.test(decodeText(opening)));
  const isWanted = (bytes: number): boolean =>
    bytes < PEEK_BYTES || (bytes < PEEK_BYTES_OF_LONG_RECORDS && !file.format && hasLongRecords());
  await skim(file, (bytes) => !known && isWanted(bytes));
  return head;
}

/** The source with the records that it inherited. */
export function uncut(source: Source): Source {
  return source.inherited ? { ...source, inherited: undefined } : source;
}

/** Reads for as long as `wanted` says. The full reading meets the same faults, and reports them. */
export async function skim(file: TraceFile, wanted: (bytes: number) => boolean = () => true): Promise<void> {
  try {
    await file.catchUp({ onProgress: wanted });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
}
