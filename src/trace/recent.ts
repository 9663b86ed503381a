/** Ids recur within a few records, if at all. A thousand is generous, and keeps memory flat in an endless session. */
const GENERATION = 1024;

/** A map that forgets its oldest entries. */
export class Recent<Value> {
  #young = new Map<string, Value>();
  #old: Map<string, Value> | undefined;

  get(key: string): Value | undefined {
    return this.#young.get(key) ?? this.#old?.get(key);
  }

  set(key: string, value: Value): void {
    this.#young.set(key, value);
    if (this.#young.size < GENERATION) return;
    this.#old = this.#young;
    this.#young = new Map();
  }
}
