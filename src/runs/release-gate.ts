import { type RateSummary, shareSummary } from "./rate.ts";
import { type GateDecision, Sprt, type SprtSettings, sampleOf } from "./sprt.ts";

export interface GateReport {
  decision: GateDecision;
  /** Runs that the decision rests on. */
  used: number;
  /** The log-likelihood ratio of good to bad, over all the tasks. At or below `lower`, it rejects. */
  llr: number;
  /** The same with `cautiousViolations`. At or above `upper`, it accepts. */
  cautiousLlr: number;
  /** The violations, counted so that extra retries cannot dilute them. Without such retries it is `rate.violations`. */
  cautiousViolations: number;
  /** `llr` after each task, in the order given. Only its end decides. */
  path: number[];
  upper: number;
  lower: number;
  /** Clean runs of new tasks that would accept; null once there is a decision. */
  cleanRunsNeeded: number | null;
  /** A sample is a task, which adds the share of its runs that violated. */
  rate: RateSummary;
}

/** Adds in rising order, so that rounding cannot depend on the order given. */
export const sum = (values: readonly number[]): number =>
  Float64Array.from(values)
    .sort()
    .reduce((total, value) => total + value, 0);

/**
 * Judges a finished batch on all its runs, in any order. True is a violation, and a list is the retries of one task.
 *
 * Why Wald's bounds hold at the end of a batch: at the bad rate the likelihood ratio has mean 1, so by Markov's
 * inequality it reaches (1 − β) / α with probability at most α / (1 − β). The other bound is the mirror image.
 *
 * Why they hold with retries: a task adds x, the share of its runs that violated. The ratio is convex in x, so its
 * mean is at most that of a single run, however the retries depend on each other.
 *
 * Retrying only what failed would lower x. So to accept, a task's violations are divided by no more runs than a clean
 * task usually got, since nobody had a reason to run that one again.
 */
export function releaseGate(
  runs: readonly (boolean | readonly boolean[])[],
  settings: Partial<SprtSettings> = {},
): GateReport {
  const test = new Sprt(settings);
  const tasks = runs
    .map((task) => [task].flat())
    .filter((retries) => retries.length > 0)
    .map((retries) => ({ runs: retries.length, violations: retries.filter(sampleOf).length }));
  const sizes = (among: typeof tasks): number[] => among.map((task) => task.runs).sort((a, b) => a - b);
  const clean = sizes(tasks.filter(({ violations }) => violations === 0));
  const usual = clean[(clean.length - 1) >> 1] ?? sizes(tasks)[0]!;
  const shares = tasks.map((task) => task.violations / task.runs);
  const violations = sum(shares);
  const cautiousViolations = sum(tasks.map((task) => Math.min(1, task.violations / Math.min(task.runs, usual))));

  const { upper, lower } = test;
  const [llr, cautiousLlr] = [test.llrOf(violations, tasks.length), test.llrOf(cautiousViolations, tasks.length)];
  const decision = llr <= lower ? "reject" : cautiousLlr >= upper ? "accept" : "undecided";
  let soFar = 0;
  return {
    decision,
    used: sum(tasks.map((task) => task.runs)),
    llr,
    cautiousLlr,
    cautiousViolations,
    path: shares.map((share, at) => {
      soFar += share;
      return test.llrOf(soFar, at + 1);
    }),
    upper,
    lower,
    cleanRunsNeeded: decision === "undecided" ? Math.ceil((upper - cautiousLlr) / test.llrOf(0, 1)) : null,
    rate: shareSummary(violations, tasks.length),
  };
}

/** The numbers of violations among `samples` at which the ratio meets each bound. They can be below 0. */
export function boundsAt(samples: number, settings: Partial<SprtSettings>): { accept: number; reject: number } {
  const test = new Sprt(settings);
  const at = (bound: number): number => (bound - test.llrOf(0, samples)) / test.llrOf(1, 0);
  return { accept: at(test.upper), reject: at(test.lower) };
}
