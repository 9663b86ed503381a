/** Words as numbers, so that reading a prompt makes no strings and a model holds no text. */

const PRIME = 0x01000193;
/** Hashes fit in 30 bits, which engines keep unboxed. */
const SMALL = 0x3fffffff;
/** Words that start with the same letters have one stem: "closes", "closed". */
const STEM_LETTERS = 5;
const SHORTEST_STEM = 4;
const BEYOND_ASCII = /[^\0-\x7f]/;
const ACCENTS = /[\u0300-\u036f]/g;

export interface Wording {
  words: number[];
  /** For each word, its stem; 0 if it is too short to be about anything. */
  stems: number[];
}

export const joined = (first: number, second: number): number =>
  (Math.imul(first ^ (first >>> 13), 0x2c1b3c6d) + second) & SMALL;

export function hashOf(name: string): number {
  let hash = 0;
  for (let at = 0; at < name.length; at++) hash = Math.imul(hash ^ name.charCodeAt(at), PRIME);
  return hash & SMALL;
}

const isLetter = (code: number): boolean => (code >= 97 && code <= 122) || (code >= 0xdf && code < 0xe00);
const isApostrophe = (code: number): boolean => code === 39 || code === 0x2019;
/** Thai, Japanese, Chinese and Korean are read a character at a time. */
const standsAlone = (code: number): boolean => (code >= 0xe00 && code < 0xe80) || (code >= 0x3040 && code < 0xd7b0);

/** The words of a text, without case, accents or apostrophes. */
export function wordsOf(text: string): Wording {
  const lower = text.toLowerCase();
  const plain = BEYOND_ASCII.test(lower) ? lower.normalize("NFD").replace(ACCENTS, "").normalize("NFC") : lower;
  const [words, stems]: [number[], number[]] = [[], []];
  let [word, stem, letters, previous] = [0, 0, 0, 0];
  for (let at = 0; at <= plain.length; at++) {
    const code = at < plain.length ? plain.charCodeAt(at) : 0;
    if (isLetter(code)) {
      word = Math.imul(word ^ code, PRIME);
      if (++letters <= STEM_LETTERS) stem = word;
    } else if (!isApostrophe(code)) {
      if (letters > 0) {
        words.push(word & SMALL);
        stems.push(letters >= SHORTEST_STEM ? stem & SMALL : 0);
      }
      if (standsAlone(code)) {
        words.push(code);
        // Hiragana is mostly grammar.
        stems.push(code >= 0x30a0 && previous >= 0x30a0 && standsAlone(previous) ? joined(previous, code) : 0);
      }
      word = letters = 0;
    }
    previous = code;
  }
  return { words, stems };
}

/** Phrases grouped by meaning. A group's phrases are parted by commas. */
export class Lexicon<Group extends string> {
  readonly groups: Group[];
  readonly #lists: Record<Group, string>;
  /** A bit for each group that has the phrase; 0 for the mere start of a phrase. Made on first use. */
  readonly #phrases = new Map<number, number>();

  constructor(lists: Record<Group, string>) {
    this.#lists = lists;
    this.groups = Object.keys(lists) as Group[];
  }

  bit(group: Group): number {
    return 1 << this.groups.indexOf(group);
  }

  /** The bits of the groups that have a phrase starting in `words[0..end)`. At each place the longest phrase wins. */
  find(words: readonly number[], end = words.length): number {
    if (this.#phrases.size === 0) this.#index();
    let found = 0;
    for (let start = 0; start < end && start < words.length; start++) {
      let [longest, last] = [0, start];
      for (let at = start, phrase = 0; at < words.length; at++) {
        phrase = joined(phrase, words[at]!);
        const bits = this.#phrases.get(phrase);
        if (bits === undefined) break;
        if (bits === 0) continue;
        longest = bits;
        last = at;
      }
      found |= longest;
      start = last;
    }
    return found;
  }

  #index(): void {
    for (const group of this.groups) {
      for (const text of this.#lists[group].split(",")) {
        let phrase = 0;
        for (const word of wordsOf(text).words) {
          phrase = joined(phrase, word);
          this.#phrases.set(phrase, this.#phrases.get(phrase) ?? 0);
        }
        this.#phrases.set(phrase, this.#phrases.get(phrase)! | this.bit(group));
      }
    }
  }
}

/** A bit for each of the low ten bits' values among a list's items. It rules out most searches of that list. */
const present = new Int32Array(32);

/** The share of the shorter list that the other has too. `slack` keeps two tiny lists from matching by chance. */
export function overlap(first: readonly number[], second: readonly number[], slack = 0): number {
  present.fill(0);
  for (const item of second) present[(item >>> 5) & 31]! |= 1 << item;
  let shared = 0;
  for (const item of first) if (present[(item >>> 5) & 31]! & (1 << item) && second.includes(item)) shared++;
  return shared && shared / (Math.min(first.length, second.length) + slack);
}
