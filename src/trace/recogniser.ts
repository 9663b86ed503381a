import type { TraceEvent } from "./events.ts";
import type { Emit, Format, Reader } from "./format.ts";
import { isBookkeeping } from "./formats/bookkeeping.ts";
import { forwardedFormat } from "./formats/forwarded.ts";
import { DISTINCT_FORMATS, FORMATS } from "./formats/index.ts";
import { InputError } from "./input-error.ts";
import { MAX_LINES_TO_RECOGNISE, MAX_NESTING } from "./limits.ts";
import type { ByteRange, RecordSink } from "./records.ts";
import type { Source } from "./source.ts";
import { Warnings } from "./warnings.ts";

/** `span` is the line that the event came from, if reading that line again would give the event back. */
export type EventSink = (event: TraceEvent, span: ByteRange | undefined) => void;

/** Holds a file's leading records until one proves a format, then passes all records to that format's reader. */
export class Recogniser implements RecordSink {
  format: Format | undefined;
  readonly warnings = new Warnings();
  /** Told of each record before its reader is. */
  watcher: ((record: unknown) => void) | undefined;
  readonly emit: Emit = (event) => {
    this.#wasUsed = true;
    if (event.type === "info" && event.warning) this.warn(event.warning);
    else this.#sink(event, this.#span);
  };
  readonly #source: Source;
  readonly #sink: EventSink;
  #reader: Reader | undefined;
  #leading: [value: unknown, line: number, span: ByteRange | undefined][] = [];
  #span: ByteRange | undefined;
  /** The last record gave an event. */
  #wasUsed = false;
  #sawList = false;
  #sawBookkeeping = false;

  constructor(source: Source, sink: EventSink) {
    this.#source = source;
    this.#sink = sink;
  }

  /** What it and its reader remember, if the reader shows that. */
  get memories(): object[] | undefined {
    return this.#reader?.memory && [this.#reader.memory, this.warnings];
  }

  record(value: unknown, line: number, span: ByteRange | undefined): void {
    if (Array.isArray(value) && !(this.format ?? recognise(value))?.recognises(value)) {
      for (const item of value) if (!Array.isArray(item) || recognise(item)) this.record(item, line, undefined);
      this.#sawList = true;
    } else if (this.#reader) {
      this.#span = this.format?.rereadable ? span : undefined;
      this.#wasUsed = false;
      try {
        this.watcher?.(value);
        this.#reader.read(value);
        if (!this.#wasUsed) this.#warnIfForeign(value, this.format!);
      } catch (error) {
        throw error instanceof RangeError ? tooDeep(`line ${line}`) : error;
      }
    } else {
      this.#leading.push([value, line, span]);
      this.format = recognise(value);
      if (this.format) this.#open(this.format);
      else if (!isBookkeeping(value)) this.#giveUpIfHopeless();
      else {
        this.#sawBookkeeping = true;
        // There may be any number of these, so they must not use up the lines that are given to prove a format.
        if (this.#leading.length > MAX_LINES_TO_RECOGNISE / 2) this.#leading.pop();
      }
    }
  }

  skipped(line: number): void {
    this.warnings.skip(line);
    if (!this.#reader) this.#giveUpIfHopeless();
  }

  warn(message: string): void {
    this.warnings.add(message);
  }

  flush(): void {
    this.#span = undefined;
    try {
      this.#reader?.flush?.();
    } catch (error) {
      throw error instanceof RangeError ? tooDeep("a record") : error;
    }
  }

  /** There are no more records. Throws if they proved no format, unless they are an agent's bookkeeping. */
  end(): void {
    if (!this.format && !(this.#sawBookkeeping && this.warnings.skipped === 0)) throw this.#refusal();
    this.flush();
  }

  #refusal(): InputError {
    const cause =
      this.#leading.length > 0 || this.#sawList
        ? "its JSON is not a trace in a known format"
        : this.warnings.skipped > 0
          ? "it holds no JSON records in UTF-8, or in UTF-16 with a byte-order mark"
          : "it is empty";
    return new InputError(`${cause}. Driftwatch reads ${supportedFormats().join(", ")}; plain or compressed.`);
  }

  #open(format: Format): void {
    const { name: path, inherited, cwd } = this.#source;
    this.#reader = format.open(this.emit, {
      path,
      cwd,
      inherited: inherited?.records,
      warn: (message) => this.warnings.add(message),
    });
    for (const leading of this.#leading.splice(0)) this.record(...leading);
  }

  /** A file has one format, but `cat` joins any two. */
  #warnIfForeign(record: unknown, own: Format): void {
    const other = own.recognises(record) ? undefined : DISTINCT_FORMATS.find((format) => format.recognises(record));
    if (!other) return;
    this.warn(
      `Skipped records of ${other.id}, since the file begins as ${own.id}. Give each format a file of its own.`,
    );
  }

  #giveUpIfHopeless(): void {
    if (this.#leading.length + this.warnings.skipped > MAX_LINES_TO_RECOGNISE) throw this.#refusal();
  }
}

export function supportedFormats(): string[] {
  return [...new Set(FORMATS.map((format) => format.label))].sort((a, b) =>
    a.toLowerCase() < b.toLowerCase() ? -1 : 1,
  );
}

function recognise(record: unknown): Format | undefined {
  return FORMATS.find((format) => format.recognises(record)) ?? forwardedFormat(record, FORMATS);
}

function tooDeep(where: string): InputError {
  return new InputError(`${where} nests values past the limit of ${MAX_NESTING} levels; remove it and try again`);
}
