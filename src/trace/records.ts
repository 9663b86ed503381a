import { gluedStarts } from "./glued.ts";
import { InputError, messageOf } from "./input-error.ts";
import { tryParse } from "./json.ts";
import { MAX_RECORD_BYTES, megabytes } from "./limits.ts";
import { concatenate } from "./source.ts";

/** Where a line lies in the decompressed bytes. */
export interface ByteRange {
  offset: number;
  length: number;
}

export interface RecordSink {
  /** `span` is absent for a document that runs over several lines. */
  record(value: unknown, line: number, span: ByteRange | undefined): void;
  skipped(line: number): void;
  warn(message: string): void;
}

const NEWLINE = 0x0a;
const decoder = new TextDecoder();
const OPENS_JSON = /^\s*(?:\{\s*(?:["}]|$)|\[\s*(?:[[\]{]|$))/;
const OPENS_LIST_OF_LINES = /^\s*\[(?:.*[[,])?\s*$/s;
/** In the first column, or straight after a document that has no line end. */
const DOCUMENT_START = /(?=[{[])(?<=\n[}\]]?)/;

export function parseLine(bytes: Uint8Array): unknown {
  return parse(decoder.decode(bytes));
}

/** A string (to its end, if it is torn), or one of the numbers that Python writes and JSON lacks. */
const STRING_OR_NON_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"?|NaN|-?Infinity/g;

function parse(text: string): unknown {
  const value = tryParse(text);
  if (value !== undefined || !/[:,[]\s*(?:NaN|-?Infinity)\s*[,\]}]/.test(text)) return value;
  return tryParse(text.replace(STRING_OR_NON_NUMBER, (match) => (match[0] === '"' ? match : "null")));
}

/** The bytes of one record, gathered until it is whole. */
export class HeldBytes {
  length = 0;
  #parts: Uint8Array[] = [];
  readonly #describe: () => string;

  constructor(describe: () => string) {
    this.#describe = describe;
  }

  add(bytes: Uint8Array): void {
    this.#parts.push(bytes);
    this.length += bytes.length;
    if (this.length <= MAX_RECORD_BYTES) return;
    const limit = megabytes(MAX_RECORD_BYTES);
    throw new InputError(`${this.#describe()} is over the limit of ${limit}; save it as smaller records, one per line`);
  }

  peek(): Uint8Array {
    this.#parts = [concatenate(this.#parts)];
    return this.#parts[0]!;
  }

  release(): Uint8Array {
    const bytes = concatenate(this.#parts);
    this.#parts = [];
    this.length = 0;
    return bytes;
  }
}

/** Cuts bytes, arriving in any chunks, into JSON records: one per line, or documents of many lines. */
export class RecordSplitter {
  readonly #sink: RecordSink;
  /** The unterminated line, or in a document everything since its start. */
  readonly #held = new HeldBytes(() =>
    this.#inDocument ? `the JSON document at line ${this.#opener?.line}` : `line ${this.#line}`,
  );
  #offset = 0;
  #line = 1;
  #seenRecord = false;
  /** A first line that opens JSON without closing it: a torn record, or a document. The next line decides. */
  #opener: { text: string; line: number } | undefined;
  #inDocument = false;

  constructor(sink: RecordSink) {
    this.#sink = sink;
  }

  /** The number of the next line, unless a record is unfinished. */
  get line(): number | undefined {
    return this.#held.length > 0 || this.#opener ? undefined : this.#line;
  }

  skipTo(offset: number, line: number): void {
    this.#held.release();
    [this.#offset, this.#line] = [offset, line];
  }

  push(chunk: Uint8Array): void {
    let start = 0;
    while (!this.#inDocument) {
      const end = chunk.indexOf(NEWLINE, start);
      if (end < 0) break;
      const tail = chunk.subarray(start, end);
      const continues = this.#held.length > 0;
      if (continues) this.#held.add(tail);
      this.#takeLine(continues ? this.#held.release() : tail);
      start = end + 1;
    }
    if (start < chunk.length) this.#held.add(chunk.subarray(start));
  }

  /** No more bytes for now. What is held is taken if it is already whole, and otherwise waits for its end. */
  pause(): void {
    if (this.#held.length === 0) return;
    const text = decoder.decode(this.#held.peek());
    if (this.#inDocument || this.#opener) {
      this.#takeDocument(text, false);
      return;
    }
    const value = OPENS_JSON.test(text) ? parse(text) : undefined;
    if (value === undefined) return;
    const { length } = this.#held.release();
    this.#accept(value, length);
    this.#offset += length;
  }

  end(): void {
    if (!this.#inDocument && this.#held.length > 0) this.#takeLine(this.#held.release());
    if (this.#opener) this.#takeDocument(decoder.decode(this.#held.release()), true);
  }

  #takeLine(bytes: Uint8Array): void {
    const text = decoder.decode(bytes);
    const opens = text.startsWith('{"') || OPENS_JSON.test(text);
    const value = opens ? parse(text) : undefined;
    const opener = this.#opener;
    if (value === undefined && text.trim() === "") {
      if (opener) opener.text += "\n";
    } else if (opener && (value === undefined || text[0] !== "{" || OPENS_LIST_OF_LINES.test(opener.text))) {
      opener.text += `\n${text}`;
      this.#inDocument = true;
    } else if (value !== undefined) {
      if (opener) this.#sink.skipped(opener.line);
      this.#opener = undefined;
      this.#accept(value, bytes.length);
    } else if (!(opens && this.#takeGlued(bytes))) {
      if (opens && !this.#seenRecord) this.#opener = { text, line: this.#line };
      else this.#sink.skipped(this.#line);
    }
    this.#offset += bytes.length + 1;
    this.#line += 1;
  }

  /** Whether the line ends in whole records. A torn one before them is skipped. */
  #takeGlued(bytes: Uint8Array): boolean {
    const starts = gluedStarts(bytes);
    const pieces = starts.map((start, at) => bytes.subarray(start, starts[at + 1]));
    const values = pieces.map(parseLine);
    const torn = decoder.decode(bytes.subarray(0, starts[0])).trim() !== "";
    if (values.every((value) => value === undefined) || (torn && !this.#seenRecord)) return false;
    if (torn || values.includes(undefined)) this.#sink.skipped(this.#line);
    values.forEach((value, at) => {
      if (value !== undefined) this.#accept(value, pieces[at]!.length, starts[at]);
    });
    return true;
  }

  #accept(value: unknown, length: number, start = 0): void {
    this.#seenRecord = true;
    this.#sink.record(value, this.#line, { offset: this.#offset + start, length });
  }

  /** One document, or several in a row as `jq` or `cat` prints them. */
  #takeDocument(rest: string, ended: boolean): void {
    const { text: opening, line: firstLine } = this.#opener!;
    const text = `${opening}\n${rest}`;
    const whole = parseDocument(text);
    const pieces = whole === undefined ? text.split(DOCUMENT_START) : [text];
    const values = whole === undefined ? pieces.map(parseDocument) : [whole];
    // A list that has an item on each line splits into whole pieces, but more of them are to come.
    const isOpenList = values[0] === undefined && /[[,]/.test(pieces[0]!.trimEnd().slice(-1));
    if (!ended && (values.at(-1) === undefined || isOpenList)) return;
    if (values.every((value) => value === undefined)) {
      throw new InputError(faultIn(text, firstLine));
    }
    this.#offset += this.#held.release().length;
    this.#opener = undefined;
    this.#inDocument = false;
    this.#line = firstLine;
    pieces.forEach((piece, at) => {
      if (values[at] === undefined) this.#sink.skipped(this.#line);
      else this.#sink.record(values[at], this.#line, undefined);
      for (let end = piece.indexOf("\n"); end >= 0; end = piece.indexOf("\n", end + 1)) this.#line += 1;
    });
  }
}

/** Text after the closing bracket, such as a shell's prompt, is left out, unless it starts another document. */
function parseDocument(text: string): unknown {
  const end = Math.max(text.lastIndexOf("}"), text.lastIndexOf("]")) + 1;
  return /^[{[]/m.test(text.slice(end)) ? undefined : parse(text.slice(0, end));
}

function faultIn(text: string, firstLine: number): string {
  let position: string | undefined;
  try {
    JSON.parse(text);
  } catch (error) {
    position = /at position (\d+)/.exec(messageOf(error))?.[1];
  }
  const before = text.slice(0, Number(position ?? 0));
  const isInside = position !== undefined && text.slice(before.length).trim() !== "";
  const fault = isInside ? `malformed at line ${firstLine + before.split("\n").length - 1}` : "cut off or malformed";
  return `the JSON that starts at line ${firstLine} is ${fault}; mend it or save the file again`;
}
