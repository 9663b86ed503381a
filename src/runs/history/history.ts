import { groupBy } from "../../trace/group-by.ts";
import { fitsFilter, type HistoryFilter } from "./listing.ts";
import { type Bill, charge, emptyBill, type Prices } from "./prices.ts";
import { type DealtWith, problemsOf, type RecurringProblem, worstFirst } from "./problems.ts";
import { oldestFirst, rowOf, type SessionRecord } from "./record.ts";
import { dayOf, type SessionRow } from "./session-row.ts";
import { type Spending, spendingOf } from "./spending.ts";
import { mergeTallies, type Tally, tallyOf, totalsOf } from "./tally.ts";
import { type Trends, trendsOf } from "./trends.ts";

/** Problems, and a change of model, are looked for in this many sessions. All other figures count every session. */
export const LATEST_SESSIONS = 5000;

/** All that History reads of the sessions that fit a filter. */
export interface HistorySource {
  /** Up to `LATEST_SESSIONS` of them. */
  latest: SessionRecord[];
  tallies: Tally[];
  /** Every project in order, whatever the filter. */
  projects: string[];
}

export interface HistoryReport extends Spending {
  sessions: number;
  steps: number;
  /** The days on which the first and the last began. */
  span: [first: string, last: string] | undefined;
  /** The latest sessions, in which the problems were found. The oldest is first. */
  list: SessionRow[];
  projects: string[];
  /** These two can overlap. Rework counts only as an incident. */
  inIncidents: Bill & { sessions: number };
  inProblems: Bill & { sessions: number };
  /** The worst first. */
  problems: RecurringProblem[];
  trends: Trends;
}

function inProblems(problems: readonly RecurringProblem[]): HistoryReport["inProblems"] {
  const bill = emptyBill();
  for (const { spent } of problems) charge(bill, spent.tokens, spent.cost ?? undefined);
  const sessions = new Set(problems.flatMap(({ examples }) => examples.map(({ session }) => session)));
  return { ...bill, sessions: sessions.size };
}

export function historyFrom(
  source: HistorySource,
  prices: Prices,
  since = 0,
  dealtWith: DealtWith = {},
): HistoryReport {
  const latest = source.latest.toSorted(oldestFirst);
  const list = latest.map((record) => rowOf(record, prices));
  const problems = [...groupBy(list.keys(), (at) => list[at]!.project)].flatMap(([name, sessions]) => {
    const strikes = sessions.flatMap((session) =>
      latest[session]!.setbacks.flatMap((setback) => ((setback.time ?? since) < since ? [] : { session, setback })),
    );
    return problemsOf(strikes, { name, sessions, list, dealtWith });
  });
  const totals = totalsOf(source.tallies);
  const sum = (count: "sessions" | "steps" | "incidents"): number => totals.reduce((all, one) => all + one[count], 0);
  const days = [...new Set(totals.map(({ began }) => began))].filter(Boolean).sort();
  const spending = spendingOf(totals, prices, since);
  return {
    sessions: sum("sessions"),
    steps: sum("steps"),
    span: days.length > 0 ? [days[0]!, days.at(-1)!] : undefined,
    list,
    projects: source.projects,
    ...spending,
    inIncidents: { ...spending.inIncidents, sessions: sum("incidents") },
    inProblems: inProblems(problems.filter(({ kind }) => kind !== "rework")),
    problems: problems.sort(worstFirst),
    trends: trendsOf(totals, latest),
  };
}

/** The source of sessions that are all in memory. */
export function sourceOf(all: readonly SessionRecord[], filter: HistoryFilter): HistorySource {
  const records = all.filter((record) => fitsFilter(record, filter)).sort(oldestFirst);
  const firstDay = filter.since === undefined ? undefined : dayOf(filter.since - 1);
  const tallies = records.map((record) => tallyOf(record, dayOf(record.updatedAt ?? 0) === firstDay));
  const projects = [...new Set(all.map(({ project }) => project))].sort();
  return { latest: records.slice(-LATEST_SESSIONS), tallies: mergeTallies(tallies), projects };
}
