import type { Belief } from "../../monitor/assessment.ts";
import { ACTIONS, type Action } from "../../policy/pomdp.ts";
import { STATUSES } from "../../trace/events.ts";
import { countLeading } from "../bisect.ts";
import type { Session } from "../session.ts";
import { known } from "./text.ts";

export interface SeriesRange {
  from?: number | undefined;
  to?: number | undefined;
  /** At most this many buckets; a short range has one per step. */
  buckets: number;
  /** One agent's steps only. Default: all, each step with its own agent's values. */
  agent?: number | undefined;
}

/** A stretch of steps. It holds their worst values, so that no alarm is lost to downsampling. */
export interface Bucket {
  from: number;
  to: number;
  /** The step that `belief` and `intensities` are of: the alarm if there is one, else the least healthy. */
  step: number;
  belief: Belief;
  intensities: number[];
  cusum: number;
  alarm: boolean;
  action: Action;
  risk: number;
  /** How many steps it holds, which under one agent is fewer than it spans, and how many of those failed. */
  steps: number;
  failed: number;
  /** Sums over the stretch; undefined where no step states them. */
  tokens: number | undefined;
  cachedTokens: number | undefined;
  outputTokens: number | undefined;
  duration: number | undefined;
}

const FAILED = STATUSES.indexOf("failed");

export function beliefAt({ columns }: Session, step: number): Belief {
  const [degraded, broken] = [columns.degraded[step - 1]!, columns.broken[step - 1]!];
  return [Math.max(0, 1 - degraded - broken), degraded, broken];
}

/** The step that shows how an agent stood at `step`: its latest by then, or else its first. */
export function stepOfAgent({ columns, steps }: Session, step: number, agent: number | undefined): number {
  if (agent === undefined) return step;
  const agents = columns.agent.subarray(0, steps);
  return agents.subarray(0, step).lastIndexOf(agent) + 1 || agents.indexOf(agent) + 1 || step;
}

/** Whether the CUSUM ever crossed its threshold, at a step or between two. */
export function hasAlarmed({ columns, steps, moments }: Session): boolean {
  return columns.alarm.subarray(0, steps).includes(1) || moments.some(({ alarm }) => alarm);
}

/** Cuts a range of steps into stretches of equal width, each as its first and last step. */
export function stretches(session: Session, range: SeriesRange): [from: number, to: number][] {
  const [first, last] = [Math.max(1, range.from ?? 1), Math.min(session.steps, range.to ?? session.steps)];
  const width = Math.max(1, Math.ceil((last - first + 1) / range.buckets));
  const cuts: [number, number][] = [];
  for (let from = first; from <= last; from += width) cuts.push([from, Math.min(last, from + width - 1)]);
  return cuts;
}

export function series(session: Session, range: SeriesRange): Bucket[] {
  const buckets = stretches(session, range).flatMap(([from, to]) => bucket(session, from, to, range.agent) ?? []);
  // A moment between steps is drawn with the step before it.
  for (const { after, agent, cusum, alarm, action } of session.moments) {
    const step = Math.max(1, after);
    const into = buckets[countLeading(buckets.length, (at) => buckets[at]!.to < step)];
    if (!into || into.from > step || (range.agent !== undefined && agent !== range.agent)) continue;
    into.cusum = Math.max(into.cusum, cusum);
    into.alarm ||= alarm;
    if (ACTIONS.indexOf(action) > ACTIONS.indexOf(into.action)) into.action = action;
  }
  return buckets;
}

/** Adds a number that may be unknown to a sum that is unknown until one is known. */
function plus(sum: number, value: number): number {
  return Number.isNaN(value) ? sum : Number.isNaN(sum) ? value : sum + value;
}

function bucket(session: Session, from: number, to: number, agent: number | undefined): Bucket | undefined {
  const { columns } = session;
  let [worstRow, worst, cusum, action, risk, steps, failed] = [-1, -1, 0, 0, 0, 0, 0];
  let [tokens, cachedTokens, outputTokens, duration] = [Number.NaN, Number.NaN, Number.NaN, Number.NaN];
  for (let row = from - 1; row < to; row++) {
    if (agent !== undefined && columns.agent[row] !== agent) continue;
    steps += 1;
    const gravity = 2 * columns.alarm[row]! + columns.degraded[row]! + columns.broken[row]!;
    if (gravity > worst) [worst, worstRow] = [gravity, row];
    cusum = Math.max(cusum, columns.cusum[row]!);
    action = Math.max(action, columns.action[row]!);
    risk = Math.max(risk, columns.risk[row]!);
    if (columns.status[row] === FAILED) failed += 1;
    tokens = plus(tokens, columns.tokens[row]!);
    cachedTokens = plus(cachedTokens, columns.cachedTokens[row]!);
    outputTokens = plus(outputTokens, columns.outputTokens[row]!);
    duration = plus(duration, columns.duration[row]!);
  }
  if (worstRow < 0) return undefined;
  return {
    from,
    to,
    step: worstRow + 1,
    belief: beliefAt(session, worstRow + 1),
    intensities: Array.from(columns.intensities.subarray(4 * worstRow, 4 * worstRow + 4)),
    cusum,
    alarm: columns.alarm[worstRow] === 1,
    action: ACTIONS[action]!,
    risk,
    steps,
    failed,
    tokens: known(tokens),
    cachedTokens: known(cachedTokens),
    outputTokens: known(outputTokens),
    duration: known(duration),
  };
}

/** The latest moments between steps, numbered from the first: what a session with no steps has to draw. */
export function momentSeries({ moments }: Session, most: number): Pick<Bucket, "step" | "cusum" | "alarm">[] {
  return moments.map(({ cusum, alarm }, at) => ({ step: at + 1, cusum, alarm })).slice(-most);
}
