/** Texts are hashed by their two ends, so the cost does not grow with their length. */
const END_LENGTH = 400;

/** FNV-1a of a text's words and signs. Case, spacing and words with a digit (numbers, addresses, ids) are left out. */
export function shapeOf(text: string): number {
  let hash = 0x811c9dc5 | 0;
  let beforeWord = hash;
  let hasDigit = false;
  for (let at = 0; at < text.length; at++) {
    if (at === END_LENGTH) at = Math.max(at, text.length - END_LENGTH);
    const code = text.charCodeAt(at);
    const lower = code | 32;
    if (code >= 48 && code <= 57) {
      hash = beforeWord;
      hasDigit = true;
    } else if (lower >= 97 && lower <= 122) {
      if (!hasDigit) hash = Math.imul(hash ^ lower, 0x01000193);
    } else {
      if (code > 32) hash = Math.imul(hash ^ lower, 0x01000193);
      beforeWord = hash;
      hasDigit = false;
    }
  }
  return hash;
}

/** A short name for a text, the same for one error on another line or at another address. */
export function fingerprint(text: string): string {
  return (shapeOf(text) >>> 0).toString(16).padStart(8, "0");
}
