/** Which words and lines a run has seen lately, in tables of fixed size. */
import { endOfGenerated } from "../facts/ids.ts";

const SLOTS = 8192;
/** A word counts as new again after this many steps, so a long session is judged like a short one. */
export const HORIZON = 32;
/** The age of what was never seen. Ages are counted in a byte. */
export const NEVER = 255;
const PRIME = 0x01000193;
const [NEWLINE, SPACE, BACKSLASH] = [10, 32, 92];

/** What one pass over a text found. */
export class Reading {
  words = 0;
  newWords = 0;
  /** A bit for each word, to compare texts by. */
  readonly signature = [0, 0, 0, 0, 0, 0, 0, 0];
  lines = 0;
  newLines = 0;
  /** A hash of everything but spacing and, in an output, generated ids and times. */
  exact = 0;
  /** A hash of the words alone. Letters that touch a digit are no word. */
  shape = 0;
  /** The bits of every cue that was met. */
  cues = 0;
}

const CUE_SLOTS = 1024;

/** A kind of text: it has a memory of its own, and words to notice in passing. */
export class TextKind {
  readonly hashes = new Int32Array(CUE_SLOTS);
  readonly bits = new Uint8Array(CUE_SLOTS);
  readonly salt: number;
  readonly hidesIds: boolean;

  /** `cues` gives each bit's words, in lower case and apart by spaces. */
  constructor(salt: number, cues: Record<number, string>, hidesIds = false) {
    this.salt = salt;
    this.hidesIds = hidesIds;
    for (const [bit, list] of Object.entries(cues)) {
      for (const word of list.split(/\s+/)) {
        const hash = [...word].reduce((sum, letter) => Math.imul(sum ^ letter.charCodeAt(0), PRIME), 0);
        let slot = hash >>> 22;
        while (this.bits[slot]) slot = (slot + 1) % CUE_SLOTS;
        this.hashes[slot] = hash;
        this.bits[slot] = Number(bit);
      }
    }
  }
}

export interface SketchState {
  clock: number;
  /** Pairs of slot and content. */
  used: number[];
}

const encoder = new TextEncoder();
const bytes = new Uint8Array(4096);
/** Recognising an id looks a little way ahead, so every text is followed by this many line breaks. */
const MARGIN = 40;
const room = bytes.subarray(0, -MARGIN);

/** Each letter in lower case, else 0. Every byte beyond ASCII counts, so that any script makes words. */
const LETTERS = Uint8Array.from({ length: 256 }, (_, code) =>
  code > 127 ? code : ((code | 32) - 97) >>> 0 < 26 ? code | 32 : 0,
);
const isDigit = (code: number): boolean => (code - 48) >>> 0 < 10;

/** Each slot holds 7 bits of a hash and the low 8 bits of the step that last saw it. A newcomer evicts. */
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

  /** Notes a hash, and gives the steps since it was last noted: 0 within this step, `NEVER` if it is new. */
  age(hash: number): number {
    const mixed = Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d);
    const slot = mixed >>> 19;
    const tag = (mixed & 0x7f00) | 0x8000;
    const content = this.#slots[slot]!;
    this.#slots[slot] = tag | this.#clock;
    return (content & 0xff00) === tag ? (this.#clock - content) & 255 : NEVER;
  }

  /**
   * Adds a short text to a reading, in one pass that makes no strings. Words are runs of 3 or more letters, and lines
   * are compared by their words.
   */
  read(text: string, { bits, hashes, salt, hidesIds }: TextKind, into: Reading): void {
    // Bytes are about twice as quick to walk as a string. A closing line break saves checking for the end.
    const length = encoder.encodeInto(text, room).written;
    bytes.fill(NEWLINE, length, length + MARGIN);
    let { exact, shape, words, newWords } = into;
    const { signature } = into;
    let line = 0;
    for (let at = 0; at <= length; ) {
      const start = at;
      let word = 0;
      for (let letter = LETTERS[bytes[at]!]!; letter !== 0; letter = LETTERS[bytes[++at]!]!) {
        word = Math.imul(word ^ letter, PRIME);
      }
      const code = bytes[at]!;
      // Some scripts put no space around a number.
      if (isDigit(code) && bytes[start]! < 128) {
        for (; isDigit(bytes[at]!) || (bytes[at]! < 128 && LETTERS[bytes[at]!] !== 0); at++) {
          word = Math.imul(word ^ bytes[at]!, PRIME);
        }
        const end = hidesIds ? endOfGenerated(bytes, start, at) : 0;
        if (end === 0) exact = Math.imul(exact ^ word, PRIME);
        else at = Math.min(end, length);
        continue;
      }
      if (at > start) {
        exact = Math.imul(exact ^ word, PRIME);
        line = Math.imul(line ^ word, PRIME);
        if (at - start >= 3) {
          const age = this.age(word ^ salt);
          words += (0 - age) >>> 31;
          newWords += (HORIZON - age) >>> 31;
          signature[word >>> 29]! |= 1 << (word >>> 24);
          for (let slot = word >>> 22; bits[slot] !== 0; slot = (slot + 1) % CUE_SLOTS) {
            if (hashes[slot] === word) into.cues |= bits[slot]!;
          }
        }
        if (isDigit(code)) continue;
      }
      // Output that comes wrapped in JSON has its line breaks escaped.
      const escaped = code === BACKSLASH && bytes[at + 1] === 110;
      if (escaped) at++;
      if (code > SPACE && !escaped) exact = Math.imul(exact ^ code, PRIME);
      else if ((escaped || code === NEWLINE) && line !== 0) {
        const age = this.age(line + salt + 1);
        if (age > 0) into.lines++;
        if (age > HORIZON) into.newLines++;
        shape = Math.imul(shape ^ line, PRIME);
        line = 0;
      }
      at++;
    }
    into.exact = exact;
    into.shape = shape;
    into.words = words;
    into.newWords = newWords;
  }
}

function bitsIn(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const fours = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((fours + (fours >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** Roughly the share of two texts' words that both have. Texts of a word or two are never much alike. */
export function resemblance(first: readonly number[], second: readonly number[]): number {
  let both = 0;
  let either = 2;
  for (let at = 0; at < first.length; at++) {
    both += bitsIn(first[at]! & second[at]!);
    either += bitsIn(first[at]! | second[at]!);
  }
  return both / either;
}
