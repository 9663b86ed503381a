/**
 * A second CUSUM for each cause. The rate chart is slow when many sessions run at once, because it counts all that have
 * not failed yet as unaffected. The streak counts a session only once it fails or ends. Failing sessions often end
 * first, so a streak must also be longer than the usual rate, or this cause's earlier streaks, could explain.
 */
import { nextCusum } from "../../health/cusum.ts";
import {
  ALARM_THRESHOLD,
  HITS_KEPT,
  insertHit,
  MEMORY,
  type RateChart,
  type Rise,
  type Streak,
  usualRate,
  weightsAt,
} from "./rate-chart.ts";

/** An unaffected session counts this many times what it does in the chart, so that only a steep rise is found here. */
const STRICTNESS = 4;
/** Sessions that fail tend to end first, so a streak needs this much more than the chart. */
const HEADROOM = 2;
/** A streak must be this many times as long as the longest harmless one. */
const MARGIN = 2;
/** Harmless streaks are a guide only once the sessions that have ended are this many times the present crowd. */
const CROWDS_SEEN = 2;

/** The most hits that the usual rate explains: half as many again for the time of day, and four standard deviations. */
function beyondUsual({ usual, crowd }: Streak): number {
  const expected = usual * crowd;
  return 1.5 * expected + 4 * Math.sqrt(expected) + 2;
}

function beyondHarmless(streak: Streak, harmless: RateChart["harmless"]): number {
  const { crowd, reach } = streak;
  // Even if every session that is left fails, that may be no more than the usual share of the crowd.
  if (reach <= beyondUsual(streak)) return Number.POSITIVE_INFINITY;
  if (!harmless || harmless.sessions < CROWDS_SEEN * crowd) return Number.POSITIVE_INFINITY;
  return MARGIN * harmless.peak * Math.max(1, crowd / harmless.crowd);
}

/** A service's sessions at one moment. */
export interface Traffic {
  places: number;
  /** The places of those at work, in order. */
  running: readonly number[];
  /** The most that have ever been at work at once. */
  busiest: number;
}

/** The session at `place` has met the cause. */
export function strike(chart: RateChart, place: number, { places, running, busiest }: Traffic): void {
  if (place <= chart.from) return;
  chart.streak ??= {
    sum: 0,
    peak: 0,
    crowd: 0,
    reach: 0,
    usual: usualRate(chart, Math.min(place, running[0] ?? place) - 1),
    hits: [],
  };
  const { streak } = chart;
  insertHit(streak.hits, [place, place]);
  streak.hits = streak.hits.slice(-HITS_KEPT);
  streak.sum += 1;
  streak.peak = Math.max(streak.peak, streak.sum);
  // Sessions that time out fail last, so their crowd includes those that began with them and have already ended.
  const alongside = Math.min(busiest, places - streak.hits[0]![0] + 1);
  streak.reach = running.length + streak.hits.length;
  streak.crowd = Math.max(streak.crowd, streak.reach, alongside);
}

/**
 * A session has ended without the cause. One that began before all of the streak says nothing of a new fault. `learns`
 * is false during an outage, when sessions do not end in their usual order.
 */
export function spare(chart: RateChart, place: number, learns: boolean): void {
  const { streak, harmless } = chart;
  if (harmless && learns)
    Object.assign(harmless, { peak: harmless.peak * (1 - 1 / MEMORY), sessions: harmless.sessions + 1 });
  if (!streak || place < streak.hits[0]![0]) return;
  const { gain, loss } = weightsAt(streak.usual);
  const drift = (STRICTNESS * loss) / gain;
  streak.sum = nextCusum({ drift, threshold: ALARM_THRESHOLD }, streak.sum, 0);
  if (streak.sum > 0) return;
  delete chart.streak;
  if (!learns || streak.peak > beyondUsual(streak)) return;
  const { peak = 0, crowd = 0, sessions = 0 } = harmless ?? {};
  chart.harmless = { peak: Math.max(peak, streak.peak), crowd: Math.max(crowd, streak.crowd), sessions };
}

/** The streak as a rise, scaled so that it passes the threshold only when it is too long to be harmless. */
export function riseOfStreak({ streak, harmless }: RateChart): Rise | undefined {
  if (!streak) return undefined;
  const { sum, hits, usual } = streak;
  const needed = Math.max(ALARM_THRESHOLD + HEADROOM, Math.min(beyondUsual(streak), beyondHarmless(streak, harmless)));
  return { sum: (sum * ALARM_THRESHOLD) / needed, hits, usual };
}
