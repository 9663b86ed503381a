/** Examples for a multinomial logistic regression. */
export interface Examples {
  /** `inputs[example * width + input]` */
  inputs: Float32Array;
  width: number;
  /** From 1; 0 is the class that the others are measured against. */
  targets: Uint8Array;
  weights: Float32Array;
}

/** Arrays have a row per class: the weight of each input, then the bias. */
export interface Prior {
  /** Where each weight stays when the examples say nothing about it. */
  mean: Float64Array;
  lower: Float64Array;
  upper: Float64Array;
  /** The pull towards the mean, on inputs scaled to unit variance. */
  ridge: number;
}

const UPDATES = 1500;
const BATCH = 128;
const FIRST_RATE = 0.04;
/** Added to each input's deviation, so that a rare input is not blown up. */
const LEAST_DEVIATION = 0.05;
/** Stepping through the cumulative weights by the golden ratio samples examples evenly, with no generator. */
const GOLDEN = (Math.sqrt(5) - 1) / 2;

function moments({ inputs, width, weights }: Examples, total: number): { centre: Float64Array; scale: Float64Array } {
  const centre = new Float64Array(width);
  const squares = new Float64Array(width);
  for (let example = 0; example < weights.length; example++) {
    for (let at = 0; at < width; at++) {
      const input = inputs[example * width + at]!;
      centre[at]! += (weights[example]! * input) / total;
      squares[at]! += (weights[example]! * input * input) / total;
    }
  }
  return {
    centre,
    scale: squares.map((square, at) => Math.sqrt(Math.max(0, square - centre[at]! ** 2)) + LEAST_DEVIATION),
  };
}

function firstAbove(sorted: Float64Array, value: number): number {
  let low = 0;
  for (let high = sorted.length - 1; low < high; ) {
    const middle = (low + high) >> 1;
    if (sorted[middle]! > value) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Adds one example's gradient of the log loss. */
function addGradient(
  theta: Float64Array,
  row: Float64Array,
  target: number,
  odds: Float64Array,
  gradient: Float64Array,
): void {
  let total = 1;
  for (let kind = 0; kind < odds.length; kind++) {
    let logOdds = 0;
    for (let at = 0; at < row.length; at++) logOdds += theta[kind * row.length + at]! * row[at]!;
    odds[kind] = Math.exp(Math.min(logOdds, 50));
    total += odds[kind]!;
  }
  for (let kind = 0; kind < odds.length; kind++) {
    const residual = odds[kind]! / total - +(target === kind + 1);
    for (let at = 0; at < row.length; at++) gradient[kind * row.length + at]! += residual * row[at]!;
  }
}

/**
 * The weights of least penalised log loss within their bounds, by projected Adam (Kingma and Ba 2015). It is
 * deterministic, and takes the same time whatever the number of examples.
 */
export function fitRegression(examples: Examples, prior: Prior): Float64Array {
  const { inputs, width, targets } = examples;
  let total = 0;
  const cumulative = Float64Array.from(examples.weights, (weight) => (total += weight));
  const { centre, scale } = moments(examples, total);
  const row = new Float64Array(width + 1).fill(1);
  const isBias = (at: number): boolean => at % row.length === width;
  const scaled = (value: number, at: number): number => (isBias(at) ? value : value * scale[at % row.length]!);
  const [mean, lower, upper] = [prior.mean.map(scaled), prior.lower.map(scaled), prior.upper.map(scaled)];
  const theta = mean.slice();
  const [gradient, momentum, variance] = [theta.map(() => 0), theta.map(() => 0), theta.map(() => 0)];
  const odds = new Float64Array(theta.length / row.length);

  for (let update = 1, position = 0; update <= UPDATES; update++) {
    gradient.fill(0);
    for (let draw = 0; draw < BATCH; draw++) {
      position = (position + GOLDEN) % 1;
      const example = firstAbove(cumulative, position * total);
      for (let at = 0; at < width; at++) row[at] = (inputs[example * width + at]! - centre[at]!) / scale[at]!;
      addGradient(theta, row, targets[example]!, odds, gradient);
    }
    const rate = FIRST_RATE * (1 - (update - 1) / UPDATES) * Math.sqrt(1 - 0.99 ** update);
    for (let at = 0; at < theta.length; at++) {
      const slope = gradient[at]! / BATCH + (isBias(at) ? 0 : (prior.ridge * (theta[at]! - mean[at]!)) / total);
      momentum[at]! += 0.1 * (slope - momentum[at]!);
      variance[at]! += 0.01 * (slope * slope - variance[at]!);
      const moved = theta[at]! - (rate * momentum[at]!) / (Math.sqrt(variance[at]!) + 1e-6);
      theta[at] = Math.min(upper[at]!, Math.max(lower[at]!, moved));
    }
  }

  for (let at = 0; at < theta.length; at++) {
    if (isBias(at)) continue;
    const input = at % row.length;
    theta[at]! /= scale[input]!;
    theta[at - input + width]! -= theta[at]! * centre[input]!;
  }
  return theta;
}
