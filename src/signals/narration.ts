/** Reads what the agent says before a call: its cues, how much of it is old, and how stuck it sounds. */
import { HORIZON, type Sketch } from "./sketch.ts";

/** `features[i]`, a hash of a word or of a pair of words, adds `weights[i]` hundredths to the tone. */
export interface ToneWeights {
  features: number[];
  weights: number[];
}

export interface NarrationCues {
  /** In log-odds. Below 0 it sounds as if the work is going ahead. */
  tone: number;
  /** Bits of `SAID`. */
  cues: number;
  /** The share of its words that were said lately. */
  stale: number;
}

export const SAID = { trying: 1, rethinking: 2, setback: 4, pleased: 8, puzzled: 16, obstacle: 32 } as const;
const CUES = {
  [SAID.trying]: "try trying attempt retry",
  [SAID.rethinking]: "different simpler alternative differently instead another workaround",
  [SAID.setback]: "still persists again keeps apologize apologies sorry mistake",
  [SAID.pleased]: "great perfect excellent good works passed passes successfully done",
  [SAID.puzzled]: "hmm wait strange odd weird maybe perhaps might seems why",
  [SAID.obstacle]: "issue problem failing fails failed error wrong isn doesn didn",
};

/** Features are few enough to index a table. An entry holds a weight, above the bits of its cues. */
export const TONE_FEATURES = 1 << 16;
const CUE_BITS = 6;
/** In hundredths: the most that fits in an entry. */
export const STRONGEST_TONE = 511;
/** A long narration is read at its two ends. */
const HEAD = 250;
const TAIL = 150;
const PRIME = 0x01000193;
const MIX = 0x2c1b3c6d;
const SALT = 0x369d035;
const SILENCE: NarrationCues = { tone: 0, cues: 0, stale: 0 };

/** Each word of the text at hand, followed by its pair with the word before. */
const found = new Uint16Array(HEAD + TAIL + 4);

/** Writes the features of `text[start..end)` after the first `from` in `found`. Returns how many there are then. */
function collect(text: string, start: number, end: number, from: number): number {
  let count = from;
  let before = 1;
  let word = 0;
  for (let at = start; at <= end; at++) {
    const letter = at < end ? text.charCodeAt(at) | 32 : 0;
    if ((letter - 97) >>> 0 < 26) word = Math.imul(word ^ letter, PRIME);
    else if (word !== 0) {
      const mixed = Math.imul(word, MIX);
      found[count++] = mixed >>> 16;
      found[count++] = Math.imul(before ^ word, MIX) >>> 16;
      before = mixed;
      word = 0;
    }
  }
  return count;
}

function collectEnds(text: string): number {
  if (text.length <= HEAD + TAIL) return collect(text, 0, text.length, 0);
  return collect(text, text.length - TAIL, text.length, collect(text, 0, HEAD, 0));
}

export const toneFeatures = (text: string): Uint16Array => found.slice(0, collectEnds(text));

const tables = new WeakMap<ToneWeights, Int16Array>();

/** What `readNarration` looks features up in. */
export function narrationTable(tone: ToneWeights): Int16Array {
  let table = tables.get(tone);
  if (!table) {
    table = new Int16Array(TONE_FEATURES);
    for (const [at, feature] of tone.features.entries()) table[feature] = tone.weights[at]! << CUE_BITS;
    for (const [bit, words] of Object.entries(CUES)) {
      for (const word of words.split(" ")) table[toneFeatures(word)[0]!]! |= Number(bit);
    }
    tables.set(tone, table);
  }
  return table;
}

/** It notes the words in `sketch`. */
export function readNarration(text: string, table: Int16Array, sketch: Sketch): NarrationCues {
  if (text === "") return SILENCE;
  const count = collectEnds(text);
  let [tone, cues, words, old] = [0, 0, 0, 0];
  for (let at = 0; at < count; at += 2) {
    const entry = table[found[at]!]!;
    tone += (entry >> CUE_BITS) + (table[found[at + 1]!]! >> CUE_BITS);
    cues |= entry;
    const age = sketch.age(found[at]! ^ SALT);
    words += +(age > 0);
    old += +(age > 0 && age <= HORIZON);
  }
  // A word or two says little.
  return { tone: tone / 100, cues: cues & ((1 << CUE_BITS) - 1), stale: old / (words + 2) };
}
