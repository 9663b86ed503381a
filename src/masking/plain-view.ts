import { MASKS } from "./finding.ts";

const raw = String.raw;
const EVERY_MASK = new RegExp(MASKS, "g");
const COLOUR = raw`(?:\x1b|\\u001b|\\x1b|\\033)\[[\d;]{0,20}[A-Za-z]`;
/** The escapes of text that is itself JSON, HTML or a URL, at any depth of nesting. */
const ESCAPE = raw`(?:&|\\u0026)(?:quot|#39);|\\{1,8}(?:["'nrt]|u[\da-fA-F]{4})|%20(?<=(?:[Bb]earer|Basic)%20)`;
const NOISE = new RegExp(raw`${COLOUR}|${ESCAPE}|\r`, "g");
/** Looking for these first is faster, since most texts hold none. */
const NOISE_STARTS = ["\\", "\x1b", "&", "%", "\r"];

const MEANINGS: Record<string, string> = { n: "\n", t: "\t", '"': '"', "'": "'", "quot;": '"', "#39;": "'" };

function plain(noise: string): string {
  const escaped = noise.replace(/^(?:&|\\u0026(?=.)|\\+)/, "");
  if (!/^u\w{4}$/.test(escaped)) return (MEANINGS[escaped] ?? "").padStart(noise.length);
  // Spaces would cut a value in two, so any other character than a quote or a bracket fills its escape's place.
  const character = String.fromCharCode(Number.parseInt(escaped.slice(1), 16));
  return character.padStart(noise.length, /["'<>]/.test(character) ? " " : character);
}

/**
 * A text with its escapes and colour codes spelled plainly, so that one search serves JSON inside JSON too. Each
 * replacement is as long as what it replaces, so a position in the view is the same position in the text.
 */
export function plainView(text: string): string {
  // A mask's own words must not be taken for a name, so that masking twice changes nothing.
  const view = text.includes("[masked ") ? text.replace(EVERY_MASK, (mask) => "*".repeat(mask.length)) : text;
  return NOISE_STARTS.some((start) => view.includes(start)) ? view.replace(NOISE, plain) : view;
}
