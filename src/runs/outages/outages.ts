/** Raises and clears outages. It has no clock and no store: the caller passes the time, and keeps the watch. */
import { keyOf } from "../../session/setbacks/setback.ts";
import type { Outage } from "./outage.ts";
import {
  ALARM_THRESHOLD,
  hasFallen,
  moveOn,
  type RateChart,
  type Rise,
  raisedFrom,
  riseOf,
  trim,
} from "./rate-chart.ts";
import { addSession, atWork, type OpenOutage, outageOf, type ServiceWatch, SHORTEST_WAIT } from "./service-watch.ts";
import { riseOfStreak } from "./streak.ts";
import type { Symptom } from "./symptoms.ts";

/** Two causes are one outage if this share of the sessions that met one also met the other. */
const OVERLAP = 0.7;
/** Without sessions nothing shows that an outage is over, so it is closed after this long. */
const GIVEN_UP_AFTER = 12 * 3_600_000;
/** A session's own alert waits no longer than this to see whether an outage explains it. */
const LONGEST_WAIT = 3 * 60_000;
/** How common a cause has become is measured over this many of its sessions. */
const MEASURED_OVER = 32;
const CAUSES_KEPT = 100;
const AFFECTED_KEPT = 500;

const sessionsIn = (hits: Rise["hits"]): number[] => hits.map(([, session]) => session);

type StreamRise = Rise & { version: string | undefined };

/** The chart dates a rise more exactly, so the streak is used only if it is higher and the chart has not alarmed. */
function riseIn(chart: RateChart): Rise {
  const [rise, streak] = [riseOf(chart), riseOfStreak(chart)];
  return streak && streak.sum > rise.sum && rise.sum <= ALARM_THRESHOLD ? streak : rise;
}

const risesOf = ({ streams }: ServiceWatch, cause: string): StreamRise[] =>
  streams.flatMap(({ charts, version }) => (charts[cause] ? { ...riseIn(charts[cause]), version } : []));

/** A cause's highest rise, in the whole service or in one version. */
const highestRise = (watch: ServiceWatch, cause: string): StreamRise | undefined =>
  risesOf(watch, cause).sort((a, b) => b.sum - a.sum)[0];

function share(watch: ServiceWatch, sessions: readonly number[], cause: string): number {
  const met = new Set(sessionsIn(watch.streams[0]!.charts[cause]?.hits ?? []));
  return sessions.filter((session) => met.has(session)).length / sessions.length;
}

/** Adds the sessions before `onset` to the cause's usual rate, so that its charts keep only the outage's hits. */
function setAside(watch: ServiceWatch, cause: string, onset: number): void {
  for (const { version, charts } of watch.streams) {
    const chart = charts[cause];
    const until = version === undefined ? onset - 1 : chart?.hits.findLast(([, session]) => session < onset)?.[0];
    if (chart && until) moveOn(chart, until, true);
  }
}

/** The narrowest cause that has risen in the same sessions as `alarmed`. */
function bestName(watch: ServiceWatch, alarmed: string, sessions: readonly number[]): string {
  const fits = (cause: string): boolean =>
    !outageOf(watch, cause) &&
    share(watch, sessions, cause) >= OVERLAP &&
    highestRise(watch, cause)!.sum > ALARM_THRESHOLD / 2;
  const breadthOf = (cause: string): number => watch.causes[cause]!.breadth;
  return [alarmed, ...Object.keys(watch.causes).filter(fits)].sort((a, b) => breadthOf(a) - breadthOf(b))[0]!;
}

function begin(watch: ServiceWatch, cause: string, now: number): OpenOutage {
  // It is one version's outage only if the whole service hardly shows it.
  const whole = risesOf(watch, cause)[0]!;
  const highest = highestRise(watch, cause)!;
  const { hits, usual, version } = whole.sum > ALARM_THRESHOLD / 2 ? whole : highest;
  const [[first, start], [last, latest]] = [hits[0]!, hits.at(-1)!];
  // The whole service's chart can miss a version's first failures, so start from whichever rise began earlier.
  const onset = Math.min(start, highest.hits[0]![1]);
  const span = Math.max(hits.length, latest - start + 1);
  setAside(watch, cause, onset);
  const affected = watch.streams[0]!.charts[cause]!.hits.map(([place]) => watch.affected[place]).filter(
    (session) => version === undefined || session?.version === version,
  );
  const since = Math.min(now, ...affected.map((session) => session?.at ?? now));
  const { service } = watch;
  const id = keyOf(service, cause, `${onset} ${since}`);
  const outage: Outage = {
    id,
    service,
    clause: watch.causes[cause]!.clause,
    since,
    sessions: 0,
    versions: [],
    latest: [],
  };
  for (const session of affected) addSession(outage, session);
  const traffic = Math.min(1, (last - first + 1) / span);
  const raised = Math.max(hits.length / span, raisedFrom(usual) * traffic);
  return { outage, causes: [cause], version, usual: usual * traffic, raised, raisedAt: watch.streams[0]!.places };
}

/** Raises an outage for each cause that has just struck and has become common, unless another one explains it. */
export function raiseOutages(watch: ServiceWatch, now: number): Outage[] {
  const raised: Outage[] = [];
  const struck = Object.entries(watch.causes).filter(([, { seenAt }]) => seenAt === now);
  const alarms = struck.flatMap(([cause, { breadth }]) => {
    const rise = outageOf(watch, cause) ? undefined : highestRise(watch, cause);
    return rise && rise.sum > ALARM_THRESHOLD ? { cause, breadth, rise } : [];
  });
  // The cause with the most sessions comes first, so that narrower causes join its outage.
  alarms.sort((a, b) => b.rise.hits.length - a.rise.hits.length || a.breadth - b.breadth);
  for (const { cause, rise } of alarms) {
    if (outageOf(watch, cause)) continue;
    const sessions = sessionsIn(rise.hits);
    let open = watch.open.find(
      ({ causes }) => share(watch, sessions.slice(-2 * ALARM_THRESHOLD), causes[0]!) >= OVERLAP,
    );
    if (!open) {
      open = begin(watch, bestName(watch, cause, sessions), now);
      watch.open.push(open);
      raised.push(open.outage);
    }
    if (!open.causes.includes(cause)) open.causes.push(cause);
    setAside(watch, cause, Math.min(...sessions));
  }
  return raised;
}

/** Closes the outages that are over, going by the sessions that have ended. */
export function clearOutages(watch: ServiceWatch, now: number): Outage[] {
  const all = watch.streams[0]!;
  const settled = (atWork(watch, now)[0] ?? all.places + 1) - 1;
  const over = watch.open.filter((open) => {
    const { causes, version, usual, raisedAt = 0 } = open;
    const cause = causes[0]!;
    // A version's hits are measured against all the service's sessions, so that rolling it back ends its outage.
    const hits = watch.streams.find((stream) => stream.version === version)?.charts[cause]?.hits ?? [];
    const { from } = all.charts[cause]!;
    const places = sessionsIn(hits).filter((place) => place > from && place <= settled);
    // Sessions still at work made the first estimate of the raised rate too low, so measure it again.
    const first = places.at(-MEASURED_OVER - 1);
    if (first) open.raised = Math.max(open.raised, MEASURED_OVER / (places.at(-1)! - first));
    const isOver = settled >= raisedAt && hasFallen(places, from, settled, usual, open.raised);
    return isOver || now - watch.causes[cause]!.seenAt > GIVEN_UP_AFTER;
  });
  watch.open = watch.open.filter((open) => !over.includes(open));
  for (const cause of over.flatMap(({ causes }) => causes))
    for (const { charts, places } of watch.streams) {
      if (charts[cause]) moveOn(charts[cause], places, false);
      delete charts[cause]?.streak;
    }
  return over.map(({ outage }) => ({ ...outage, clearedAt: now }));
}

/** Bounds the size of a watch, however many sessions and causes it has seen. */
export function tidy(watch: ServiceWatch, now: number): void {
  for (const [place, until] of Object.entries(watch.running)) if (until <= now) delete watch.running[Number(place)];
  watch.busiest = Math.max(watch.busiest ?? 0, Object.keys(watch.running).length);
  for (const place of Object.keys(watch.affected).slice(0, -AFFECTED_KEPT)) delete watch.affected[Number(place)];
  const latestFirst = Object.entries(watch.causes).sort(([, a], [, b]) => b.seenAt - a.seenAt);
  for (const [at, [cause]] of latestFirst.entries()) {
    const isUsual = !outageOf(watch, cause);
    for (const { charts } of watch.streams) {
      if (isUsual && at >= CAUSES_KEPT) delete charts[cause];
      else if (charts[cause]) trim(charts[cause], isUsual);
    }
    if (isUsual && at >= CAUSES_KEPT) delete watch.causes[cause];
  }
}

/**
 * What to do with the alert of a session that has been stuck or failed since `since`: drop it because an outage has
 * `explained` it, keep it `held` while one may be starting, or send it as its `own`.
 */
export function fateOf(
  watch: ServiceWatch,
  symptoms: readonly Symptom[],
  since: number,
  now: number,
): "explained" | "held" | "own" {
  const causes = symptoms.filter(({ stands }) => stands).map(({ key }) => key);
  if (causes.some((cause) => outageOf(watch, cause))) return "explained";
  const isRising = (cause: string): boolean =>
    now < (watch.causes[cause]?.awaitedUntil ?? 0) && highestRise(watch, cause)!.sum > 1;
  const waited = now - since;
  return causes.some((cause) => waited < SHORTEST_WAIT || (waited < LONGEST_WAIT && isRising(cause))) ? "held" : "own";
}
