/** Gradient boosting with monotone splits (Friedman 2001; Chen and Guestrin 2016). */
import { INPUT_NAMES, INPUTS, signOf } from "../signals/signals.ts";
import { type Random, seededRandom } from "./random.ts";
import { baseOdds } from "./regression.ts";
import { type Forest, LEAVES, SPLITS, type Tree } from "./trees.ts";

export interface TreeExample {
  x: Float32Array;
  target: boolean;
  weight: number;
}

const BOOSTING = {
  trees: 80,
  rate: 0.2,
  /** Each tree sees this share of the inputs, which keeps it from leaning on a few. */
  inputShare: 0.25,
  /** Each tree sees the examples that are fitted worst, and this share of the rest. */
  easyShare: 0.15,
  ridge: 30,
  /** A leaf needs this much curvature: about four times as many doubtful steps. */
  leastLeaf: 8,
};
const BINS = 16;
const EASY_GRADIENT = 0.05;
const SAMPLED = 4000;

/** Cuts at the quantiles of an input's values above 0. */
function cutsOf(examples: readonly TreeExample[], input: number): number[] {
  const stride = Math.ceil(examples.length / SAMPLED);
  const values: number[] = [];
  for (let at = 0; at < examples.length; at += stride)
    if (examples[at]!.x[input]! > 0.01) values.push(examples[at]!.x[input]!);
  const sorted = Float32Array.from(values).sort();
  // Trouble lies in the upper tail, so the cuts are closer there.
  const quantile = (bin: number): number => sorted[Math.floor(sorted.length * (1 - (1 - bin / (BINS - 1)) ** 2))]!;
  const cuts = Array.from({ length: sorted.length && BINS - 1 }, (_, bin) => +(0.98 * quantile(bin)).toPrecision(2));
  return [...new Set(cuts)];
}

interface Data {
  random: Random;
  cuts: number[][];
  /** For each input, each example's bin. */
  bins: Uint8Array[];
  gradients: Float64Array;
  curvatures: Float64Array;
}

interface Grown extends Tree {
  /** For each split, its input's bins and the last bin that goes left. */
  asks: ([Uint8Array, number] | undefined)[];
}

function grow(
  data: Data,
  inputs: number[],
  tree: Grown,
  node: number,
  rows: Int32Array,
  low: number,
  high: number,
): void {
  const { gradients, curvatures } = data;
  let [gradient, curvature] = [0, 0];
  for (const row of rows) {
    gradient += gradients[row]!;
    curvature += curvatures[row]!;
  }
  const best = (g: number, h: number): number => Math.max(low, Math.min(high, -g / (h + BOOSTING.ridge)));
  const gainOf = (g: number, h: number, value: number): number => -value * (2 * g + (h + BOOSTING.ridge) * value);
  const value = best(gradient, curvature);
  if (node >= SPLITS) {
    tree.leaves[node - SPLITS] = BOOSTING.rate * value;
    return;
  }
  let split = { gain: gainOf(gradient, curvature, value), input: -1, bin: 0, middle: 0, sign: 0 };
  for (const input of inputs) {
    const bins = data.bins[input]!;
    const sign = signOf(input);
    // One cut drawn at random, in place of the best, makes the trees less alike (Geurts, Ernst and Wehenkel 2006).
    const bin = Math.floor(data.random() * data.cuts[input]!.length);
    let [g, h] = [0, 0];
    for (let at = 0; at < rows.length; at++) {
      const row = rows[at]!;
      if (bins[row]! <= bin) continue;
      g += gradients[row]!;
      h += curvatures[row]!;
    }
    if (Math.min(h, curvature - h) < BOOSTING.leastLeaf) continue;
    const [left, right] = [best(gradient - g, curvature - h), best(g, h)];
    const gain = gainOf(gradient - g, curvature - h, left) + gainOf(g, h, right);
    if (sign * (right - left) > 0 && gain > split.gain) split = { gain, input, bin, middle: (left + right) / 2, sign };
  }
  const { input, bin, middle, sign } = split;
  if (input < 0) {
    for (const child of [1, 2]) grow(data, [], tree, 2 * node + child, rows, low, high);
    return;
  }
  const bins = data.bins[input]!;
  tree.inputs[node] = INPUT_NAMES[input]!;
  tree.cuts[node] = data.cuts[input]![bin]!;
  tree.asks[node] = [bins, bin];
  // No leaf on the safer side may rise above a leaf on the other, or more of a bad sign could lower the score.
  const [lower, upper] = [
    [low, middle],
    [middle, high],
  ] as const;
  const [left, right] = sign > 0 ? [lower, upper] : [upper, lower];
  grow(
    data,
    inputs,
    tree,
    2 * node + 1,
    rows.filter((row) => bins[row]! <= bin),
    left[0],
    left[1],
  );
  grow(
    data,
    inputs,
    tree,
    2 * node + 2,
    rows.filter((row) => bins[row]! > bin),
    right[0],
    right[1],
  );
}

/** Deterministic. The score can only rise with a signal that speaks against the agent, and fall with one that reassures. */
export function fitTrees(examples: readonly TreeExample[], usable: readonly number[]): Omit<Forest, "linear"> {
  const count = examples.length;
  const random = seededRandom(1);
  const data: Data = {
    random,
    cuts: [],
    bins: new Array(INPUTS),
    gradients: new Float64Array(count),
    curvatures: new Float64Array(count),
  };
  for (const input of usable) {
    data.cuts[input] = cutsOf(examples, input);
    data.bins[input] = new Uint8Array(count);
  }
  examples.forEach(({ x }, row) => {
    for (const input of usable) {
      const cuts = data.cuts[input]!;
      let bin = 0;
      while (bin < cuts.length && x[input]! > cuts[bin]!) bin++;
      data.bins[input]![row] = bin;
    }
  });
  const bias = baseOdds(examples);
  const logOdds = new Float64Array(count).fill(bias);
  const chosen = new Int32Array(count);
  const trees: Tree[] = [];
  while (trees.length < BOOSTING.trees) {
    let size = 0;
    for (let row = 0; row < count; row++) {
      const { target, weight } = examples[row]!;
      const chance = 1 / (1 + Math.exp(-logOdds[row]!));
      const share = weight * Math.abs(chance - +target) > EASY_GRADIENT ? 1 : BOOSTING.easyShare;
      if (random() >= share) continue;
      data.gradients[row] = (weight * (chance - +target)) / share;
      data.curvatures[row] = (weight * chance * (1 - chance)) / share;
      chosen[size++] = row;
    }
    const blank = { inputs: Array(SPLITS).fill(""), cuts: Array(SPLITS).fill(0), leaves: Array(LEAVES).fill(0) };
    const grown: Grown = { ...blank, asks: [] };
    const inputs = usable.filter(() => random() < BOOSTING.inputShare);
    grow(data, inputs, grown, 0, chosen.subarray(0, size), -Infinity, Infinity);
    for (let row = 0; row < count; row++) {
      let node = 0;
      while (node < SPLITS) {
        const ask = grown.asks[node];
        node = 2 * node + 1 + +(ask !== undefined && ask[0][row]! > ask[1]);
      }
      logOdds[row]! += grown.leaves[node - SPLITS]!;
    }
    trees.push(blank);
  }
  return { bias, trees };
}
