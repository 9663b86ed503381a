/** Texts are hashed by their two ends, so the cost does not grow with their length. */
const END_LENGTH = 400;

/** FNV-1a of a text's letters and signs. Numbers, addresses, case and spacing are left out. */
export function shapeOf(text: string): number {
  let hash = 0x811c9dc5 | 0;
  let inAddress = false;
  for (let at = 0; at < text.length; at++) {
    if (at === END_LENGTH) at = Math.max(at, text.length - END_LENGTH);
    const code = text.charCodeAt(at);
    const lower = code | 32;
    if (code === 120 && text.charCodeAt(at - 1) === 48) inAddress = true;
    else if (code < 48 || code > 57) {
      inAddress &&= lower >= 97 && lower <= 102;
      if (code > 32 && !inAddress) hash = Math.imul(hash ^ lower, 0x01000193);
    }
  }
  return hash;
}

/** A short name for a text, the same for one error on another line or at another address. */
export function fingerprint(text: string): string {
  return (shapeOf(text) >>> 0).toString(16).padStart(8, "0");
}
