import type { Attempt, Dispatch, Task } from "./model.ts";
import { record, type TaskTurn } from "./turn.ts";

export function nextNumber(task: Task, node: string): number {
  return task.issued.get(node.toLowerCase()) ?? 0;
}

/** Makes sure that no later attempt at the node gets this number or a lower one. */
export function reserveNumber(task: Task, node: string, number: number): void {
  task.issued.set(node.toLowerCase(), Math.max(nextNumber(task, node), number + 1));
}

/** The node's attempt that awaits an observation, started now if there is none. */
export function openAttempt(turn: TaskTurn, node: string): Attempt {
  const { task } = turn;
  const before = task.attempts.get(node);
  if (before && !before.result) return before;
  const number = nextNumber(task, node);
  const previous = before?.result && (before.result.narrative || before.result.signal);
  const attempt = { number, failures: before?.failures ?? 0, previous };
  task.attempts.set(node, attempt);
  reserveNumber(task, node, number);
  record(turn, "dispatch", { task_id: node, attempt: number, step: task.state.step });
  return attempt;
}

export function dispatchOf(turn: TaskTurn, node: string): Dispatch {
  return { node, attempt: openAttempt(turn, node).number };
}

export function setFailures(task: Task, node: string, failures: number): void {
  const attempt = task.attempts.get(node);
  if (attempt) attempt.failures = failures;
  if (task.cursor.current_task === node) task.cursor.task_attempts = failures;
}

export function reopen({ cursor }: Task, node: string): void {
  cursor.completed_tasks = cursor.completed_tasks.filter((id) => id !== node);
}

export function moveCursor(task: Task, node: string | null): void {
  task.attempts.clear();
  task.cursor = { ...task.cursor, current_task: node, task_attempts: 0, pending_parallel: [], forced_transition: null };
}
