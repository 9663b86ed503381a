import { isObservation } from "../trace/formats/task-event.ts";
import { InputError } from "../trace/input-error.ts";
import type { Json } from "../trace/json.ts";
import { nextNumber, openAttempt } from "./attempts.ts";
import { nodeOf } from "./graph.ts";
import { accounts } from "./history.ts";
import { type Dispatch, type Invariant, type Observation, type Task, type TaskEvent, VERIFY } from "./model.ts";
import { merge, type Repaired } from "./observation.ts";
import { record, requireRunning, type TaskTurn } from "./turn.ts";

/** Fetches what the worker wrote for an attempt. It is called only for attempts that are about to be counted. */
export type Fetch = (attempt: Dispatch) => Repaired;

export interface Observed {
  event: TaskEvent;
  /** It had been counted before, and nothing changed. */
  repeated: boolean;
  merged?: Observation;
}

function firedInvariant({ state, settings, attempts }: Task, node: string, success: boolean): Invariant | null {
  const failures = attempts.get(node)?.failures ?? 0;
  const { drift_threshold: threshold } = settings;
  if (!success && failures >= settings.max_task_attempts) {
    return { type: "escalate", reason: `loop detected: ${node} attempted ${failures} times` };
  }
  if (state.consecutive_failures >= settings.max_consecutive_failures) {
    return { type: "replan", reason: `drift detected: ${state.consecutive_failures} consecutive failures` };
  }
  if (state.surprise_accumulator > threshold) {
    const limit = Number.isInteger(threshold) ? threshold.toFixed(1) : threshold;
    const sum = state.surprise_accumulator.toFixed(2);
    return { type: "replan", reason: `drift detected: surprise accumulator ${sum} exceeds threshold ${limit}` };
  }
  return state.fuel_remaining <= 0 ? { type: "verify_or_abort", reason: "fuel_exhausted" } : null;
}

/** Spends one step on an observation, and returns the fields of its event. */
function charge(turn: TaskTurn, node: string, observation: Observation): Json {
  const { task } = turn;
  const { state, settings } = task;
  const { success, signal, surprise, conditions, evidence, narrative, files_changed, profile_updates } = observation;
  // The protocol's line says `exec` for the check that follows the last step, and `verify` for one forced by fuel.
  const phase = node === VERIFY && task.cursor.current_task !== null ? task.phase.phase : "exec";
  state.step++;
  state.total_attempts++;
  // Work that was handed out, and the last verification, are counted even when no fuel is left.
  state.fuel_remaining = Math.max(0, state.fuel_remaining - 1);
  state.consecutive_failures = success ? 0 : state.consecutive_failures + 1;
  state.surprise_accumulator = (success ? 0 : state.surprise_accumulator) + surprise ** 2;
  if (profile_updates) task.profile = { ...task.profile, ...profile_updates };
  task.last = { node, signal, surprise };
  task.guidance = undefined;
  const invariant = node === VERIFY ? null : firedInvariant(task, node, success);
  if (node !== VERIFY) {
    task.cursor.forced_transition = invariant;
    // More work has been done, so an earlier verification no longer holds.
    task.attempts.delete(VERIFY);
  }
  if (state.fuel_remaining > 0 && state.fuel_remaining <= settings.fuel_warning_threshold) {
    turn.notices.push(`WARNING: Low fuel: ${state.fuel_remaining} steps remaining`);
  }
  if (invariant) turn.notices.push(`INVARIANT:${invariant.reason}`);
  const { step, fuel_remaining, surprise_accumulator } = state;
  return {
    step,
    phase,
    task_id: node,
    success,
    observation_summary: signal,
    conditions,
    surprise,
    fuel_remaining,
    surprise_accumulator,
    invariant_fired: invariant?.reason,
    evidence,
    narrative,
    files_changed,
    profile_updates,
  };
}

function settle({ attempts, cursor, state }: Task, node: string, { observation, doubtful }: Repaired): void {
  Object.assign(attempts.get(node)!, { result: observation, doubtful, step: state.step + 1 });
  if (observation.success && !cursor.completed_tasks.includes(node)) cursor.completed_tasks.push(node);
}

/** Counts the node's open attempt, starting one if need be. */
export function count(turn: TaskTurn, node: string, repaired: Repaired, fields: Json = {}): TaskEvent {
  const { number } = openAttempt(turn, node);
  settle(turn.task, node, repaired);
  return record(turn, "observe", {
    ...charge(turn, node, repaired.observation),
    attempt: number,
    work: nodeOf(turn.task.graph, node)?.action,
    validation_warnings: repaired.warnings,
    ...fields,
  });
}

function isOpen({ attempts }: Task, node: string): boolean {
  return attempts.has(node) && !attempts.get(node)!.result;
}

function repeat(turn: TaskTurn, matches: (counted: Json) => boolean, what: string): Observed {
  const event = turn.past().findLast((it) => isObservation(it) && (matches(it) || accounts(it).some(matches)));
  if (event) return { event, repeated: true };
  requireRunning(turn.task);
  const open = [...turn.task.attempts].filter(([, it]) => !it.result).map(([id, it]) => `${id} attempt ${it.number}`);
  const hint = open.length > 0 ? `Awaited: ${open.join(", ")}` : "Run decide first";
  throw new InputError(`${what} is not awaited. ${hint}`);
}

/** Counts one attempt. Doing so again changes nothing and gives the same event. */
export function observe(turn: TaskTurn, { node, attempt }: Dispatch, fetch: Fetch): Observed {
  const { task } = turn;
  const { current_task: current } = task.cursor;
  const awaited = isOpen(task, node) && task.attempts.get(node)!.number === attempt;
  // A script that knows its plan may report on the current step without having asked for it.
  const due = task.phase.phase === "exec" && node === current && !task.attempts.has(node) && !task.escalation;
  const fits = due && task.state.fuel_remaining > 0 && attempt === nextNumber(task, node);
  if (!awaited && !(fits && nodeOf(task.graph, node)?.action !== undefined)) {
    return repeat(turn, (it) => it.task_id === node && it.attempt === attempt, `Attempt ${attempt} of ${node}`);
  }
  if (node !== current && node !== VERIFY) {
    turn.notices.push(`WARN:observe node_id '${node}' != cursor current_task '${current}'`);
  }
  return { event: count(turn, node, fetch({ node, attempt })), repeated: false };
}

/** Counts the awaited attempts of these members of the running group as one step. */
export function observeGroup(turn: TaskTurn, named: readonly string[], fetch: Fetch): Observed {
  const { task } = turn;
  const ids = [...new Set(named)].sort();
  const group = ids.join("_");
  const running = new Set(task.cursor.pending_parallel);
  const fresh = ids.every((id) => running.has(id)) ? ids.filter((id) => isOpen(task, id)) : [];
  if (fresh.length === 0) return repeat(turn, (it) => it.task_id === group, `The group ${ids.join(",")}`);
  const members = fresh.map((node) => {
    const attempt = task.attempts.get(node)!.number;
    const repaired = fetch({ node, attempt });
    settle(task, node, repaired);
    return { node, attempt, ...repaired };
  });
  const merged = merge(members.map(({ node, observation }) => [node, observation]));
  const event = record(turn, "observe_parallel", {
    ...charge(turn, group, merged),
    attempt: 0,
    validation_warnings: members.flatMap(({ node, warnings }) => warnings.map((warning) => `${node}: ${warning}`)),
    members: members.map(({ node, attempt, observation, warnings }) => ({
      task_id: node,
      attempt,
      success: observation.success,
      observation_summary: observation.signal,
      surprise: observation.surprise,
      validation_warnings: warnings,
    })),
  });
  return { event, repeated: false, merged };
}
