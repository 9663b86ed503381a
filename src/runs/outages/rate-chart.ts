/** A CUSUM over a stream of sessions, for one cause: has it become more common than it used to be? */
import { isAlarm, nextCusum } from "../../health/cusum.ts";

/**
 * Sessions are numbered 1, 2, … as they begin, and that number is a session's place. A session that meets the cause
 * is a hit, and until then it counts as unaffected. The sum is worked out afresh from the places of the hits, so a
 * session that fails late still counts at its own place.
 */
export interface RateChart {
  /** The sessions up to this place are in `past`, or were in an outage. */
  from: number;
  past: { sessions: number; affected: number };
  /** In order. */
  hits: PlacedHit[];
  /** Only in the stream of all versions. */
  streak?: Streak;
  /** Of the streaks that ended without an outage: the highest sum, the largest crowd, and the sessions ended since. */
  harmless?: { peak: number; crowd: number; sessions: number };
}

/** `session` is the place in the whole service, of which the stream may be one version. */
type PlacedHit = [place: number, session: number];

/** Hits that have come with few unaffected sessions ending between them. */
export interface Streak extends Rise {
  peak: number;
  /** How many sessions were at work together while the hits came. */
  crowd: number;
  /** How many hits it would have if every session that is still at work failed too. */
  reach: number;
}

export interface Rise {
  sum: number;
  /** The hits since the sum left 0. */
  hits: PlacedHit[];
  /** The share of sessions that met the cause before that. */
  usual: number;
}

/** The chart looks for odds that are this many times the usual ones. */
const ODDS_RATIO = 10;
/** No session adds more to the sum, so that a short burst of a rare cause is no outage. */
const MOST_EVIDENCE = 1;
/** In units of log likelihood ratio. Set on simulated services: docs/method/outages.md has the method. */
export const ALARM_THRESHOLD = 15;
/** A rarer cause is taken to be this common: a rise from nothing to 1% wakes nobody. */
const RAREST = 0.01;
/** An outage is over once the rate has fallen back by this share of its rise. */
const LASTS_AT = 0.5;
const CLEAR_THRESHOLD = 10;
/**
 * The usual rate that is assumed for a new service. It weighs as much as `sessions` real ones, and fades as they come.
 * On simulated services, a lower or a weaker guess made more healthy ones alert in their first days.
 */
const GUESS = { sessions: 100, rate: 0.22 };
/** A new version starts from its service's past, which weighs as much as this many sessions at most. */
const INHERITED = 300;
export const HITS_KEPT = 128;
/** The past fades beyond this many sessions, so that a cause which was fixed can alert again if it returns. */
export const MEMORY = 5000;

export const newChart = (): RateChart => ({ from: 0, past: { sessions: 0, affected: 0 }, hits: [] });

function faded({ sessions, affected }: RateChart["past"], most: number): RateChart["past"] {
  return sessions > most ? { sessions: most, affected: (affected * most) / sessions } : { sessions, affected };
}

/** A chart for a new stream, which is expected to do as this one has in its `places` sessions. */
export function inheritedFrom({ from, past, hits }: RateChart, places: number): RateChart {
  const all = { sessions: past.sessions + places - from, affected: past.affected + hits.length };
  return { from: 0, past: faded(all, INHERITED), hits: [] };
}

/** The log likelihood ratios of an affected and an unaffected session, for the rate `high` against the rate `low`. */
const evidenceFor = (high: number, low: number): [affected: number, unaffected: number] => [
  Math.log(high / low),
  Math.log((1 - high) / (1 - low)),
];

/** The share of the sessions up to `place` that met the cause, if `hits` of the chart's hits lie among them. */
function rateOf({ from, past }: RateChart, place: number, hits: number): number {
  const sessions = past.sessions + Math.max(hits, place - from);
  const guessed = GUESS.sessions ** 2 / (GUESS.sessions + sessions);
  const affected = Math.min(sessions, past.affected + hits);
  return Math.max(RAREST, (affected + GUESS.rate * guessed) / (sessions + guessed));
}

/** The share of the sessions up to `place` that met the cause. */
export const usualRate = (chart: RateChart, place: number): number =>
  rateOf(chart, place, chart.hits.findLastIndex((hit) => hit[0] <= place) + 1);

/** The rate that the chart looks for. */
export const raisedFrom = (usual: number): number => (ODDS_RATIO * usual) / (1 + (ODDS_RATIO - 1) * usual);

/** What an affected session adds to the sum, and what an unaffected one takes from it. */
export function weightsAt(usual: number): { gain: number; loss: number } {
  const [affected, unaffected] = evidenceFor(raisedFrom(usual), usual);
  const gain = Math.min(affected, MOST_EVIDENCE);
  return { gain, loss: (-unaffected * gain) / affected };
}

/** The first rise that passes the threshold, or else the one that the latest hit belongs to. */
export function riseOf(chart: RateChart): Rise {
  const threshold = ALARM_THRESHOLD;
  let [sum, first, usual, gain, loss, previous] = [0, 0, RAREST, 0, 0, chart.from];
  for (const [at, [place]] of chart.hits.entries()) {
    sum = nextCusum({ drift: loss * (place - previous - 1), threshold }, sum, 0);
    if (sum === 0) {
      [first, usual] = [at, rateOf(chart, place - 1, at)];
      ({ gain, loss } = weightsAt(usual));
    }
    sum = nextCusum({ drift: 0, threshold }, sum, gain);
    previous = place;
    if (isAlarm({ drift: 0, threshold }, sum)) break;
  }
  return { sum, hits: chart.hits.slice(first), usual };
}

/**
 * The same CUSUM the other way: whether the sessions after `from` and up to `until`, of which
 * `hits` were affected, show that a rate of `raised` is back to `usual`.
 */
export function hasFallen(
  hits: readonly number[],
  from: number,
  until: number,
  usual: number,
  raised: number,
): boolean {
  const [affected, unaffected] = evidenceFor(usual + LASTS_AT * Math.max(raised - usual, RAREST * (1 - usual)), usual);
  let [sum, previous] = [0, from];
  for (const place of hits) {
    sum = Math.min(CLEAR_THRESHOLD, sum - unaffected * (place - previous - 1));
    sum = nextCusum({ drift: affected, threshold: CLEAR_THRESHOLD }, sum, 0);
    previous = place;
  }
  return isAlarm({ drift: 0, threshold: CLEAR_THRESHOLD }, sum - unaffected * (until - previous));
}

/** Forgets the hits up to `place`. Unless they were an outage's, they become part of what is usual. */
export function moveOn(chart: RateChart, place: number, learns: boolean): void {
  if (place <= chart.from) return;
  const kept = chart.hits.filter((hit) => hit[0] > place);
  if (learns) {
    const sessions = chart.past.sessions + place - chart.from;
    chart.past = faded({ sessions, affected: chart.past.affected + chart.hits.length - kept.length }, MEMORY);
  }
  [chart.from, chart.hits] = [place, kept];
}

export function insertHit(hits: PlacedHit[], hit: PlacedHit): void {
  hits.splice(hits.findLastIndex(([place]) => place < hit[0]) + 1, 0, hit);
}

export function addHit(chart: RateChart, hit: PlacedHit, learns: boolean): void {
  if (hit[0] <= chart.from) {
    if (learns) chart.past.affected = Math.min(chart.past.affected + 1, chart.past.sessions);
    return;
  }
  insertHit(chart.hits, hit);
}

/** Keeps a chart small. */
export function trim(chart: RateChart, learns: boolean): void {
  const oldest = chart.hits.at(-HITS_KEPT - 1);
  if (oldest) moveOn(chart, oldest[0], learns);
}
