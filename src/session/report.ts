import { summarise } from "../monitor/assessment.ts";
import { ACTIONS, type Action } from "../policy/pomdp.ts";
import { EMPTY_MEMORY, type Memory, recall, type Store } from "../posture/memory.ts";
import type { Issue } from "../review/critique.ts";
import type { Ending } from "./ending.ts";
import type { ScoredSession, SessionIncident } from "./session.ts";
import { verdictOf } from "./verdict.ts";

/** One line of `analyze --json`. What the trace does not state is null, never zero. */
export interface Report {
  id: string;
  file: string;
  format: string;
  title: string | null;
  steps: number;
  failedSteps: number;
  refusedSteps: number;
  /** Steps whose status the trace does not state, or that have no result. They are not in `failedSteps`. */
  unknownSteps: number;
  tokens: { total: number; input: number | null; cached: number | null; output: number | null } | null;
  cost: number | null;
  aborted: string | null;
  /** The worst of its health, its review and how it ended, in the words of the page. */
  verdict: string;
  review: { passed: boolean; issues: Issue[] };
  ending: Ending | null;
  risk: number[];
  actions: Action[];
  incidents: (Omit<SessionIncident, "agent" | "finding" | "advice"> & {
    summary: string;
    advice: string;
    agent: string | null;
    /** Only when memory is given and knows the pattern. */
    remembered?: Store;
  })[];
  warnings: string[];
}

const RISK_PRECISION = 1e6;

export function reportOf(session: ScoredSession, memory: Memory = EMPTY_MEMORY): Report {
  const { columns, statuses, steps, tokens } = session;
  const risk = new Array<number>(steps);
  const actions = new Array<Action>(steps);
  for (let row = 0; row < steps; row++) {
    risk[row] = Math.round(columns.risk[row]! * RISK_PRECISION) / RISK_PRECISION;
    actions[row] = ACTIONS[columns.action[row]!]!;
  }
  return {
    id: session.id,
    file: session.file,
    format: session.format,
    title: session.title ?? null,
    steps,
    failedSteps: statuses.failed,
    refusedSteps: statuses.refused,
    unknownSteps: statuses.unknown + statuses.pending,
    tokens: tokens
      ? {
          total: tokens.total,
          input: tokens.input ?? null,
          cached: tokens.cached ?? null,
          output: tokens.output ?? null,
        }
      : null,
    cost: session.cost ?? null,
    aborted: session.aborted ?? null,
    verdict: verdictOf(session).word,
    review: { passed: session.review.passed, issues: session.review.issues },
    ending: session.ending ?? null,
    risk,
    actions,
    incidents: session.incidents.map((incident) => {
      const { finding, advice, agent, ...facts } = incident;
      const remembered = recall(memory, incident.fingerprint)?.store;
      return {
        ...facts,
        summary: summarise(incident),
        advice: advice.text,
        agent: session.agents[agent]?.id ?? null,
        ...(remembered && { remembered }),
      };
    }),
    warnings: session.warnings,
  };
}
