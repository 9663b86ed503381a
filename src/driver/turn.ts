import { InputError } from "../trace/input-error.ts";
import type { Json } from "../trace/json.ts";
import { outline } from "./graph.ts";
import { type Cursor, DECISIONS, type Task, type TaskDecision, type TaskEvent, type TaskSettings } from "./model.ts";
import type { CompiledPlan } from "./plan.ts";

/**
 * One command's work on a task. The driver changes only this draft, and reads no file and no clock,
 * so whoever began the turn can save all of it or none.
 */
export interface TaskTurn {
  task: Task;
  now: string;
  /** The events of earlier turns. Call it sparingly, since it reads the whole trace. */
  past(): readonly TaskEvent[];
  events: TaskEvent[];
  /** Lines for standard error. */
  notices: string[];
}

const TRACE_VERSION = 1;

export function begin(task: Task, now: string, past: TaskTurn["past"]): TaskTurn {
  // The graph and the profile are replaced, never changed, so they need no copy.
  const { graph, profile, ...rest } = task;
  return { task: { ...structuredClone(rest), graph, profile }, now, past, events: [], notices: [] };
}

export function record(turn: TaskTurn, action: string, fields: Json): TaskEvent {
  const event = { timestamp: turn.now, action, ...fields };
  turn.events.push(event);
  return event;
}

export function cursorAt(node: string | null): Cursor {
  return { current_task: node, task_attempts: 0, completed_tasks: [], pending_parallel: [], forced_transition: null };
}

export function newTask(id: string, goal: string, settings: TaskSettings, now: string): Task {
  return {
    meta: { task_id: id, goal, template: settings.template, created: now, status: "running" },
    state: {
      step: 0,
      fuel_remaining: settings.fuel,
      total_attempts: 0,
      consecutive_failures: 0,
      surprise_accumulator: 0,
    },
    phase: { phase: "plan", replan_count: 0, phase_entered_at: now },
    cursor: cursorAt(null),
    profile: {},
    graph: [],
    escalation: undefined,
    settings,
    planVersion: 0,
    attempts: new Map(),
    issued: new Map(),
    last: undefined,
    guidance: undefined,
  };
}

/** Puts in the trace what a reader cannot work out from the events that follow. */
export function introduce(turn: TaskTurn, action: "init" | "adopt"): void {
  const { meta, state, settings, profile, graph } = turn.task;
  const { task_id, goal, template, status } = meta;
  const sofar = action === "adopt" && { status, profile, graph: outline(graph) };
  const { fuel_remaining } = state;
  record(turn, action, { version: TRACE_VERSION, task_id, goal, template, fuel_remaining, settings, ...sofar });
}

export function requireRunning({ meta }: Task): void {
  if (meta.status !== "running") throw new InputError(`Task ${meta.task_id} is ${meta.status}, and cannot be changed`);
}

export function enterPhase({ task, now }: TaskTurn, phase: Task["phase"]["phase"]): void {
  if (task.phase.phase !== phase) task.phase = { ...task.phase, phase, phase_entered_at: now };
}

export function forgetDrift({ state }: Task): void {
  state.consecutive_failures = 0;
  state.surprise_accumulator = 0;
}

export function installPlan(turn: TaskTurn, plan: CompiledPlan): void {
  const { task } = turn;
  requireRunning(task);
  if (task.escalation)
    throw new InputError(`The task waits for a person (${task.escalation.reason}): resolve that first`);
  task.graph = plan.graph;
  task.cursor = cursorAt(plan.graph[0]!.id);
  task.attempts.clear();
  task.planVersion++;
  forgetDrift(task);
  enterPhase(turn, "exec");
  record(turn, "compile_plan", {
    num_tasks: plan.steps,
    num_parallel_groups: plan.groups,
    warnings: plan.warnings.length,
    plan_version: task.planVersion,
    graph: outline(plan.graph),
  });
}

export function escalate(turn: TaskTurn, type: string, reason: string, node: string | null): TaskDecision {
  const { task } = turn;
  const { step, fuel_remaining } = task.state;
  const { completed_tasks, current_task, task_attempts } = task.cursor;
  const detail = task.attempts.get(node ?? "")?.result?.signal;
  const state_snapshot = { step, fuel_remaining, completed_tasks: [...completed_tasks], current_task, task_attempts };
  task.escalation = { type, source_task: node, reason, detail, state_snapshot, options: DECISIONS };
  record(turn, "escalate", { type, reason, detail, source_task: node, step });
  return { type: "ESCALATE", reason };
}

export function startReplan(turn: TaskTurn, reason: string): TaskDecision {
  const { task } = turn;
  task.phase.replan_count++;
  task.attempts.clear();
  task.cursor.forced_transition = null;
  enterPhase(turn, "plan");
  record(turn, "replan", { reason, replan_count: task.phase.replan_count, step: task.state.step });
  return { type: "REPLAN" };
}

function end(turn: TaskTurn, status: "done" | "aborted"): void {
  const { task } = turn;
  task.meta.status = status;
  task.escalation = undefined;
  task.attempts.clear();
  task.cursor = { ...cursorAt(null), completed_tasks: task.cursor.completed_tasks };
}

export function finish(turn: TaskTurn): TaskDecision {
  end(turn, "done");
  record(turn, "done", { task_id: turn.task.meta.task_id, verified: true });
  return { type: "DONE" };
}

export function abort(turn: TaskTurn, source: "cli" | "resume" | "fuel_exhausted" | "verify_failed"): TaskDecision {
  if (turn.task.meta.status !== "aborted") {
    requireRunning(turn.task);
    end(turn, "aborted");
    record(turn, "abort", { task_id: turn.task.meta.task_id, source });
  }
  return { type: "ABORT" };
}

const MOST_FUEL = 1_000_000_000;

/** Returns the new total. */
export function addFuel(turn: TaskTurn, amount: number): number {
  const { state, cursor } = turn.task;
  requireRunning(turn.task);
  if (!Number.isInteger(amount) || amount <= 0 || amount > MOST_FUEL) {
    throw new InputError(`The fuel to add must be a whole number from 1 to ${MOST_FUEL}`);
  }
  const fuel_before = state.fuel_remaining;
  state.fuel_remaining += amount;
  if (cursor.forced_transition?.type === "verify_or_abort") cursor.forced_transition = null;
  record(turn, "fuel_add", { fuel_added: amount, fuel_before, fuel_after: state.fuel_remaining });
  return state.fuel_remaining;
}
