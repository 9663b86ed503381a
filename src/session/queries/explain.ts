import { hindsight } from "../../health/hindsight.ts";
import type { Model } from "../../health/model.ts";
import { type Belief, REASONS_KEPT, type Reason } from "../../monitor/assessment.ts";
import { handoverNote } from "../../monitor/incident-handover.ts";
import type { Policy } from "../../monitor/settings.ts";
import { ACTIONS, type Action, type Planner } from "../../policy/pomdp.ts";
import { SIGNALS } from "../../signals/signals.ts";
import { STATUSES } from "../../trace/events.ts";
import type { Session } from "../session.ts";
import type { Moment } from "../timeline.ts";
import { stepRow } from "./rows.ts";
import { beliefAt } from "./series.ts";

/** Why a step got its action: the evidence, and what each action was worth. */
export interface Explanation {
  step: number;
  agent: number;
  /** A step is judged when it completes; until then it shows how its agent stood. */
  pending: boolean;
  action: Action;
  score: number;
  reasons: { id: string; label: string; weight: number }[];
  cusum: number;
  alarm: boolean;
  changePoint: number;
  belief: Belief;
  risk: number;
  /** The Q values of the planner that decides, in the order of `ACTIONS`. */
  values: number[];
  /** Set if this explains something that came after the step. */
  between?: Moment["type"];
}

const reasonOf = ({ signal, weight }: Reason): Explanation["reasons"][number] => {
  const { id, label } = SIGNALS[signal]!;
  return { id, label, weight };
};

/**
 * Explains how a step's agent stood when its next step began. That is the step's own assessment, unless something that
 * followed it counted against the agent, or was a second opinion. Step 0 is what came before the first.
 */
export function explain(session: Session, step: number, { planner }: Policy): Explanation | undefined {
  const { columns } = session;
  const moment = session.moments.findLast(
    ({ after, score, type }) => after === step && (score > 0 || type === "opinion"),
  );
  if (moment) {
    const { type, after, reasons, ...health } = moment;
    const values = Array.from(planner.values(moment.belief));
    return { ...health, step, between: type, pending: false, reasons: reasons.map(reasonOf), values };
  }
  if (step === 0) return undefined;
  const row = step - 1;
  const belief = beliefAt(session, step);
  const reasons = Array.from({ length: REASONS_KEPT }, (_, at) =>
    reasonOf({
      signal: columns.reasonSignal[row * REASONS_KEPT + at]!,
      weight: columns.reasonWeight[row * REASONS_KEPT + at]!,
    }),
  );
  return {
    step,
    agent: columns.agent[row]!,
    pending: STATUSES[columns.status[row]!] === "pending",
    action: ACTIONS[columns.action[row]!]!,
    score: columns.score[row]!,
    reasons: reasons.filter(({ weight }) => weight !== 0),
    cusum: columns.cusum[row]!,
    alarm: columns.alarm[row] === 1,
    changePoint: columns.changePoint[row]!,
    belief,
    risk: columns.risk[row]!,
    values: Array.from(planner.values(belief)),
  };
}

/** Divisions of each side of the simplex; 20 gives the 231 points that the grid is solved on. */
const DIVISIONS = 20;

/** Q values across the simplex, from which the policy's regions are drawn. */
export function policyMap(planner: Planner): { belief: Belief; values: number[] }[] {
  const points: Belief[] = [];
  for (let degraded = 0; degraded <= DIVISIONS; degraded++) {
    for (let broken = 0; degraded + broken <= DIVISIONS; broken++) {
      points.push([(DIVISIONS - degraded - broken) / DIVISIONS, degraded / DIVISIONS, broken / DIVISIONS]);
    }
  }
  return points.map((belief) => ({ belief, values: Array.from(planner.values(belief)) }));
}

/** Per row: the smoothed belief (three values) and the Viterbi state, each agent judged on its own steps. */
export function sessionHindsight(session: Session, model: Model): { beliefs: Float32Array; path: Uint8Array } {
  const { columns, steps } = session;
  // A moment between steps has no row, and stands half a step after the one that it follows.
  const byAgent = session.agents.map((): { row: number; score: number }[] => []);
  for (let row = 0; row < steps; row++) byAgent[columns.agent[row]!]!.push({ row, score: columns.score[row]! });
  for (const { agent, after, score } of session.moments) byAgent[agent]!.push({ row: after - 0.5, score });
  const [beliefs, path] = [new Float32Array(3 * steps), new Uint8Array(steps)];
  for (const scored of byAgent.filter((own) => own.length > 0)) {
    scored.sort((a, b) => a.row - b.row);
    const own = hindsight(
      model,
      Float32Array.from(scored, ({ score }) => score),
    );
    scored.forEach(({ row }, at) => {
      if (!Number.isInteger(row)) return;
      beliefs.set(own.beliefs.subarray(3 * at, 3 * at + 3), 3 * row);
      path[row] = own.path[at]!;
    });
  }
  return { beliefs, path };
}

/** A handover lists what was tried in at most this many of an incident's last steps. */
const HANDOVER_STEPS = 500;

/** The handover note for the session's incident at `index`. */
export function handover(session: Session, index: number): string {
  const incident = session.incidents[index]!;
  const numbers = new Set(incident.evidence);
  for (let step = Math.max(1, incident.from, incident.to - HANDOVER_STEPS); step <= incident.to; step++) {
    if (session.columns.agent[step - 1] === incident.agent) numbers.add(step);
  }
  const steps = [...numbers].sort((a, b) => a - b).map((number) => ({ ...stepRow(session, number), number }));
  const prompts = session.notes.filter(
    ({ kind, agent, after }) =>
      kind === "prompt" && agent === incident.agent && after <= incident.raisedAt - +(incident.kind !== "rework"),
  );
  if (incident.kind === "rework") {
    const said = session.notes.filter(
      ({ kind, agent, after }) =>
        kind === "prompt" && agent === incident.agent && incident.evidence.includes(after + 1),
    );
    const reports = [...new Set([...said, ...prompts.slice(-1)])].map(({ text }) => text);
    return handoverNote({ goal: prompts[0]?.text, incident, steps, reports });
  }
  // The latest prompt is often just "continue", so the first is given too.
  const goal = [...new Set([prompts[0]?.text, prompts.at(-1)?.text])].filter(Boolean).join("\nThen: ");
  return handoverNote({ goal, incident, steps });
}
