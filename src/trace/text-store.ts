import type { Undo } from "./checkpoint.ts";
import type { CallEvent, PromptEvent, ResultEvent, TraceEvent, WordsEvent } from "./events.ts";
import type { Format } from "./format.ts";
import { InputError } from "./input-error.ts";
import { type ByteRange, parseLine } from "./records.ts";
import type { Source } from "./source.ts";
import { Table } from "./table.ts";

export type TextEvent = PromptEvent | WordsEvent | CallEvent | ResultEvent;
/** A row of a `TextStore`. */
export type TextId = number;
export const NO_TEXT: TextId = -1;

const TEXT_TYPES = ["prompt", "words", "call", "result"] as const;
const LAYOUT = {
  offset: [Float64Array, 1],
  length: [Uint32Array, 1],
  type: [Uint8Array, 1],
  /** Which of the line's events of this type. */
  ordinal: [Uint32Array, 1],
  /** Words said in several pieces are chained backwards. */
  previous: [Int32Array, 1],
} as const;

/** A read fetches this much beyond its line: little after a jump, and much when a session is read from its start or in order. */
const LEAST_AHEAD = 16 * 1024;
const MOST_AHEAD = 1024 * 1024;

const NO_BLOCK: Block = { offset: 0, bytes: new Uint8Array(0) };
/** Only this many stores keep their block, or a search of all sessions would leave all their files in memory. */
const MOST_HOLDERS = 16;
const holders = new Set<TextStore>();

interface Block {
  offset: number;
  bytes: Uint8Array;
}

/** A session's bulk text. For a line file it holds only offsets, and reads the line again when asked. */
export class TextStore {
  readonly #lines: Source;
  readonly #format: Format | undefined;
  readonly #table = new Table(LAYOUT);
  readonly #held = new Map<TextId, TextEvent>();
  #span: ByteRange | undefined;
  /** Where its first line starts. A file can hold many sessions. */
  #start: number | undefined;
  #ordinals = [0, 0, 0, 0];
  #block = NO_BLOCK;
  #line: { offset: number; events: TraceEvent[] } | undefined;

  /** It holds nothing else of the analysis, which can therefore be let go when a file has been read. */
  constructor(lines: Source, format: Format | undefined) {
    this.#lines = lines;
    this.#format = format;
  }

  remember(event: TextEvent, span: ByteRange | undefined, previous: TextId = NO_TEXT): TextId {
    const id = this.#table.append();
    const { columns } = this.#table;
    columns.previous[id] = previous;
    if (!span) {
      this.#held.set(id, event);
      return id;
    }
    if (span !== this.#span) this.#ordinals = [0, 0, 0, 0];
    this.#span = span;
    this.#start ??= span.offset;
    const type = TEXT_TYPES.indexOf(event.type);
    columns.offset[id] = span.offset;
    columns.length[id] = span.length;
    columns.type[id] = type;
    columns.ordinal[id] = this.#ordinals[type]!++;
    return id;
  }

  checkpoint(): Undo {
    const [length, undo] = [this.#table.length, this.#table.checkpoint()];
    return () => {
      for (let id = length; id < this.#table.length; id++) this.#held.delete(id);
      undo();
    };
  }

  /** The event stored under `id`, after the ones chained before it. */
  async read<Event extends TextEvent>(id: TextId): Promise<Event[]> {
    const chain: TextId[] = [];
    for (let at = id; at !== NO_TEXT; at = this.#table.columns.previous[at]!) chain.push(at);
    const events: TextEvent[] = [];
    for (const at of chain.reverse()) events.push(this.#held.get(at) ?? (await this.#reread(at)));
    return events as Event[];
  }

  async #reread(id: TextId): Promise<TextEvent> {
    const { offset, length, type, ordinal } = this.#table.columns;
    const events = await this.#eventsOfLine(offset[id]!, length[id]!);
    const event = events.filter((candidate) => candidate.type === TEXT_TYPES[type[id]!])[ordinal[id]!];
    if (!event) throw new InputError(`${this.#lines.name} has changed since it was read; open it again`);
    return event as TextEvent;
  }

  async #eventsOfLine(offset: number, length: number): Promise<TraceEvent[]> {
    if (this.#line?.offset === offset) return this.#line.events;
    let block = this.#block;
    if (offset < block.offset || offset + length > block.offset + block.bytes.length) {
      block = await this.#fetch(offset, length);
    }
    const events: TraceEvent[] = [];
    const context = { path: this.#lines.name, warn: (): void => undefined };
    const record = parseLine(block.bytes.subarray(offset - block.offset, offset - block.offset + length));
    try {
      this.#format?.open((event) => events.push(event), context).read(record);
    } catch (error) {
      // A line nested too deeply was reported when it was first read. Its events up to that point are still wanted.
      if (!(error instanceof RangeError)) throw error;
    }
    this.#line = { offset, events };
    return events;
  }

  async #fetch(offset: number, length: number): Promise<Block> {
    const [first, last, before] = [this.#start!, this.#span!, this.#block];
    const inOrder = offset - first < LEAST_AHEAD || Math.abs(offset - before.offset) < 2 * before.bytes.length;
    const ahead = inOrder ? MOST_AHEAD : LEAST_AHEAD;
    // Parallel calls interleave their lines, so the block starts a little before the line.
    const start = Math.min(offset, Math.max(first, offset - (ahead >> 3)));
    const end = Math.max(offset + length, Math.min(offset + length + ahead, last.offset + last.length));
    const block = { offset: start, bytes: await this.#lines.read(start, end - start) };
    this.#block = block;
    holders.delete(this);
    holders.add(this);
    if (holders.size > MOST_HOLDERS) {
      const oldest = holders.values().next().value!;
      holders.delete(oldest);
      [oldest.#block, oldest.#line] = [NO_BLOCK, undefined];
    }
    return block;
  }
}
