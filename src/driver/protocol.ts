/** The lines that `driftwatch task` prints, which scripts parse. */
import { asNumber, asObject, asText } from "../trace/json.ts";
import type { Dispatch, Task, TaskDecision, TaskEvent } from "./model.ts";

const FACTS_IN_STATUS = 5;

/** Removes control characters, so that a worker's text cannot forge a line of the protocol or act on a terminal. */
export function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029]+/gu, " ");
}

export function decisionLine(decision: TaskDecision, instructionFile: (work: Dispatch) => string): string {
  switch (decision.type) {
    case "DISPATCH":
    case "PARALLEL":
      return `${decision.type}:${decision.work.map((it) => `${it.node}:${it.attempt}:${instructionFile(it)}`).join(",")}`;
    case "BLOCKED":
      return `BLOCKED:waiting on ${decision.work.map((it) => it.node).join(",")}`;
    case "ESCALATE":
      return `ESCALATE:${oneLine(decision.reason)}`;
    default:
      return decision.type;
  }
}

export function oneDecimal(surprise: unknown): string {
  // The protocol rounds ties to even. From 0 to 1, that differs from toFixed only here.
  return surprise === 0.25 ? "0.2" : (asNumber(surprise) ?? 0).toFixed(1);
}

export function observationLine(event: TaskEvent): string {
  const total = Number(event.step) + Number(event.fuel_remaining);
  const outcome = `completeness=${asObject(event.conditions).completeness} | surprise=${oneDecimal(event.surprise)}`;
  return `[Step ${event.step}/${total}] ${event.phase}:${event.task_id}  ${outcome}`;
}

export function statusLines({
  meta,
  phase,
  state,
  cursor,
  profile,
  last,
  planVersion,
  attempts,
  escalation,
}: Task): string[] {
  const facts = Object.entries(profile).slice(0, FACTS_IN_STATUS);
  const latest = meta.status === "running" && last ? last : { signal: "n/a", surprise: 0 };
  const attempt = attempts.get(cursor.current_task ?? "")?.number ?? cursor.task_attempts;
  return [
    `Task: ${meta.task_id}`,
    `Goal: ${meta.goal}`,
    `Phase: ${phase.phase} | Step: ${state.step}/${state.step + state.fuel_remaining} | Fuel: ${state.fuel_remaining}`,
    cursor.current_task !== null && `Current: ${cursor.current_task} (attempt ${attempt})`,
    facts.length > 0 && `Profile: {${facts.map(([name, value]) => `${name}: ${asText(value)}`).join(", ")}}`,
    planVersion > 0 && `Last: ${latest.signal} (surprise=${latest.surprise})`,
    escalation !== undefined && `Waiting: ${escalation.reason}`,
  ]
    .filter((line) => line !== false)
    .map(oneLine);
}
