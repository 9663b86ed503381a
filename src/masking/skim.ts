/** The short cuts of the store, which searches every output and edit of a session, and what makes up for them. */

import { anyOf } from "../facts/any-of.ts";
import { NAMED_SECRET, type Secret } from "./finding.ts";
import { isPlaceholder, looksRandom, looksStrong } from "./values.ts";

/** Code is full of these words, and looking around each would double the time of indexing. */
const COMMON_IN_CODE = new Set(["token", "key", "auth"]);
/** Such a word is looked at only if one of these follows it: */
const VALUE_AHEAD = new RegExp(
  anyOf(
    // an assignment of more than a short word or a call,
    /[\w-]{1,60}\b[^\w\n(]{0,16}[:=][^\w\n]{0,40}(?:\w[^\s(]{5}|\w{4,5}\b(?![ (.]\w))/,
    // the end of a line that is no code, and so may be a heading,
    /[^\n.()]{0,120}(?:\n|$)/,
    // or, soon, a word that mixes letters with digits or signs.
    /[\s\S]{0,160}?[\d!@#$%^*](?:[a-z]|(?<=[a-z].))/,
  ),
  "iy",
);

/** Whether a value may stand near the stem of a name. */
export function mayHaveValue(text: string, stem: string, start: number): boolean {
  VALUE_AHEAD.lastIndex = start;
  return !COMMON_IN_CODE.has(stem) || VALUE_AHEAD.test(text);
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
