/** 95% intervals for the change from one version to another. Each value is one task's mean over its runs. */
import { betaCdf, betaQuantile } from "./beta.ts";
import { sum } from "./release-gate.ts";

export interface Change {
  first: number;
  second: number;
  /** Second less first. */
  change: number;
  /** Null where one task is all there is. */
  interval: [lower: number, upper: number] | null;
  /** Tasks behind it, on the smaller side. */
  tasks: number;
}

const TAIL = 0.025;
const NORMAL_QUANTILE = 1.959964;

export const mean = (values: readonly number[]): number => sum(values) / values.length;

function varianceOfMean(values: readonly number[]): number {
  const centre = mean(values);
  return sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1) / values.length;
}

/** Student's t, from P(|T| > t) = I(ν / (ν + t²); ν / 2, ½). */
function studentQuantile(freedom: number): number {
  return Math.sqrt(freedom * (1 / betaQuantile(2 * TAIL, freedom / 2, 0.5) - 1));
}

function changeOf(first: readonly number[], second: readonly number[]): Change {
  const [before, after] = [mean(first), mean(second)];
  const tasks = Math.min(first.length, second.length);
  return { first: before, second: after, change: after - before, interval: null, tasks };
}

const differences = (first: readonly number[], second: readonly number[]): number[] =>
  second.map((value, at) => value - first[at]!);

/** Student's interval on the differences or, unpaired, Welch's with the smaller side's degrees of freedom. */
export function meanChange(first: readonly number[], second: readonly number[], paired: boolean): Change {
  const result = changeOf(first, second);
  if (result.tasks < 2) return result;
  const variance = paired ? varianceOfMean(differences(first, second)) : varianceOfMean(first) + varianceOfMean(second);
  const reach = studentQuantile(result.tasks - 1) * Math.sqrt(variance);
  return { ...result, interval: [result.change - reach, result.change + reach] };
}

/**
 * Bonett and Price's interval (2012): Wald's, after adding one task won and one lost. It is widened to hold 0 unless
 * McNemar's exact test also finds a change, so it can decide the verdict however few the tasks are.
 */
function pairedInterval(changes: readonly number[]): [number, number] {
  const [total, squares] = [sum(changes), sum(changes.map((change) => change ** 2))];
  const size = changes.length + 2;
  const centre = total / size;
  const reach = NORMAL_QUANTILE * Math.sqrt(((squares + 2) / size - centre ** 2) / size);
  // With retries a task can be partly won. This unit keeps the test's variance at Σd², and is 1 without retries.
  const moved = sum(changes.map(Math.abs));
  const unit = squares / moved;
  const [more, fewer] = [(moved + Math.abs(total)) / 2 / unit, Math.max(0, moved - Math.abs(total)) / 2 / unit];
  const found = moved > 0 && betaCdf(0.5, more, fewer + 1) <= TAIL;
  const [lower, upper] = [Math.max(-1, centre - reach), Math.min(1, centre + reach)];
  return found ? [lower, upper] : [Math.min(0, lower), Math.max(0, upper)];
}

/** How far Clopper and Pearson's exact interval reaches below and above a rate. */
function exactReach(shares: readonly number[]): [below: number, above: number] {
  const [count, size] = [sum(shares), shares.length];
  const lower = count <= 0 ? 0 : betaQuantile(TAIL, count, size - count + 1);
  const upper = count >= size ? 1 : betaQuantile(1 - TAIL, count + 1, size - count);
  return [count / size - lower, upper - count / size];
}

/** The change in a rate. Unpaired, the two exact intervals are joined by Newcombe's square-and-add rule. */
export function rateChange(first: readonly number[], second: readonly number[], paired: boolean): Change {
  const result = changeOf(first, second);
  if (paired) return { ...result, interval: pairedInterval(differences(first, second)) };
  const [before, after] = [exactReach(first), exactReach(second)];
  const { change } = result;
  return { ...result, interval: [change - Math.hypot(after[0], before[1]), change + Math.hypot(after[1], before[0])] };
}
