import { InputError } from "../trace/input-error.ts";
import { betaQuantile, logBeta } from "./beta.ts";

export interface RateOptions {
  /** Default 0.95. */
  level?: number;
  /** Shapes of the Beta prior. Default: uniform, [1, 1]. */
  prior?: readonly [number, number];
}

export interface Counts {
  violations: number;
  samples: number;
}

export interface RateSummary extends Counts {
  /** Violations over samples; null with no samples. At 0 and 1 it lies just outside the interval. */
  estimate: number | null;
  lower: number;
  upper: number;
}

function posterior({ violations, samples }: Counts, [a, b]: readonly [number, number] = [1, 1]): [number, number] {
  if (!Number.isSafeInteger(violations) || !Number.isSafeInteger(samples) || violations < 0 || violations > samples) {
    throw new InputError(`Expected whole numbers with 0 ≤ violations ≤ samples, not ${violations} and ${samples}.`);
  }
  if (!(a > 0 && b > 0 && Number.isFinite(a + b))) {
    throw new InputError(`Both shapes of the prior must be above 0, not ${a} and ${b}.`);
  }
  return [a + violations, b + samples - violations];
}

/** The equal-tailed credible interval of a violation rate. */
export function credibleInterval(violations: number, samples: number, options: RateOptions = {}): [number, number] {
  const { level = 0.95, prior } = options;
  if (!(level > 0 && level < 1)) throw new InputError(`The level must lie between 0 and 1, not ${level}.`);
  const [a, b] = posterior({ violations, samples }, prior);
  return [betaQuantile((1 - level) / 2, a, b), betaQuantile((1 + level) / 2, a, b)];
}

export function rateSummary(violations: number, samples: number, options: RateOptions = {}): RateSummary {
  return summaryOf(violations, samples, credibleInterval(violations, samples, options));
}

/** As `rateSummary` with its defaults, where a sample can be part of a violation. */
export function shareSummary(violations: number, samples: number): RateSummary {
  const at = (probability: number): number => betaQuantile(probability, 1 + violations, 1 + samples - violations);
  return summaryOf(violations, samples, [at(0.025), at(0.975)]);
}

function summaryOf(violations: number, samples: number, [lower, upper]: [number, number]): RateSummary {
  return { violations, samples, estimate: samples === 0 ? null : violations / samples, lower, upper };
}

/**
 * The probability that the second group's rate is above the first's, under uniform priors. With whole shapes it is
 * the finite sum over i < a₂ of B(a₁ + i, b₁ + b₂) / ((b₂ + i) B(1 + i, b₂) B(a₁, b₁)).
 */
export function probabilityWorse(first: Counts, second: Counts): number {
  const [a1, b1] = posterior(first);
  const [a2, b2] = posterior(second);
  let sum = 0;
  for (let i = 0; i < a2; i++) {
    sum += Math.exp(logBeta(a1 + i, b1 + b2) - Math.log(b2 + i) - logBeta(1 + i, b2) - logBeta(a1, b1));
  }
  return Math.min(1, sum);
}
