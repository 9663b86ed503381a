import type { Belief, Incident } from "../monitor/assessment.ts";
import type { Action } from "../policy/pomdp.ts";
import type { TurnRecord } from "../review/evidence/ledger.ts";
import type { ReviewSummary } from "../review/summary.ts";
import type { Status } from "../trace/events.ts";
import type { Fingerprint } from "../trace/fingerprint.ts";
import type { Trial } from "../trace/outcome.ts";
import type { TextStore } from "../trace/text-store.ts";
import type { Tokens } from "../trace/tokens.ts";
import type { Ending } from "./ending.ts";
import type { Following } from "./following.ts";
import type { Setback } from "./setbacks/setback.ts";
import type { Moment, Note, StepColumns } from "./timeline.ts";
import type { ContextUse, UsageRow } from "./usage.ts";

/** What History needs beyond the summary. It grows with the session, so lists and the wall do without it. */
export interface SessionCosts {
  usage: UsageRow[];
  /** Empty unless the analysis keeps text or makes a digest. */
  setbacks: Setback[];
}

/** `agent` indexes the session's agents; 0 is the main one. */
export type SessionIncident = Incident & { agent: number };

/** `ended`: the agent has handed back control. `finished`: the trace says that the whole run is over. */
export type Turn = "working" | "waiting" | "ended" | "finished";

/** A session without its steps: plain data, the same in the page, the command line and the server. */
export interface SessionSummary extends Trial {
  id: string;
  /** Names the session in addresses and queries. It stays the same when its file is opened again. */
  key: string;
  /** Set for a sub-agent's own file: the id of the session that started it. */
  parent: string | undefined;
  file: string;
  format: string;
  /** The trace's own title, or else the first prompt. */
  title: string | undefined;
  cwd: string | undefined;
  /** The main folder of the repository that `cwd` lies in, where the disk could be asked. */
  repository?: string | undefined;
  /** The deployed program that ran it. `agentVersion` is its version. */
  service?: string | undefined;
  model: string | undefined;
  steps: number;
  statuses: Record<Status, number>;
  /** How many of its last calls have got no result. */
  unanswered: number;
  /** How many prompts pushed back on its work. */
  pushback: number;
  /** A person stopped it, and it has not gone on since. */
  interrupted: boolean;
  fingerprint: Fingerprint;
  /** The other files that were found to hold this session. */
  copies?: string[];
  tokens: Tokens | undefined;
  /** US dollars, only where the trace states it. */
  cost: number | undefined;
  /** Unset if the trace does not state the size of its prompts. */
  context: ContextUse | undefined;
  startedAt: number | undefined;
  updatedAt: number | undefined;
  turn: Turn;
  /** What a person is being asked, while `turn` is `waiting`. */
  waitingFor: string | undefined;
  /** Why the run was given up, where the trace says that it was. */
  aborted: string | undefined;
  /** Set if it stopped short: it gave up, ran out of turns, met a model error or was aborted. */
  ending: Ending | undefined;
  /** Its claims against its steps, and its conduct. */
  review: ReviewSummary;
  /** The latest call. */
  current: { step: number; name: string; label: string; status: Status; time: number | undefined } | undefined;
  /** The gravest present action among the agents still at work, with that agent's belief. */
  action: Action;
  belief: Belief;
  risk: number;
  /** Whether any step was escalated. */
  escalated: boolean;
  /** The probability of not being healthy, over the whole run, in at most 64 buckets. */
  sparkline: number[];
  /** In the order in which they were raised. */
  incidents: SessionIncident[];
  warnings: string[];
  /** Set for a session on the wall. */
  following?: Following;
}

export interface Agent {
  id: string | undefined;
  title: string | undefined;
  /** The step that started it, if the trace tells. */
  launchedAt: number | undefined;
  /** False for a sub-agent that the trace only names, because its work is in another file. */
  present: boolean;
  /** Where its text is kept, if the analysis keeps text. */
  texts: TextStore | undefined;
}

/** The part of a session that grows with its steps. */
export interface SessionSteps {
  columns: StepColumns;
  /** Each step's tool name, and its one-line label and error if the analysis keeps text. */
  names: readonly string[];
  labels: readonly string[];
  errors: readonly (string | undefined)[];
  /** In timeline order. */
  notes: readonly Note[];
  /** What each agent did and claimed in each of its turns, if the analysis keeps text. */
  turns: readonly (TurnRecord & { agent: number })[];
  /** Each agent's are in order. */
  moments: readonly Moment[];
}

/** A session with its steps, as it was when asked for. Ask again after the source has grown. */
export interface Session extends SessionSummary, SessionSteps, SessionCosts {
  agents: readonly Agent[];
}

/** What a report needs of a session, as plain data that a thread can send. */
export interface ScoredSession extends SessionSummary, Pick<SessionCosts, "usage"> {
  agents: readonly Pick<Agent, "id">[];
  columns: Pick<StepColumns, "risk" | "action">;
}

export function scoredOf(session: Session): ScoredSession {
  const { usage, agents, columns, steps } = session;
  return {
    ...summaryOf(session),
    usage,
    agents: agents.map(({ id }) => ({ id })),
    columns: { risk: columns.risk.slice(0, steps), action: columns.action.slice(0, steps) },
  };
}

/** The samples, the Lab's patterns and the examples name their model "scripted". They say nothing about a real agent. */
export function isScripted({ model = "" }: SessionSummary): boolean {
  return /^scripted(?: |$)/.test(model);
}

export function summaryOf({
  columns,
  names,
  labels,
  errors,
  notes,
  moments,
  turns,
  agents,
  usage,
  setbacks,
  ...summary
}: Session): SessionSummary {
  return summary;
}
