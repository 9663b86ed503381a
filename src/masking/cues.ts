const BITS = 6;
/** This many characters are looked up at once. */
const OPENING = 3;
const OPENINGS = 1 << (BITS * OPENING);
/** Six bits of a character. The two cases of a letter differ by 32 in ASCII, Latin-1 and Cyrillic, so they fold alike. */
const fold = (code: number): number => (code & 31) | (code >> 6 === 1 ? 32 : 0);

/**
 * Looks for many short texts at once, in either case. It looks each position up in a table, so unlike a regular
 * expression it takes no longer for a hundred cues than for one.
 */
export class Cues {
  /** For each opening, its place in `#groups`, or 0 if no cue opens so. */
  readonly #openings = new Uint16Array(OPENINGS);
  readonly #groups: string[][] = [[]];

  constructor(cues: Iterable<string>) {
    // A short cue starts many openings. It goes in first, so that longer cues with one of those openings inherit it.
    for (const cue of [...new Set(cues)].sort((a, b) => a.length - b.length)) {
      let first = 0;
      for (let at = 0; at < OPENING; at++) first = (first << BITS) | (at < cue.length ? fold(cue.charCodeAt(at)) : 0);
      const place = this.#groups.push([...this.#groups[this.#openings[first]!]!, cue]) - 1;
      this.#openings.fill(place, first, first + (1 << (BITS * Math.max(0, OPENING - cue.length))));
    }
  }

  /** Visits every cue in a text, in order. It may also take a character outside ASCII, or a sign, for another. */
  scan(text: string, visit: (cue: string, start: number) => void): void {
    const [openings, { length }] = [this.#openings, text];
    let opening = 0;
    for (let at = 0; at < length + OPENING - 1; at++) {
      opening = ((opening << BITS) & (OPENINGS - 1)) | (at < length ? fold(text.charCodeAt(at)) : 0);
      const place = openings[opening]!;
      if (place === 0) continue;
      const start = at - OPENING + 1;
      for (const cue of this.#groups[place]!) if (goesOn(text, start, cue)) visit(cue, start);
    }
  }
}

/** Whether the rest of a cue follows its opening. Some letters outside ASCII, such as ł, fold apart from their capitals. */
function goesOn(text: string, start: number, cue: string): boolean {
  if (start < 0 || start + cue.length > text.length) return false;
  for (let at = OPENING; at < cue.length; at++) {
    const code = cue.charCodeAt(at);
    if (code < 128 && fold(code) !== fold(text.charCodeAt(start + at))) return false;
  }
  return true;
}
