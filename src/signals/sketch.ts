/** Which words and lines a run has seen lately, in a table of fixed size. */

const SLOTS = 8192;
/** A word counts as new again after this many steps, so a long session is judged like a short one. */
const HORIZON = 32;
const PRIME = 0x01000193;

const NEWLINE = 10;
const SPACE = 32;
const POINT = 46;
const COLON = 58;

/** What one pass over a text found. */
export class Reading {
  words = 0;
  newWords = 0;
  lines = 0;
  newLines = 0;
  /** A hash of everything but spacing, times and stamps. */
  exact = 0;
  /** A hash of the words alone. Letters that touch a digit are part of an id, and no word. */
  shape = 0;
  /** The bits of every cue that was met. */
  cues = 0;
}

const CUE_SLOTS = 1024;

/** Cue bits that the reading acts on: the word names a stamp ("pid 41"), or does so before "id" ("request_id: 7f3a"). */
export const STAMP = 64;
export const STAMP_ID = 128;

/** Words to notice in passing, each with a bit. */
export class Cues {
  readonly hashes = new Int32Array(CUE_SLOTS);
  readonly bits = new Uint8Array(CUE_SLOTS);

  /** Each bit's words, in lower case and apart by spaces. */
  constructor(lists: Record<number, string>) {
    for (const [bit, list] of Object.entries(lists)) {
      for (const word of list.split(" ")) {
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
   * Adds a short text to a reading, in one pass that makes no strings. Words are runs of 3 or more letters, and lines
   * are compared by their words. Texts with different `salt` have separate memories.
   */
  read(text: string, salt: number, cues: Cues, into: Reading): void {
    // Bytes are about twice as quick to walk as a string. A closing line break saves checking for the end.
    const length = encoder.encodeInto(text, room).written;
    bytes[length] = NEWLINE;
    const { bits, hashes } = cues;
    let { exact, shape, words, newWords } = into;
    let line = 0;
    let afterNumber = -1;
    for (let at = 0; at <= length; at++) {
      let letter = LETTERS[bytes[at]!]!;
      if (letter !== 0) {
        const start = at;
        let word = 0;
        do {
          word = Math.imul(word ^ letter, PRIME);
          letter = LETTERS[bytes[++at]!]!;
        } while (letter !== 0);
        exact = Math.imul(exact ^ word, PRIME);
        // Some scripts put no space around a number.
        const whole = (start !== afterNumber && !isDigit(bytes[at]!)) || bytes[start]! > 127;
        if (whole) line = Math.imul(line ^ word, PRIME);
        if (whole && at - start >= 3) {
          const age = this.#age(word ^ salt);
          words += (0 - age) >>> 31;
          newWords += (HORIZON - age) >>> 31;
          for (let slot = word >>> 22; bits[slot] !== 0; slot = (slot + 1) % CUE_SLOTS) {
            if (hashes[slot] !== word) continue;
            into.cues |= bits[slot]!;
            if (bits[slot]! >= STAMP) at = afterStamp(at, bits[slot] === STAMP_ID);
          }
        }
      }
      const code = bytes[at]!;
      if (code > SPACE) {
        if (isDigit(code)) {
          const start = at;
          let number = exact;
          do number = Math.imul(number ^ bytes[at]!, PRIME);
          while (isDigit(bytes[++at]!) || bytes[at] === POINT || bytes[at] === COLON);
          if (!isTime(start, at)) exact = number;
          afterNumber = at--;
        } else exact = Math.imul(exact ^ code, PRIME);
      } else if (code === NEWLINE && line !== 0) {
        const age = this.#age(line + salt + 1);
        if (age > 0) into.lines++;
        if (age > HORIZON) into.newLines++;
        shape = Math.imul(shape ^ line, PRIME);
        line = 0;
      }
    }
    into.exact = exact;
    into.shape = shape;
    into.words = words;
    into.newWords = newWords;
  }
}

const encoder = new TextEncoder();
const bytes = new Uint8Array(4096);
const room = bytes.subarray(0, -1);

/** Each letter in lower case, else 0. Every byte beyond ASCII counts, so that any script makes words. */
const LETTERS = Uint8Array.from({ length: 256 }, (_, code) =>
  code > 127 ? code : ((code | 32) - 97) >>> 0 < 26 ? code | 32 : 0,
);

function isDigit(code: number): boolean {
  return (code - 48) >>> 0 < 10;
}

const isSign = (code: number): boolean => code === 0x2d || code === 0x5f || code === POINT || code === COLON;
/** Between a name and its value there is at most `": "`. */
const LONGEST_GAP = 4;
/** The letters "id" and "ms", as two bytes. */
const ID = 0x6964;
const MS = 0x6d73;

/** Where the value after a stamp's name ends. That is `from`, the end of the name, if no value with a digit follows. */
function afterStamp(from: number, needsId: boolean): number {
  let at = from;
  const suffix =
    bytes[at] === NEWLINE || bytes[at + 1] === NEWLINE ? 0 : (LETTERS[bytes[at + 1]!]! << 8) | LETTERS[bytes[at + 2]!]!;
  if (suffix === ID || suffix === MS) at += 3;
  else if (needsId) return from;
  const gapEnd = at + LONGEST_GAP;
  while (at < gapEnd && bytes[at] !== NEWLINE && LETTERS[bytes[at]!] === 0 && !isDigit(bytes[at]!)) at++;
  let hasDigit = false;
  for (; LETTERS[bytes[at]!] !== 0 || isDigit(bytes[at]!) || isSign(bytes[at]!); at++) hasDigit ||= isDigit(bytes[at]!);
  return hasDigit ? at : from;
}

/** A clock time, a Unix time of 2020 to 2033, or a number of "s", "ms" or "seconds". These differ at every call, and are no news. */
function isTime(start: number, end: number): boolean {
  const unix = end - start === 10 || end - start === 13 || (end - start > 10 && bytes[start + 10] === POINT);
  if (unix && bytes[start] === 0x31 && bytes[start + 1]! >= 0x36) return true;
  if (end - start >= 8 && bytes[start + 2] === COLON && bytes[start + 5] === COLON) return true;
  let at = bytes[end] === SPACE ? end + 1 : end;
  if (bytes[at] === 0x6d) at++;
  return bytes[at] === 0x73 && (LETTERS[bytes[at + 1]!] === 0 || (bytes[at + 1] === 0x65 && bytes[at + 2] === 0x63));
}
