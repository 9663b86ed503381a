/** A multivariate Hawkes process with an exponential kernel, in time counted in steps (Hawkes 1971). */

export const EVENT_TYPES = ["success", "error", "user", "call"] as const;

/** Left to decay for ever, an echo becomes a subnormal number, and arithmetic on those is very slow. */
const FAINTEST = 1e-15;

export interface Hawkes {
  /** μ: events per step of each type when nothing has happened lately. */
  baseline: number[];
  /** α: `excitation[type][cause]` */
  excitation: number[][];
  /** β */
  decay: number;
}

/**
 * Moves one step on. `echoes[k]` is Σ mark · exp(−β · age) over past events of type k, which is all that the
 * process needs of its history; `marks` are the events of the step just ended.
 */
export function excite(hawkes: Hawkes, echoes: number[], marks: ArrayLike<number>): void {
  const fade = Math.exp(-hawkes.decay);
  for (let type = 0; type < echoes.length; type++) {
    const echo = (echoes[type]! + marks[type]!) * fade;
    echoes[type] = echo < FAINTEST ? 0 : echo;
  }
}

/** λ = μ + Σ α · echo */
export function intensity(hawkes: Hawkes, echoes: ArrayLike<number>, type: number): number {
  const row = hawkes.excitation[type]!;
  let rate = hawkes.baseline[type]!;
  for (let cause = 0; cause < row.length; cause++) rate += row[cause]! * echoes[cause]!;
  return rate;
}

/** The spectral radius of α/β, by Gelfand's formula. The process is stable while it is below 1. */
export function branchingRatio({ excitation, decay }: Hawkes): number {
  const rounds = 2000;
  let vector = excitation.map(() => 1);
  let logGrowth = 0;
  for (let round = 0; round < rounds; round++) {
    const image = excitation.map((row) => row.reduce((sum, alpha, cause) => sum + alpha * vector[cause]!, 0));
    const norm = Math.max(...image);
    if (norm === 0) return 0;
    logGrowth += Math.log(norm);
    vector = image.map((value) => value / norm);
  }
  return Math.exp(logGrowth / rounds) / decay;
}
