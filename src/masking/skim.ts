/**
 * A cheap way to the secrets of a long session. Searching every output for secrets would cost ten times as much as
 * parsing it, so only the passages that announce one are searched.
 */

import { NAMED_SECRET, type Secret } from "./finding.ts";
import { isPlaceholder, looksRandom, looksStrong } from "./values.ts";

const raw = String.raw;
const UUID = raw`-[\da-f]{4}-[\da-f]{4}-`;
const GIVEN = raw`\w{0,12}(?:["'\\]{0,3} ?[:=]| is) {0,4}["'\\]{0,3}[^\s"'(]{6}`;
/** Follows the words that are common in code, which count only where a value is given to them. */
const VALUED = `(?:${GIVEN}|.{1,40}${UUID})`;
/** Words that begin alike share their beginning, which makes the search a third faster. */
const ANNOUNCEMENT = new RegExp(
  [
    `p(?:ass(?:w|phrase|code|${VALUED})|(?:wd|sk)${VALUED})`,
    `secret|c(?:redential|ookie${VALUED})|mnemonic|bearer|(?:token|key|auth)${VALUED}`,
    raw`://[^\s/:@]{0,60}:[^\s/@]{1,200}@`,
  ].join("|"),
  "gi",
);
/** Enough for the rest of the line, and for a short list or table under a heading. */
const BEFORE = 120;
const AFTER = 400;

/** The stretches of a text around words that announce a secret. They do not overlap. */
export function tellingPassages(text: string): string[] {
  const stretches: [start: number, end: number][] = [];
  ANNOUNCEMENT.lastIndex = 0;
  for (let match = ANNOUNCEMENT.exec(text); match; match = ANNOUNCEMENT.exec(text)) {
    const before = text.slice(Math.max(0, match.index - BEFORE), match.index);
    const start = match.index - before.length + before.lastIndexOf("\n") + 1;
    const reach = match.index + AFTER;
    // A passage ends with a line, so that it cuts no value in two.
    const rest = text.slice(reach, reach + AFTER).indexOf("\n");
    const end = reach + (rest < 0 ? AFTER : rest);
    const last = stretches.at(-1);
    if (last && start <= last[1]) last[1] = end;
    else stretches.push([start, end]);
  }
  return stretches.map(([start, end]) => text.slice(start, end));
}

const ASKS = /\benv\b|printenv|passw|pgpass|netrc|npmrc|pypirc|secret|credential|vault|keychain|\.(?:pem|tfvars)\b/i;

/** Whether a command or path names something that holds secrets in any layout. */
export function asksForSecrets(label: string): boolean {
  return ASKS.test(label);
}

const WORD = /[^\s"'`=]{8,}/g;
const KEY_LIKE = /[\w+-]{16,}/g;
/** As long as most keys in hexadecimal, and shorter than a commit's hash. */
const HEX_KEY = /^[\da-f]{32}$/;

function looksGenerated(word: string): boolean {
  return HEX_KEY.test(word) || (/\d/.test(word) && /[a-z]/.test(word) && /[A-Z]/.test(word) && looksRandom(word));
}

/** Words that look like a key or a strong password. Skimming may have missed their source, so all count as secrets. */
export function generatedWords(text: string): Secret[] {
  const found: Secret[] = [];
  const add = (start: number, value: string): void => {
    if (!isPlaceholder(value)) found.push({ kind: NAMED_SECRET, start, end: start + value.length, certain: false });
  };
  if (!/\d/.test(text)) return found;
  for (let match = WORD.exec(text); match; match = WORD.exec(text)) {
    const [word] = match;
    if (!/\d/.test(word)) continue;
    if (looksStrong(word)) add(match.index, word);
    for (let key = KEY_LIKE.exec(word); key; key = KEY_LIKE.exec(word)) {
      if (looksGenerated(key[0])) add(match.index + key.index, key[0]);
    }
  }
  return found;
}
