import { isObservation } from "../trace/formats/task-event.ts";
import { asNumber, asText } from "../trace/json.ts";
import { nextNumber, reserveNumber } from "./attempts.ts";
import { type Dispatch, VERIFY } from "./model.ts";
import type { Fetch } from "./observe.ts";
import { enterPhase, introduce, type TaskTurn } from "./turn.ts";

/**
 * Takes over a workspace that pymh made, working out from its trace which attempts were made.
 * `answered` lists the attempts that have an observation file.
 */
export function adopt(turn: TaskTurn, answered: readonly Dispatch[], fetch: Fetch): void {
  const { task } = turn;
  const { cursor } = task;
  const members = cursor.pending_parallel;
  const latest = new Map<string, number>();
  for (const event of turn.past()) {
    if (event.action === "compile_plan") {
      task.planVersion++;
      latest.clear();
    }
    if (!isObservation(event)) continue;
    const node = asText(event.task_id);
    const nodes = event.action === "observe" ? [node] : members.filter((id) => `_${node}_`.includes(`_${id}_`));
    for (const id of nodes) {
      latest.set(id, Math.max(asNumber(event.attempt) ?? 0, event.action === "observe" ? 0 : (latest.get(id) ?? 0)));
      reserveNumber(task, id, latest.get(id)!);
    }
    task.last = { node, signal: asText(event.observation_summary), surprise: asNumber(event.surprise) ?? 0 };
  }
  if (task.graph.length > 0) task.planVersion ||= 1;

  // pymh marks a task `done` before the verification, and leaves it so even if that fails.
  const verdict = answered.filter(({ node }) => node === VERIFY).sort((a, b) => b.attempt - a.attempt)[0];
  if (task.meta.status === "done" && !(verdict && fetch(verdict).observation.success)) task.meta.status = "running";

  if (task.meta.status === "running" && task.phase.phase !== "plan") {
    const underway = members.length > 0 ? members : [cursor.current_task ?? VERIFY];
    if (cursor.current_task === null) enterPhase(turn, "verify");
    for (const node of underway) {
      const number = latest.get(node);
      const failures = members.length > 0 ? (number ?? 0) : cursor.task_attempts;
      const counted = number !== undefined && (number === failures || task.escalation !== undefined);
      const result = counted ? fetch({ node, attempt: number }).observation : undefined;
      const attempt = counted ? number : nextNumber(task, node);
      task.attempts.set(node, { number: attempt, failures, result, step: task.state.step });
      reserveNumber(task, node, attempt);
    }
  }
  for (const { node, attempt } of answered) reserveNumber(task, node, attempt);
  task.state.fuel_remaining = Math.max(0, task.state.fuel_remaining);
  introduce(turn, "adopt");
}
