/** Past these, warnings are counted and no longer listed. */
const LINES_LISTED = 20;
const MESSAGES_LISTED = 20;

/** What was left out of one file, in bounded space. */
export class Warnings {
  #skipped = 0;
  readonly #lines: number[] = [];
  readonly #messages = new Set<string>();

  get skipped(): number {
    return this.#skipped;
  }

  skip(line: number): void {
    this.#skipped += 1;
    if (this.#lines.length < LINES_LISTED) this.#lines.push(line);
  }

  add(message: string): void {
    if (this.#messages.size < MESSAGES_LISTED) this.#messages.add(message);
  }

  list(): string[] {
    if (this.#skipped === 0) return [...this.#messages];
    const unlisted = this.#skipped - this.#lines.length;
    const lines = `${this.#lines.join(", ")}${unlisted > 0 ? ` and ${unlisted} more` : ""}`;
    const summary =
      this.#skipped === 1
        ? `Skipped 1 line that is not a JSON record: line ${lines}.`
        : `Skipped ${this.#skipped} lines that are not JSON records: lines ${lines}.`;
    return [summary, ...this.#messages];
  }
}
