import type { SessionSummary } from "../../session/session.ts";
import { groupBy } from "../../trace/group-by.ts";
import { credibleInterval, probabilityWorse } from "../rate.ts";
import { NO_MODEL, weekOf } from "./session-row.ts";

/** A session counts once, however often it happened there, since what happens within one is not independent. */
export const TREND_TESTS = {
  incidents: ({ incidents }) => incidents.length > 0,
  pushback: ({ pushback }) => pushback > 0,
  failedReviews: ({ review }) => !review.passed,
} satisfies Record<string, (session: SessionSummary) => boolean>;

export type TrendMeasure = keyof typeof TREND_TESTS;
export const MEASURES = Object.keys(TREND_TESTS) as TrendMeasure[];
export const MEASURE_WORDS: Record<TrendMeasure, string> = {
  incidents: "Incidents",
  pushback: "Pushback",
  failedReviews: "Failed reviews",
};

/** In how many sessions it happened, and the 95% credible interval of their share. */
export interface TrendRate {
  sessions: number;
  lower: number;
  upper: number;
}

export interface TrendRow extends Record<TrendMeasure, TrendRate> {
  name: string;
  sessions: number;
}

export interface ModelChange {
  from: string;
  to: string;
  verdicts: Record<TrendMeasure, "worse" | "better" | "unclear">;
}

export interface Trends extends Record<"week" | "project" | "model", TrendRow[]> {
  /** The model that is now used most, against the one that was used most before it came. */
  change: ModelChange | undefined;
}

/** Three measures are compared both ways, so each needs this for 95% in all. */
const SURE = 1 - 0.05 / 6;
const RECENT_SESSIONS = 20;

function perMeasure<Value>(valueIn: (measure: TrendMeasure) => Value): Record<TrendMeasure, Value> {
  return Object.fromEntries(MEASURES.map((measure) => [measure, valueIn(measure)])) as Record<TrendMeasure, Value>;
}

/** One session, and several that are alike. */
type Trended = { project: string; model: string; measures: TrendMeasure[] };
type Counted = Record<"project" | "model" | "began", string> & Record<"sessions" | TrendMeasure, number>;

function leaderOf(sessions: readonly Trended[]): string | undefined {
  return [...groupBy(sessions, ({ model }) => model)].sort(([, a], [, b]) => b.length - a.length)[0]?.[0];
}

function changeAmong(latest: readonly Trended[]): ModelChange | undefined {
  const named = latest.filter(({ model }) => model !== NO_MODEL);
  const now = leaderOf(named.slice(-Math.min(RECENT_SESSIONS, Math.ceil(named.length / 2))));
  const came = named.findIndex(({ model }) => model === now);
  const before = leaderOf(named.slice(0, came));
  if (now === undefined || before === undefined) return undefined;
  // Projects differ more than models do, so only those that have used both are compared.
  const used = [before, now].map((name) => named.filter(({ model }) => model === name));
  const projects = used.map((sessions) => new Set(sessions.map(({ project }) => project)));
  const compared = used.map((sessions) => sessions.filter(({ project }) => projects.every((own) => own.has(project))));
  if (compared[1]!.length === 0) return undefined;
  const verdicts = perMeasure((measure) => {
    const [first, second] = compared.map((sessions) => ({
      violations: sessions.filter(({ measures }) => measures.includes(measure)).length,
      samples: sessions.length,
    }));
    const worse = probabilityWorse(first!, second!);
    return worse > SURE ? "worse" : worse < 1 - SURE ? "better" : "unclear";
  });
  return { from: before, to: now, verdicts };
}

function trendRow([name, all]: [string, Counted[]]): TrendRow {
  const sum = (count: "sessions" | TrendMeasure): number => all.reduce((total, one) => total + one[count], 0);
  const sessions = sum("sessions");
  const rates = perMeasure((measure) => {
    const hit = sum(measure);
    const [lower, upper] = credibleInterval(hit, sessions);
    return { sessions: hit, lower: hit === 0 ? 0 : lower, upper: hit === sessions ? 1 : upper };
  });
  return { name, sessions, ...rates };
}

/** `latest` has the oldest first. */
export function trendsOf(all: readonly Counted[], latest: readonly Trended[]): Trends {
  const byName = (a: TrendRow, b: TrendRow): number => (a.name < b.name ? -1 : 1);
  const rowsBy = (field: "project" | "model"): TrendRow[] => {
    const rows = [...groupBy(all, (one) => one[field])].map(trendRow);
    return rows.sort((a, b) => b.sessions - a.sessions || byName(a, b));
  };
  const days = [...groupBy(all, ({ began }) => began)].filter(([day]) => day !== "");
  const weeks = [...groupBy(days, ([day]) => weekOf(Date.parse(`${day}T12:00`)))];
  const week = weeks.map(([name, itsDays]) => trendRow([name, itsDays.flatMap(([, ofDay]) => ofDay)])).sort(byName);
  return { week, project: rowsBy("project"), model: rowsBy("model"), change: changeAmong(latest) };
}

/** "From A to B, in projects that used both: pushback got worse. The tasks differed too." */
export function describeChange({ from, to, verdicts }: ModelChange): string {
  const clear = MEASURES.filter((measure) => verdicts[measure] !== "unclear");
  const found = clear.map((measure) => `${MEASURE_WORDS[measure].toLowerCase()} got ${verdicts[measure]}`).join(", ");
  return `From ${from} to ${to}, in projects that used both: ${found || "no clear change"}.${found && " The tasks differed too."}`;
}
