/** The search language. The store and the page both go by it, so a query finds the same in either. */

import { Homes } from "../masking/homes.ts";
import { InputError } from "../trace/input-error.ts";

/** Words that must stand together, in this order. */
export interface Phrase {
  words: string[];
  /** The last word may go on. */
  open: boolean;
  /** It must be in the path of a file that the step touched. */
  inFiles: boolean;
}

/** What one entry must meet. */
export interface EntryQuery {
  phrases: Phrase[];
  failed: boolean | undefined;
  /** Milliseconds since 1970: from `after`, and up to but not including `before`. */
  after: number | undefined;
  before: number | undefined;
}

export const SESSION_FILTERS = ["project", "agent", "outcome", "session"] as const;

/** Of the values of one filter, a session must meet any. */
export type SearchQuery = EntryQuery & Record<(typeof SESSION_FILTERS)[number], string[]>;

const LONGEST_QUERY = 1000;
const DAY = 24 * 3_600_000;
const UNITS: Record<string, number> = { h: DAY / 24, d: DAY, w: 7 * DAY, y: 365 * DAY };
/** These scripts put no space between words, so each character counts as one. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu;
const TERM = /(?:([a-z]+):)?(?:["“”]([^"“”]*)["“”]?|(\S*))/gi;

/** A text's words, without case or accents. Anything but a letter or a digit separates them. */
export function searchWords(text: string): string[] {
  const plain = text.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "");
  return plain.replace(UNSPACED, " $& ").match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** The milliseconds in `12h`, `90d`, `6w` or `1y`. */
export function parseAge(text: string): number | undefined {
  const [, count, unit] = /^(\d{1,6})([hdwy])$/i.exec(text) ?? [];
  return unit === undefined ? undefined : Number(count) * UNITS[unit.toLowerCase()]!;
}

/** The start and end of a day or month in local time, or the moment that an age such as `7d` points back to. */
export function parsePeriod(text: string, now: number): [start: number, end: number] {
  const age = parseAge(text);
  if (age !== undefined) return [now - age, now - age];
  const today = new Date(now);
  const daysAgo = ["today", "yesterday"].indexOf(text.toLowerCase());
  const [year, month, day] =
    daysAgo >= 0
      ? [today.getFullYear(), today.getMonth() + 1, today.getDate() - daysAgo]
      : (/^\d{4}-\d\d?(?:-\d\d?)?$/.exec(text)?.[0].split("-").map(Number) ?? []);
  const start = new Date(year!, month! - 1, day ?? 1);
  if (daysAgo < 0 && start.getMonth() + 1 !== month) {
    throw new InputError(`"${text}" is not a date. Write 2026-03-14, 2026-03, today, yesterday, or an age such as 7d.`);
  }
  const end = day === undefined ? new Date(year!, month!, 1) : new Date(year!, month! - 1, day + 1);
  return [start.getTime(), end.getTime()];
}

/** @example parseQuery('"pip install" failed: project:shop since:7d', Date.now()) */
export function parseQuery(text: string, now: number): SearchQuery {
  if (text.length > LONGEST_QUERY) throw new InputError(`A search has at most ${LONGEST_QUERY} characters.`);
  const query: SearchQuery = {
    ...{ phrases: [], failed: undefined, after: undefined, before: undefined },
    ...{ project: [], agent: [], outcome: [], session: [] },
  };
  const addPhrase = (phrase: string, inFiles = false): void => {
    // The store has `~` in place of a home folder.
    const words = searchWords(new Homes().mask(phrase, () => {}));
    if (words.length > 0) query.phrases.push({ words, open: phrase.endsWith("*"), inFiles });
  };
  for (const [whole, prefix, quoted, bare] of text.matchAll(TERM)) {
    const [name, value] = [prefix?.toLowerCase(), quoted ?? bare!];
    const filter = SESSION_FILTERS.find((each) => each === name);
    if (name === "failed") {
      query.failed = !/^(?:no|false)$/i.test(value);
      if (!/^(?:yes|true|no|false)$/i.test(value)) addPhrase(value);
    } else if (value === "") addPhrase(filter || /^(?:file|since|after|before|until|on)$/.test(name!) ? "" : whole);
    else if (filter) query[filter].push(value.toLowerCase());
    else if (name === "file") addPhrase(value, true);
    else if (name === "since" || name === "after") query.after = parsePeriod(value, now)[0];
    else if (name === "before") query.before = parsePeriod(value, now)[0];
    else if (name === "until") query.before = parsePeriod(value, now)[1];
    else if (name === "on" && parseAge(value) !== undefined)
      throw new InputError(`on: takes a day or a month. For the last ${value}, write since:${value}.`);
    else if (name === "on") [query.after, query.before] = parsePeriod(value, now);
    // Anything else with a colon is text, such as `error:ENOENT` or an address.
    else addPhrase(name ? whole : value);
  }
  return query;
}
