/** From sessions to the runs that count. The result depends neither on their order nor on copies among them. */

import { isScripted, type SessionSummary } from "../session/session.ts";
import { withoutSnapshots } from "../trace/fingerprint.ts";
import { groupBy } from "../trace/group-by.ts";
import { causesOf, type ViolationCause } from "./causes.ts";
import { matchOutcomes, mergeRows, type OutcomeRow, type OutcomeTable } from "./outcomes.ts";

/** A session with what tables add to it, and all that counts against it. */
export type JudgedRun = SessionSummary & OutcomeRow & { causes: ViolationCause[] };

export interface Batch {
  /** In the order of their keys. */
  runs: JudgedRun[];
  /** How many sessions do not count. An idle one has no step, no outcome and no fault. */
  leftOut: { copies: number; scripted: number; idle: number };
  tables: { name: string; rows: number; matched: number }[];
}

/** SWE-agent and mini-swe-agent name a file after its SWE-bench task. */
const TASK_FILE = /([^/]+__[^/]+-\d+)\.traj(?:\.json)?$/;

export const byText = (one: string, other: string): number => Number(one > other) - Number(one < other);

/** A table overrides the trace. */
function judged(session: SessionSummary, row: OutcomeRow): JudgedRun {
  const run: JudgedRun = {
    ...session,
    passed: row.passed ?? session.passed,
    task: row.task ?? session.task ?? TASK_FILE.exec(session.file)?.[1],
    agentVersion: row.agentVersion ?? session.agentVersion,
    set: row.set,
    causes: [],
  };
  run.causes = causesOf(run);
  return run;
}

/** Copies can have different sub-agents' files and rows of a table. The one with the most causes is kept. */
function oneOf(copies: JudgedRun[]): JudgedRun {
  if (copies.length === 1) return copies[0]!;
  copies.sort((a, b) => b.causes.length - a.causes.length || b.steps - a.steps || byText(a.key, b.key));
  return judged(copies[0]!, (copies as OutcomeRow[]).reduce(mergeRows));
}

export function batchOf(sessions: readonly SessionSummary[], tables: readonly OutcomeTable[] = []): Batch {
  const { rows, matched } = matchOutcomes(sessions, tables);
  const real = sessions.flatMap((session, at) => (isScripted(session) ? [] : judged(session, rows[at]!)));
  const busy = real.filter(({ steps, passed, causes }) => steps > 0 || passed !== undefined || causes.length > 0);
  const runs = [...groupBy(withoutSnapshots(busy), ({ fingerprint }) => fingerprint.whole).values()].map(oneOf);
  return {
    runs: runs.sort((a, b) => byText(a.key, b.key)),
    leftOut: {
      copies: busy.reduce((total, { copies = [] }) => total + 1 + copies.length, -runs.length),
      scripted: sessions.length - real.length,
      idle: real.length - busy.length,
    },
    tables: tables.map(({ name, rows }, at) => ({ name, rows: rows.size, matched: matched[at]! })),
  };
}

/** The runs of each task. A run that names none is a task of its own, and sub-agents of one absent parent share one. */
export function byTask(runs: readonly JudgedRun[]): JudgedRun[][] {
  return [...groupBy(runs, (run) => run.task ?? run.parent ?? run).values()];
}
