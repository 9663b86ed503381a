/** Which words and lines a run has seen lately, in a table of fixed size. */

const SLOTS = 8192;
/** A word counts as new again after this many steps, so a long session is judged like a short one. */
const HORIZON = 32;
const PRIME = 0x01000193;

/** What one pass over a text found. */
export class Reading {
  words = 0;
  newWords = 0;
  lines = 0;
  newLines = 0;
  /** A hash of everything but spacing and durations. */
  exact = 0;
  /** A hash of the words alone. */
  shape = 0;
  /** The bits of every cue that was met. */
  cues = 0;

  clear(): void {
    this.words = this.newWords = this.lines = this.newLines = this.exact = this.shape = this.cues = 0;
  }
}

const CUE_SLOTS = 1024;

/** Words to notice in passing, each with a bit. */
export class Cues {
  readonly hashes = new Int32Array(CUE_SLOTS);
  readonly bits = new Uint8Array(CUE_SLOTS);

  /** `lists[n]` holds the words of bit n, in lower case and apart by spaces. */
  constructor(lists: string[]) {
    lists.forEach((list, bit) => {
      for (const word of list.split(" ")) {
        const hash = [...word].reduce((sum, letter) => Math.imul(sum ^ letter.charCodeAt(0), PRIME), 0);
        let slot = hash >>> 22;
        while (this.bits[slot]) slot = (slot + 1) % CUE_SLOTS;
        this.hashes[slot] = hash;
        this.bits[slot] = 1 << bit;
      }
    });
  }
}

export interface SketchState {
  clock: number;
  /** Pairs of slot and content. */
  used: number[];
}

/** Each slot holds 8 bits of a hash and the low 8 bits of the step that last saw it. A newcomer evicts. */
export class Sketch {
  readonly #slots = new Uint16Array(SLOTS);
  #clock: number;

  constructor(state?: SketchState) {
    this.#clock = state?.clock ?? 0;
    for (let at = 0; state && at < state.used.length; at += 2) this.#slots[state.used[at]!] = state.used[at + 1]!;
  }

  get state(): SketchState {
    const used: number[] = [];
    this.#slots.forEach((content, slot) => {
      if (content) used.push(slot, content);
    });
    return { clock: this.#clock, used };
  }

  tick(): void {
    this.#clock = (this.#clock + 1) & 255;
  }

  /** Notes a hash, and gives the steps since it was last noted: 0 within this step, above `HORIZON` if it is new. */
  #age(hash: number): number {
    const mixed = Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d);
    const slot = mixed >>> 19;
    const tag = (mixed & 0x7f00) | 0x8000;
    const content = this.#slots[slot]!;
    this.#slots[slot] = tag | this.#clock;
    return (content & 0xff00) === tag ? (this.#clock - content) & 255 : 255;
  }

  /** Whether a hash was last noted beyond the horizon, or never. */
  isNew(hash: number): boolean {
    return this.#age(hash) > HORIZON;
  }

  /**
   * Adds `text[from, to)` to a reading, in one pass that makes no strings. Words are runs of 3 or more letters, and
   * lines are compared by their words. Texts with different `salt` have separate memories.
   */
  read(text: string, from: number, to: number, salt: number, cues: Cues, into: Reading): void {
    let { exact, shape } = into;
    let line = 0;
    for (let at = from; at <= to; at++) {
      let code = at < to ? text.charCodeAt(at) : 10;
      if (isLetter(code)) {
        const start = at;
        let word = 0;
        do {
          word = Math.imul(word ^ (code | 32), PRIME);
          code = ++at < to ? text.charCodeAt(at) : 10;
        } while (isLetter(code));
        exact = Math.imul(exact ^ word, PRIME);
        line = Math.imul(line ^ word, PRIME);
        if (at - start >= 3) {
          const age = this.#age(word ^ salt);
          if (age > 0) into.words++;
          if (age > HORIZON) into.newWords++;
          for (let slot = word >>> 22; cues.bits[slot]; slot = (slot + 1) % CUE_SLOTS) {
            if (cues.hashes[slot] === word) into.cues |= cues.bits[slot]!;
          }
        }
      }
      if (code === 10) {
        if (line === 0) continue;
        const age = this.#age(line + salt + 1);
        if (age > 0) into.lines++;
        if (age > HORIZON) into.newLines++;
        shape = Math.imul(shape ^ line, PRIME);
        line = 0;
      } else if (code >= 48 && code <= 57) {
        let number = exact;
        do {
          number = Math.imul(number ^ code, PRIME);
          code = ++at < to ? text.charCodeAt(at) : 10;
        } while ((code >= 48 && code <= 57) || code === 46);
        if (!startsTimeUnit(text, at)) exact = number;
        at--;
      } else if (code > 32) exact = Math.imul(exact ^ code, PRIME);
    }
    into.exact = exact;
    into.shape = shape;
  }
}

/** Everything beyond ASCII counts, so that any script makes words. */
function isLetter(code: number): boolean {
  return ((code | 32) - 97) >>> 0 < 26 || code > 191;
}

/** "s", "ms" or " seconds": how long a call took differs every time, and is no news. */
function startsTimeUnit(text: string, from: number): boolean {
  let at = from < text.length && text.charCodeAt(from) === 32 ? from + 1 : from;
  if (at < text.length && text.charCodeAt(at) === 109) at++;
  if (at >= text.length || text.charCodeAt(at) !== 115) return false;
  return at + 1 === text.length || !isLetter(text.charCodeAt(at + 1)) || text.startsWith("sec", at);
}
