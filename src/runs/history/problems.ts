import type { CauseKind, Spent } from "../../session/setbacks/setback.ts";
import { groupBy } from "../../trace/group-by.ts";
import {
  type CauseGroup,
  commonest,
  groupStrikes,
  provenWay,
  type Strike,
  sessionsOf,
  type Way,
  waysOf,
} from "./grouping.ts";
import { describeWay, draftLine, type ProblemClass, problemClassOf, summaryOfCause } from "./lines.ts";
import type { SessionRow } from "./session-row.ts";

export interface Share {
  /** Sessions with the problem, of all the project's. */
  hit: number;
  of: number;
}

/** A step of a session, which is an index into History's list. */
export interface Spot {
  session: number;
  step: number;
}

export interface RecurringProblem {
  key: string;
  project: string;
  class: ProblemClass;
  kind: CauseKind;
  /** It gathers failures of one sort whose own causes were rare, such as all those of one check. */
  mixed: boolean;
  summary: string;
  /** The line that recurs. */
  error: string;
  sessions: number;
  projectSessions: number;
  /** The steps that failed or were refused. */
  steps: number;
  /** From each failure until the agent was past it. */
  spent: Spent & { cost: number | null };
  /** Its first step in each session, the latest session first. */
  examples: Spot[];
  worked: (Spot & { text: string; times: number })[];
  /** How often it struck. `worked` counts out of these. */
  times: number;
  fix: string | null;
  /** The project's sessions in the order of time, in equal parts. */
  trend: Share[];
  lastSeen: number | undefined;
  dealtWith: { at: number; before: Share; since: Share } | undefined;
}

/** When each problem was marked as dealt with, by `markOf`. */
export type DealtWith = Record<string, number>;

export const markOf = ({ key, project }: Pick<RecurringProblem, "key" | "project">): string => `${key} ${project}`;

/** The user can fix it, and it has not stopped since they did. */
export const isToFix = (problem: RecurringProblem): boolean =>
  problem.class === "fixable" && problem.dealtWith?.since.hit !== 0;

/** Red checks and second tries are how work gets done, and a refusal is a choice, so little of their cost is waste. */
const WASTED: Record<ProblemClass, number> = {
  fixable: 1,
  error: 0.5,
  rework: 0.05,
  slip: 0.25,
  refusal: 0.1,
  check: 0.05,
};
/** No one change would end a problem that has many causes. */
const MIXED = 0.25;
/** A minute, and ten cents, weigh as much as a step. */
const SECONDS_A_STEP = 60;
const DOLLARS_A_STEP = 0.1;
const TREND_PARTS = 12;
const WAYS_SHOWN = 3;

function wasteOf({ class: type, mixed, fix, sessions, spent }: RecurringProblem): number {
  const amount = spent.steps + spent.seconds / SECONDS_A_STEP + (spent.cost ?? 0) / DOLLARS_A_STEP;
  // The first session with a problem could not have avoided it, so its share is no waste.
  return amount * (fix ? 1 : WASTED[type]) * (mixed ? MIXED : 1) * (1 - 1 / sessions);
}

/** A problem that has stopped comes last, and before it those with many causes and no line. */
const tierOf = ({ dealtWith, mixed, fix }: RecurringProblem): number =>
  dealtWith && dealtWith.since.of > 0 && dealtWith.since.hit === 0 ? 2 : Number(mixed && !fix);

export const worstFirst = (a: RecurringProblem, b: RecurringProblem): number =>
  tierOf(a) - tierOf(b) || wasteOf(b) - wasteOf(a);

function spentOn(strikes: readonly Strike[], list: readonly SessionRow[]): RecurringProblem["spent"] {
  const total: RecurringProblem["spent"] = { steps: 0, seconds: 0, tokens: 0, cost: null };
  for (const { session, setback } of strikes) {
    const { steps, seconds, tokens } = setback.spent;
    const { tokenPrice } = list[session]!;
    total.steps += steps;
    total.seconds += seconds;
    total.tokens += tokens;
    if (tokenPrice !== undefined) total.cost = (total.cost ?? 0) + tokens * tokenPrice;
  }
  return total;
}

/** Ways that differ only in what their words leave out are one. */
function inWords(ways: readonly Way[]): RecurringProblem["worked"] {
  return Array.from(groupBy(ways, describeWay), ([text, alike]) => {
    const { session, step } = alike[0]!;
    return { text, session, step, times: alike.reduce((sum, { times }) => sum + times, 0) };
  }).sort((a, b) => b.times - a.times);
}

interface Project {
  name: string;
  /** Its sessions, the oldest first. */
  sessions: readonly number[];
  list: readonly SessionRow[];
  dealtWith: DealtWith;
}

function describe(group: CauseGroup, { name: project, sessions, list, dealtWith }: Project): RecurringProblem {
  const { key, cause } = group;
  const strikes = group.strikes.toSorted((a, b) => b.session - a.session || a.setback.step - b.setback.step);
  const hit = new Set(sessionsOf(strikes));
  const shareOf = (some: readonly number[]): Share => ({
    hit: some.filter((at) => hit.has(at)).length,
    of: some.length,
  });
  const parts = Math.min(TREND_PARTS, sessions.length);
  const edge = (part: number): number => Math.round((part * sessions.length) / parts);
  const ways = waysOf(strikes);
  const proven = provenWay(group, ways);
  const line = draftLine(group, proven);
  const told = strikes.filter(({ setback }) => setback.error);
  const at = dealtWith[markOf({ key, project })];
  const isSince = (session: number): boolean => (list[session]!.startedAt ?? 0) > at!;
  return {
    key,
    project,
    class: problemClassOf(group, line),
    kind: cause.kind,
    mixed: group.mixed,
    summary: summaryOfCause(group, proven),
    error: told.length > 0 ? commonest(told, ({ setback }) => setback.error).setback.error : "",
    sessions: hit.size,
    projectSessions: sessions.length,
    steps: strikes.reduce((sum, { setback }) => sum + (setback.failures || setback.spent.steps), 0),
    spent: spentOn(strikes, list),
    examples: strikes.flatMap(({ session, setback: { step } }, index) =>
      session === strikes[index - 1]?.session ? [] : { session, step },
    ),
    worked: inWords(ways).slice(0, WAYS_SHOWN),
    times: strikes.length,
    fix: line ?? null,
    trend: Array.from({ length: parts }, (_, part) => shareOf(sessions.slice(edge(part), edge(part + 1)))),
    lastSeen: strikes[0]!.setback.time ?? list[strikes[0]!.session]!.startedAt,
    dealtWith:
      at === undefined
        ? undefined
        : { at, before: shareOf(sessions.filter((one) => !isSince(one))), since: shareOf(sessions.filter(isSince)) },
  };
}

export function problemsOf(strikes: readonly Strike[], project: Project): RecurringProblem[] {
  return groupStrikes(strikes).map((group) => describe(group, project));
}

/** "41 of 93 sessions before, 0 of 12 since" */
export function sinceDealtWith({ before, since }: NonNullable<RecurringProblem["dealtWith"]>): string {
  return `${before.hit} of ${before.of} sessions before, ${since.of ? `${since.hit} of ${since.of}` : "no session"} since`;
}
