import { NAMED_SECRET, type Secret } from "./finding.ts";
import { looksRandom } from "./values.ts";

/** This much of a secret identifies it. The bound keeps the search linear, however alike the secrets are. */
const DEPTH = 24;
/** A shorter secret, or start of one, would match ordinary words and numbers. */
const SHORTEST = 4;
const SHORTEST_IN_BULK = 6;
/** Far more than a real session shows. Further secrets are masked where they are found, and not remembered. */
const MOST_NODES = 2_000_000;
/** Passwords that come with the software. They are ordinary words too, and masking each use would hide nothing. */
const STOCK =
  /^(?:password|passwd|secret|postgres|mysql|redis|admin|root|guest|user|test(?:ing)?|example|default|dummy)$/i;

const WORD_CHARACTER = /[\p{L}\p{N}]/u;
const REST_OF_KEY = /[\w+/=-]*/y;
const edge = (node: number, code: number): number => node * 0x10000 + code;
const opening = (text: string, at: number): number =>
  ((text.charCodeAt(at) * 31 + text.charCodeAt(at + 1)) * 961 +
    text.charCodeAt(at + 2) * 31 +
    text.charCodeAt(at + 3)) &
  0xffff;

export interface Remembered {
  kind: string;
  value: string;
  /** It can be no part of another word, so it is masked even inside one. */
  random: boolean;
}

/** The secrets that were found so far, in a trie, to find them again where nothing else gives them away. */
export class KnownSecrets {
  readonly #edges = new Map<number, number>();
  readonly #ends = new Map<number, Remembered>();
  /** Marks the hashes of the secrets' first four characters, which rules out nearly every position at once. */
  #openings: Uint8Array | undefined;

  get size(): number {
    return this.#ends.size;
  }

  get all(): Remembered[] {
    return [...this.#ends.values()];
  }

  /** Remembers a secret as it is, and as a URL, JSON and a one-line label would spell it. */
  add(kind: string, secret: string): void {
    if (secret.length < SHORTEST || STOCK.test(secret) || this.#edges.size > MOST_NODES) return;
    const inUrl = secret.replace(/[^\w.~\u0080-\uffff-]/g, encodeURIComponent);
    const inLabel = secret.replace(/\s+/g, " ").replaceAll("`", "'");
    const random = looksRandom(secret);
    for (const value of new Set([secret, inUrl, JSON.stringify(secret).slice(1, -1), inLabel])) {
      this.insert({ kind, value, random });
    }
  }

  /** Where they stand in a text. In a `clipped` one, the start of a secret counts too, and so do short secrets. */
  find(text: string, clipped: boolean): Secret[] {
    const found: Secret[] = [];
    const openings = this.#openings;
    for (let at = 0; openings && at + SHORTEST <= text.length; at++) {
      const secret = openings[opening(text, at)] ? this.#match(text, at, clipped) : undefined;
      if (!secret) continue;
      found.push(secret);
      at = secret.end - 1;
    }
    return found;
  }

  /** Remembers one spelling of a secret. */
  insert(secret: Remembered): void {
    let node = 0;
    for (let at = 0; at < Math.min(DEPTH, secret.value.length); at++) {
      const key = edge(node, secret.value.charCodeAt(at));
      if (!this.#edges.has(key)) this.#edges.set(key, this.#edges.size + 1);
      node = this.#edges.get(key)!;
    }
    if (!this.#ends.has(node)) this.#ends.set(node, secret);
    this.#openings ??= new Uint8Array(0x10000);
    this.#openings[opening(secret.value, 0)] = 1;
  }

  #match(text: string, start: number, clipped: boolean): Secret | undefined {
    // A word starts after an escape or a flag too: `\nhunter2`, `-phunter2`.
    const startsWord = /(?:^|[^\p{L}\p{N}]|\\[nrt]|%\w\w|\s-\w)$/u.test(text.slice(Math.max(0, start - 3), start));
    const endsWord = (at: number): boolean => !WORD_CHARACTER.test(text[at] ?? "");
    let longest: Secret | undefined;
    let end = start;
    for (
      let node = this.#edges.get(edge(0, text.charCodeAt(end)));
      node;
      node = this.#edges.get(edge(node, text.charCodeAt(end)))
    ) {
      const secret = this.#ends.get(node);
      end++;
      if (!secret) continue;
      const { kind, value, random } = secret;
      if (end - start === DEPTH) return { kind, start, end: endOfLong(text, start, value), certain: false };
      const whole = startsWord && endsWord(end) && (clipped || value.length >= SHORTEST_IN_BULK);
      // A password of plain words is no secret as a part of `other-plain-words`.
      const joined =
        !/\d/.test(value) && (/\w[_-]$/.test(text.slice(Math.max(0, start - 2), start)) || text[end] === "_");
      if (random || (whole && !joined)) longest = { kind, start, end, certain: false };
    }
    if (text[end - 1] === " ") end--;
    const cutShort = clipped && startsWord && end - start >= SHORTEST && CUT.test(text.slice(end, end + 2));
    return cutShort && end > (longest?.end ?? 0) ? { kind: NAMED_SECRET, start, end, certain: false } : longest;
  }
}

/** What follows a label in the texts that quote one. */
const CUT = /^(?:$|[…`\n"]|\. ?| [(→])/;

/** Where a long secret ends, or a key that begins as it does. */
function endOfLong(text: string, start: number, value: string): number {
  let length = DEPTH;
  while (length < value.length && text[start + length] === value[length]) length++;
  if (length === value.length) return start + length;
  REST_OF_KEY.lastIndex = start + length;
  REST_OF_KEY.test(text);
  return REST_OF_KEY.lastIndex;
}
