import type { Undo } from "./checkpoint.ts";

type ColumnType =
  | Uint8ArrayConstructor
  | Int32ArrayConstructor
  | Uint32ArrayConstructor
  | Float32ArrayConstructor
  | Float64ArrayConstructor;

/** Each column's type and how many values it holds per row. */
export type Layout = Record<string, readonly [type: ColumnType, width: number]>;
export type Columns<L extends Layout> = { [Name in keyof L]: InstanceType<L[Name][0]> };

/** A multiple of 8, like every later capacity, so that each column stays aligned in the shared buffer. */
const FIRST_CAPACITY = 16;

/** Rows of numbers in typed columns. The columns are replaced as the table grows, and are longer than `length`. */
export class Table<L extends Layout> {
  length = 0;
  columns: Columns<L>;
  readonly #layout: L;
  #capacity: number;

  constructor(layout: L, capacity: number = FIRST_CAPACITY) {
    this.#layout = layout;
    this.#capacity = 8 * Math.ceil(Math.max(capacity, 1) / 8);
    this.columns = this.#allocate();
  }

  /** Adds a row of zeros and returns its index. */
  append(): number {
    if (this.length === this.#capacity) {
      const old = this.columns;
      this.#capacity *= 2;
      this.columns = this.#allocate();
      for (const name in old) this.columns[name].set(old[name]);
    }
    return this.length++;
  }

  /** Going back drops the rows added since, and puts back those of the present rows that are `unfinished`. */
  checkpoint(unfinished: readonly number[] = []): Undo {
    const { length } = this;
    const widths = Object.entries(this.#layout).map(([name, [, width]]) => [name, width] as const);
    const saved = unfinished.flatMap((row) =>
      widths.map(
        ([name, width]) => [name, this.columns[name]!.slice(row * width, (row + 1) * width), row * width] as const,
      ),
    );
    return () => {
      for (const [name, width] of widths) this.columns[name]!.fill(0, length * width, this.length * width);
      for (const [name, values, offset] of saved) this.columns[name]!.set(values, offset);
      this.length = length;
    };
  }

  /** Copies row `i` of other columns to row `targets[i]` of this table. */
  scatter(from: Columns<L>, targets: Uint32Array): void {
    for (const name in this.#layout) {
      const [source, target, width] = [from[name], this.columns[name], this.#layout[name]![1]];
      for (let row = 0; row < targets.length; row++) {
        for (let at = 0; at < width; at++) target[targets[row]! * width + at] = source[row * width + at]!;
      }
    }
  }

  #allocate(): Columns<L> {
    const entries = Object.entries(this.#layout);
    const rowBytes = entries.reduce((total, [, [type, width]]) => total + type.BYTES_PER_ELEMENT * width, 0);
    const buffer = new ArrayBuffer(rowBytes * this.#capacity);
    let offset = 0;
    const columns = entries.map(([name, [type, width]]) => {
      const column = new type(buffer, offset, width * this.#capacity);
      offset += column.byteLength;
      return [name, column];
    });
    return Object.fromEntries(columns) as Columns<L>;
  }
}
