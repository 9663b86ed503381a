/** All that is remembered of one service's sessions, as plain data, and how a session is counted in it. */
import type { AffectedSession, Outage } from "./outage.ts";
import { addHit, inheritedFrom, newChart, type RateChart } from "./rate-chart.ts";
import { spare, strike } from "./streak.ts";
import type { Symptom } from "./symptoms.ts";

/** A session as it stands. The same one may be seen any number of times. */
export interface SessionSeen extends Omit<AffectedSession, "at"> {
  symptoms: Symptom[];
  /** It is at work, and may yet meet a cause. */
  running: boolean;
  /** It was read after the fact. It counts towards the usual rates, and raises no outage. */
  isHistory: boolean;
}

/** What a session has been counted for. */
export interface Counted {
  causes: string[];
  /** Unset while it is only history. */
  live?:
    | { place: number; version: string | undefined; placeInVersion: number; at: number; hasEnded?: boolean }
    | undefined;
}

export interface SessionStream {
  /** Unset for the stream of all versions. */
  version?: string;
  places: number;
  /** By cause. */
  charts: Record<string, RateChart>;
  /** What a chart starts from, for a cause that this stream has never met. */
  blank: RateChart;
}

export interface OpenOutage {
  outage: Outage;
  /** The cause that it is named after and counted by, then those that came with it. */
  causes: string[];
  /** Set if only that version has it. */
  version: string | undefined;
  /** As shares of all the service's sessions. */
  usual: number;
  raised: number;
  /** The latest session when it was raised. Sessions before that one may have ended before it began. */
  raisedAt?: number;
}

export interface ServiceWatch {
  format: 1;
  service: string;
  /** That of all versions first. */
  streams: SessionStream[];
  causes: Record<string, Pick<Symptom, "clause" | "breadth"> & { seenAt: number; awaitedUntil: number }>;
  /** The latest sessions that met any cause, by place. */
  affected: Record<number, AffectedSession>;
  /** By place, the time until which a session is taken to be at work. */
  running: Record<number, number>;
  /** The most sessions that have been at work at once. */
  busiest?: number;
  open: OpenOutage[];
}

const MINUTE = 60_000;
const VERSIONS_KEPT = 6;
const LATEST_KEPT = 100;
/** A running session is taken to be at work for this long after it was last seen. */
export const RUNS_ON_FOR = MINUTE;
/** After this long it no longer counts as at work, so that it cannot keep an outage from clearing. */
const LONGEST_RUN = 10 * MINUTE;
/** Alerts are held in case another session meets their cause, for this many times the gap between the last two. */
const GAPS_AWAITED = 3;
export const SHORTEST_WAIT = 10_000;

export function newWatch(service: string): ServiceWatch {
  const all = { places: 0, charts: {}, blank: newChart() };
  return { format: 1, service, streams: [all], causes: {}, affected: {}, running: {}, open: [] };
}

export const outageOf = ({ open }: ServiceWatch, cause: string): OpenOutage | undefined =>
  open.find(({ causes }) => causes.includes(cause));

/** The places of the sessions that are at work, in order. */
export const atWork = ({ running }: ServiceWatch, now: number): number[] =>
  Object.keys(running)
    .map(Number)
    .filter((place) => running[place]! > now);

function streamOf(watch: ServiceWatch, version: string): SessionStream {
  const [all, ...others] = watch.streams as [SessionStream, ...SessionStream[]];
  const inherited = (chart: RateChart): RateChart => inheritedFrom(chart, all.places);
  const stream = others.find((one) => one.version === version) ?? {
    version,
    places: 0,
    charts: Object.fromEntries(Object.entries(all.charts).map(([cause, chart]) => [cause, inherited(chart)])),
    blank: inherited(all.blank),
  };
  watch.streams = [all, stream, ...others.filter((one) => one !== stream)].slice(0, 1 + VERSIONS_KEPT);
  return stream;
}

const streamsOf = (watch: ServiceWatch, version: string | undefined): SessionStream[] =>
  version === undefined ? [watch.streams[0]!] : [watch.streams[0]!, streamOf(watch, version)];

function chartOf(stream: SessionStream, cause: string): RateChart {
  stream.charts[cause] ??= structuredClone(stream.blank);
  return stream.charts[cause];
}

export function addSession(outage: Outage, session: AffectedSession | undefined): void {
  outage.sessions += 1;
  if (!session) return;
  outage.latest = [...outage.latest.slice(1 - LATEST_KEPT), session];
  const version = session.version ?? "";
  if (!outage.versions.includes(version) && outage.versions.length < VERSIONS_KEPT) outage.versions.push(version);
}

function learn(watch: ServiceWatch, version: string | undefined, fresh: Symptom[], isNew: boolean): void {
  for (const stream of streamsOf(watch, version)) {
    for (const { key } of fresh) chartOf(stream, key).past.affected += 1;
    if (isNew) for (const chart of [stream.blank, ...Object.values(stream.charts)]) chart.past.sessions += 1;
  }
}

/** Counts what is new in a session. Gives what it has now been counted for, which is `before` if nothing was new. */
export function count(watch: ServiceWatch, seen: SessionSeen, before: Counted | undefined, now: number): Counted {
  const { key, id, version, symptoms, running, isHistory } = seen;
  const fresh = symptoms.filter((symptom) => !before?.causes.includes(symptom.key));
  const causes = [...(before?.causes ?? []), ...fresh.map((symptom) => symptom.key)];
  for (const { key: cause, clause, breadth } of fresh) {
    const { seenAt = now } = watch.causes[cause] ?? {};
    const awaitedUntil = now + Math.max(SHORTEST_WAIT, GAPS_AWAITED * (now - seenAt));
    watch.causes[cause] = { clause, breadth, seenAt: now, awaitedUntil };
  }
  if (isHistory && !before?.live) {
    learn(watch, version, fresh, !before);
    return before && fresh.length === 0 ? before : { causes };
  }
  const live = {
    ...(before?.live ?? { place: ++watch.streams[0]!.places, version: undefined, placeInVersion: 0, at: now }),
  };
  // A session may name its version late. It stays with the first that it names.
  if (live.version === undefined && version !== undefined)
    Object.assign(live, { version, placeInVersion: ++streamOf(watch, version).places });
  const { place } = live;
  if (running) watch.running[place] = Math.min(now + RUNS_ON_FOR, live.at + LONGEST_RUN);
  else delete watch.running[place];
  if (fresh.length > 0) watch.affected[place] = { key, id, version, at: now };
  const all = watch.streams[0]!;
  const traffic = {
    places: all.places,
    running: fresh.length > 0 ? atWork(watch, now) : [],
    busiest: watch.busiest ?? 0,
  };
  for (const { key: cause } of fresh) {
    const open = outageOf(watch, cause);
    strike(chartOf(all, cause), place, traffic);
    for (const stream of streamsOf(watch, live.version)) {
      const own = stream.version === undefined ? place : Math.min(live.placeInVersion, stream.places);
      addHit(chartOf(stream, cause), [own, place], !open);
    }
    if (open?.causes[0] === cause && (open.version ?? version) === version)
      addSession(open.outage, watch.affected[place]);
  }
  if (!running && !live.hasEnded) {
    live.hasEnded = true;
    for (const [cause, chart] of Object.entries(all.charts))
      if (!causes.includes(cause)) spare(chart, place, watch.open.length === 0);
  }
  const isSame = before?.live && live.version === before.live.version && live.hasEnded === before.live.hasEnded;
  return isSame && fresh.length === 0 ? before : { causes, live };
}
