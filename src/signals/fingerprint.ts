/** Texts are hashed by their two ends, so the cost does not grow with their length. */
const END_LENGTH = 400;

/** A short name for a text that ignores numbers, case and spacing, so that one error on another line matches. */
export function fingerprint(text: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) {
    if (at === END_LENGTH) at = Math.max(at, text.length - END_LENGTH);
    const code = text.charCodeAt(at);
    if (code > 32 && (code < 48 || code > 57)) hash = Math.imul(hash ^ (code | 32), 0x01000193);
  }
  return (hash >>> 0).toString(16).padStart(8, "0");
}
