import { remember, type Undo } from "./checkpoint.ts";
import type { TraceEvent } from "./events.ts";
import { baseName } from "./source.ts";

/** What tells a run from its copies. No file name goes into it. */
export interface Fingerprint {
  /** Of the run's own id and all its events. Copies share it. */
  whole: string;
  /** Names the run in what is stored about it. A dated run keeps it as it grows. */
  name: string;
  /** Of its first prompt. */
  prompt: string | undefined;
  /** `whole` as it was at calls 1, 2, 4, 8 and so on. */
  trail: string[];
  calls: number;
  /** It has an id of its own and states times, so another run cannot begin in the same way by chance. */
  dated: boolean;
}

/** Of a long text, only the length, both ends and a sample are hashed: all of it would add a third to parsing. */
const END_LENGTH = 96;
const SAMPLES = 64;

/** Two 32-bit multiplicative hashes side by side. One alone would confuse two of 10,000 runs once in a hundred times. */
export class Hash {
  low = 0x811c9dc5 | 0;
  high = 0x2545f491;

  text(text: string, from = 0, to = text.length, stride = 1): void {
    let { low, high } = this;
    for (let at = from; at < to; at += stride) {
      const code = text.charCodeAt(at);
      low = Math.imul(low ^ code, 0x01000193);
      high = Math.imul(high ^ code, 0x5bd1e995) ^ (high >>> 15);
    }
    this.low = low;
    this.high = high;
    this.number(text.length);
  }

  number(value: number): void {
    this.low = Math.imul(this.low ^ value, 0x01000193);
    this.high = Math.imul(this.high ^ (value * 1e6) ^ (this.low >>> 7), 0x5bd1e995) ^ (this.high >>> 15);
  }

  value(value: unknown): void {
    if (typeof value === "string" && value.length <= 2 * END_LENGTH + SAMPLES) this.text(value);
    else if (typeof value === "string") {
      this.text(value, 0, END_LENGTH);
      this.text(value, END_LENGTH, value.length, Math.ceil(value.length / SAMPLES));
      this.text(value, value.length - END_LENGTH);
    } else if (Array.isArray(value)) {
      for (const item of value) this.value(item);
    } else if (typeof value === "object" && value !== null) {
      for (const key in value) this.value((value as Record<string, unknown>)[key]);
    } else if (value !== undefined) this.number(Number(value));
  }

  toString(): string {
    return `${(this.high >>> 0).toString(36)}-${(this.low >>> 0).toString(36)}`;
  }
}

/** Takes the fingerprint of one session from its events. */
export class Fingerprinter {
  readonly #hash = new Hash();
  readonly #trail: string[] = [];
  #prompt: string | undefined;
  #calls = 0;
  #firstTime: number | undefined;
  readonly #id: string | undefined;

  /** Readers name a run that has no id after its file, as `NAME` or `NAME#…`. */
  constructor(id: string, file: string) {
    const name = baseName(file);
    this.#id = id === name || id.startsWith(`${name}#`) ? undefined : id;
    this.#hash.value(this.#id);
  }

  take(event: TraceEvent): void {
    const hash = this.#hash;
    if (event.time !== undefined) {
      this.#firstTime ??= event.time;
      hash.number(event.time);
    }
    switch (event.type) {
      case "prompt":
        hash.text(event.text);
        this.#prompt ??= hashOf(event.text.trim());
        break;
      case "words":
      case "note":
        hash.value(event.text);
        break;
      case "call":
        // An id that a reader made up from the line's number would differ in a copy that was joined to other files.
        if (!event.id.startsWith("line ")) hash.value(event.id);
        hash.value(event.name);
        hash.value(event.input);
        if (++this.#calls === 1 << this.#trail.length) this.#trail.push(hash.toString());
        break;
      case "result":
        hash.value(event.output);
        hash.text(event.status);
        break;
      case "usage":
        hash.value(event.input);
        hash.value(event.output);
        hash.value(event.total);
        break;
      case "info":
        hash.value([event.title, event.cwd, event.model, event.task, event.agentVersion, event.attempt]);
        break;
    }
  }

  get fingerprint(): Fingerprint {
    const dated = this.#id !== undefined && this.#firstTime !== undefined;
    return {
      name: dated ? hashOf(`${this.#id} ${this.#firstTime}`) : `${this.#trail.at(-1)}-${this.#calls}`,
      whole: this.#hash.toString(),
      prompt: this.#prompt,
      trail: [...this.#trail],
      calls: this.#calls,
      dated,
    };
  }

  checkpoint(): Undo {
    return remember(
      [this.#prompt, this.#calls, this.#firstTime, this.#hash, this.#trail],
      (was) => ([this.#prompt, this.#calls, this.#firstTime] = was),
    );
  }
}

export function hashOf(text: string): string {
  const hash = new Hash();
  hash.text(text);
  return hash.toString();
}

/** Leaves out the copies that were taken of a file while it still grew. */
export function withoutSnapshots<Run extends { fingerprint: Fingerprint }>(runs: readonly Run[]): Run[] {
  const furthest = new Map<string | undefined, number>();
  for (const { fingerprint } of runs) {
    if (!fingerprint.dated) continue;
    for (const mark of fingerprint.trail) furthest.set(mark, Math.max(furthest.get(mark) ?? 0, fingerprint.calls));
  }
  return runs.filter(({ fingerprint: { trail, calls } }) => calls >= (furthest.get(trail.at(-1)) ?? 0));
}
