import { INPUT_NAMES, signalOf } from "../signals/signals.ts";

const DEPTH = 3;
export const LEAVES = 2 ** DEPTH;
export const SPLITS = LEAVES - 1;

/**
 * A full tree. Split `n` sends a step to node `2n + 2` if its input is above its cut, and otherwise to `2n + 1`. A
 * split whose input is "" asks nothing.
 */
export interface Tree {
  inputs: string[];
  cuts: number[];
  leaves: number[];
}

/** The log-odds of derailment are the bias, plus a weighted sum of the inputs, plus one leaf of each boosted tree. */
export interface Forest {
  bias: number;
  /** By the name of the input. */
  linear: Record<string, number>;
  trees: Tree[];
}

const NODES = SPLITS + LEAVES;

/** A forest in flat arrays, to be walked quickly. */
export class PackedForest {
  readonly #bias: number;
  readonly #weighted: Uint16Array;
  readonly #weights: Float64Array;
  readonly #inputs: Uint16Array;
  readonly #cuts: Float64Array;
  /** For a leaf its value; for a split, the lowest leaf below it. */
  readonly #values: Float64Array;

  constructor({ bias, linear, trees }: Forest) {
    this.#bias = bias;
    this.#inputs = new Uint16Array(trees.length * NODES);
    this.#cuts = new Float64Array(trees.length * NODES);
    const values = new Float64Array(trees.length * NODES);
    const indices = new Map(INPUT_NAMES.map((name, at) => [name, at]));
    this.#weighted = Uint16Array.from(Object.keys(linear), (name) => indices.get(name)!);
    this.#weights = Float64Array.from(Object.values(linear));
    trees.forEach(({ inputs, cuts, leaves }, tree) => {
      const root = tree * NODES;
      values.set(leaves, root + SPLITS);
      for (let node = SPLITS - 1; node >= 0; node--) {
        this.#inputs[root + node] = indices.get(inputs[node]!) ?? 0;
        this.#cuts[root + node] = inputs[node] ? cuts[node]! : Infinity;
        values[root + node] = Math.min(values[root + 2 * node + 1]!, values[root + 2 * node + 2]!);
      }
    });
    this.#values = values;
  }

  logOdds(x: ArrayLike<number>): number {
    const inputs = this.#inputs;
    const cuts = this.#cuts;
    const values = this.#values;
    const [weighted, weights] = [this.#weighted, this.#weights];
    let total = this.#bias;
    for (let at = 0; at < weights.length; at++) total += weights[at]! * x[weighted[at]!]!;
    for (let root = 0; root < values.length; root += NODES) {
      let node = 1 + +(x[inputs[root]!]! > cuts[root]!);
      node = 2 * node + 1 + +(x[inputs[root + node]!]! > cuts[root + node]!);
      node = 2 * node + 1 + +(x[inputs[root + node]!]! > cuts[root + node]!);
      total += values[root + node]!;
    }
    return total;
  }

  /** Adds to each signal's share its part of the sum, and what it raised the lowest leaf still in reach by. */
  explain(x: Float64Array, shares: Float64Array): void {
    for (let at = 0; at < this.#weights.length; at++) {
      const input = this.#weighted[at]!;
      shares[signalOf(input)]! += this.#weights[at]! * x[input]!;
    }
    const values = this.#values;
    for (let root = 0; root < values.length; root += NODES) {
      for (let node = 0; node < SPLITS; ) {
        const input = this.#inputs[root + node]!;
        const next = 2 * node + 1 + +(x[input]! > this.#cuts[root + node]!);
        shares[signalOf(input)]! += values[root + next]! - values[root + node]!;
        node = next;
      }
    }
  }
}
