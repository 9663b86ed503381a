/** An example for a logistic regression. Only the inputs that are not 0 need be listed. */
export interface Example {
  inputs: ArrayLike<number>;
  values: ArrayLike<number>;
  target: boolean;
  weight: number;
}

export interface Prior {
  /** For each input: 1 if its weight may not be negative, -1 if it may not be positive, 0 if it is free. */
  signs: ArrayLike<number>;
  /** The pull of each weight towards 0. The bias has none. */
  ridge: number;
  updates?: number;
  /** About the most that a weight moves in one update. */
  firstRate?: number;
}

const UPDATES = 600;
const FIRST_RATE = 0.3;

/** The log-odds of the target when nothing else is known. */
export function baseOdds(examples: readonly Pick<Example, "target" | "weight">[]): number {
  const mass = (target: boolean): number =>
    examples.reduce((sum, it) => sum + (it.target === target ? it.weight : 0), 1);
  return Math.log(mass(true) / mass(false));
}

/** The weights of least penalised log loss, then the bias, by projected Adam (Kingma and Ba 2015) on all the examples. */
export function fitRegression(examples: readonly Example[], prior: Prior): Float64Array {
  const { signs, ridge, updates = UPDATES, firstRate = FIRST_RATE } = prior;
  const bias = signs.length;
  const theta = new Float64Array(bias + 1);
  const [gradient, momentum, variance] = [theta.slice(), theta.slice(), theta.slice()];
  theta[bias] = baseOdds(examples);
  for (let update = 1; update <= updates; update++) {
    for (let at = 0; at <= bias; at++) gradient[at] = at < bias ? ridge * theta[at]! : 0;
    for (const { inputs, values, target, weight } of examples) {
      let logOdds = theta[bias]!;
      for (let at = 0; at < inputs.length; at++) logOdds += theta[inputs[at]!]! * values[at]!;
      const residual = weight * (1 / (1 + Math.exp(-logOdds)) - +target);
      for (let at = 0; at < inputs.length; at++) gradient[inputs[at]!]! += residual * values[at]!;
      gradient[bias]! += residual;
    }
    const rate = firstRate * (1 - (update - 1) / updates) * Math.sqrt(1 - 0.95 ** update);
    for (let at = 0; at <= bias; at++) {
      momentum[at]! += 0.1 * (gradient[at]! - momentum[at]!);
      variance[at]! += 0.05 * (gradient[at]! ** 2 - variance[at]!);
      const moved = theta[at]! - (rate * momentum[at]!) / (Math.sqrt(variance[at]!) + 1e-6);
      theta[at] = moved * (signs[at] ?? 0) < 0 ? 0 : moved;
    }
  }
  return theta;
}

/** The `inputs` of an example that lists them all. */
export const indices = (count: number): number[] => Array.from({ length: count }, (_, at) => at);
