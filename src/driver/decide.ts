import { InputError } from "../trace/input-error.ts";
import { dispatchOf, moveCursor, openAttempt, reopen, setFailures } from "./attempts.ts";
import { joinOf, nodeOf } from "./graph.ts";
import { type Target, type TaskDecision, type TaskNode, VERIFY } from "./model.ts";
import { isSet, merge } from "./observation.ts";
import { type Branch, firstRule, routeOf } from "./route.ts";
import { abort, enterPhase, escalate, finish, forgetDrift, record, startReplan, type TaskTurn } from "./turn.ts";

/** What to do next. Asking again before anything is observed starts no new attempt and costs nothing. */
export function decide(turn: TaskTurn, asked?: "plan" | "exec" | "verify"): TaskDecision {
  const { task } = turn;
  if (task.meta.status !== "running") return { type: task.meta.status === "done" ? "DONE" : "ABORT" };
  if (task.escalation) return { type: "ESCALATE", reason: task.escalation.reason };
  // Verification that began only for lack of fuel gives way once there is fuel again.
  const unfinished = task.cursor.current_task !== null && task.state.fuel_remaining > 0;
  if (task.phase.phase === "verify" && unfinished && !task.attempts.get(VERIFY)?.result) {
    task.attempts.delete(VERIFY);
    enterPhase(turn, "exec");
  }
  const phase = asked === "exec" || !asked ? task.phase.phase : asked;
  if (phase === "plan") return { type: "DISPATCH", work: [{ node: "plan", attempt: task.phase.replan_count }] };
  if (task.planVersion === 0) throw new InputError("There is nothing to verify yet: compile a plan first");
  if (phase === "verify") return verify(turn);
  // Each pass either decides or moves the cursor forward, so only a cycle could use up these moves.
  for (let moves = 0; moves <= 2 * task.graph.length; moves++) {
    const decision = execute(turn);
    if (decision) return decision;
  }
  return escalate(turn, "graph_error", "the task graph has a cycle", task.cursor.current_task);
}

function dispatch(turn: TaskTurn, node: string): TaskDecision {
  return { type: "DISPATCH", work: [dispatchOf(turn, node)] };
}

function replan(turn: TaskTurn, reason: string, node: string): TaskDecision {
  const limit = turn.task.settings.max_replan_count;
  if (turn.task.phase.replan_count >= limit) {
    return escalate(turn, "replan_limit", `max replans (${limit}) reached`, node);
  }
  forgetDrift(turn.task);
  return startReplan(turn, reason);
}

function verify(turn: TaskTurn): TaskDecision {
  const { task } = turn;
  const attempt = task.attempts.get(VERIFY);
  if (!attempt?.result) return dispatch(turn, VERIFY);
  const { success, conditions, signal } = attempt.result;
  if (isSet(conditions.needs_replan)) return replan(turn, `verification failed: ${signal}`, VERIFY);
  if (isSet(conditions.escalate)) return escalate(turn, "verify_escalation", "verify escalation", VERIFY);
  if (success) return finish(turn);
  if (!attempt.doubtful) return abort(turn, "verify_failed");
  // An unreadable or contradictory answer is asked for again, so that it does not abort good work.
  if (++attempt.failures < task.settings.max_task_attempts) return dispatch(turn, VERIFY);
  return escalate(turn, "max_attempts", "verification gave no usable answer", VERIFY);
}

function outOfFuel(turn: TaskTurn): TaskDecision {
  if (turn.task.cursor.completed_tasks.length === 0) return abort(turn, "fuel_exhausted");
  enterPhase(turn, "verify");
  return verify(turn);
}

/** A decision, or undefined after moving the cursor. */
function execute(turn: TaskTurn): TaskDecision | undefined {
  const { task } = turn;
  const { current_task: id, forced_transition: forced } = task.cursor;
  if (id === null) {
    enterPhase(turn, "verify");
    return verify(turn);
  }
  const node = joinOf(task.graph, id) ?? nodeOf(task.graph, id);
  if (!node) return escalate(turn, "graph_error", `unknown node ${id}`, id);
  const members = node.wait_for ?? [id];
  const nodes = new Map(node.wait_for ? task.graph.map((it) => [it.id, it]) : [[id, node]]);
  const routes = members.flatMap((member) => {
    const attempt = task.attempts.get(member);
    return attempt?.result && nodes.has(member) ? routeOf(turn, nodes.get(member)!, attempt, attempt.result) : [];
  });

  // In order of precedence: a call for a person, the end of the fuel, the step's own retry strategy, and drift.
  if (forced?.type === "escalate") {
    task.cursor.forced_transition = null;
    return escalate(turn, "loop_detected", forced.reason, task.last?.node ?? id);
  }
  const stuck = routes.find((route) => route.goto === "escalate" || route.goto === undefined);
  if (stuck) return callPerson(turn, stuck, node);
  const fuelled = task.state.fuel_remaining > 0;
  const rethink = routes.find((route) => route.goto === "replan");
  const givenUp = routes.some((route) => route.exhausted && task.attempts.get(route.node)!.step === task.state.step);
  if (rethink || (forced?.type === "replan" && !givenUp)) {
    if (!fuelled) return outOfFuel(turn);
    task.cursor.forced_transition = null;
    if (!rethink) return replan(turn, forced!.reason, task.last?.node ?? id);
    const why = rethink.exhausted ? "used all its attempts" : "asked for a new plan";
    return replan(turn, `${rethink.node} ${why}`, rethink.node);
  }
  // The plan allowed for this failure, so it is no sign of drift.
  if (givenUp) forgetDrift(task);
  task.cursor.forced_transition = null;

  const retry = routes.find((route) => route.goto === "retry");
  const redone = members.find((member) => {
    const attempt = task.attempts.get(member);
    return member === retry?.node || (attempt && !attempt.result && (!node.wait_for || attempt.previous !== undefined));
  });
  if (redone !== undefined) {
    if (redone !== retry?.node) return dispatch(turn, redone);
    if (!fuelled) return outOfFuel(turn);
    reopen(task, redone);
    setFailures(task, redone, task.attempts.get(redone)!.failures + 1);
    return dispatch(turn, redone);
  }
  if (node.wait_for) return runGroup(turn, node, routes);
  if (routes[0]) return leave(turn, routes[0].goto!, routes);
  if (!fuelled) return outOfFuel(turn);
  reopen(task, id);
  openAttempt(turn, id).failures = task.cursor.task_attempts;
  return dispatch(turn, id);
}

function callPerson(turn: TaskTurn, { node, goto, exhausted }: Branch, stage: TaskNode): TaskDecision {
  const { task } = turn;
  task.cursor.forced_transition = null;
  if (!goto) return escalate(turn, "graph_error", "no matching condition rule", node);
  if (!exhausted) return escalate(turn, "condition_triggered", "condition_triggered", node);
  setFailures(task, node, task.attempts.get(node)!.failures + 1);
  const limit = task.settings.max_task_attempts;
  const reason = stage.wait_for ? `parallel member ${node} max attempts` : `max attempts (${limit}) reached`;
  return escalate(turn, "max_attempts", reason, node);
}

/** A group none of whose members needs a retry: start it, wait for it, or pass its join. */
function runGroup(turn: TaskTurn, join: TaskNode, routes: Branch[]): TaskDecision | undefined {
  const { task } = turn;
  const members = join.wait_for!;
  const completed = new Set(task.cursor.completed_tasks);
  const unstarted = members.filter((member) => !task.attempts.has(member) && !completed.has(member));
  const awaited = members.filter((member) => task.attempts.has(member) && !task.attempts.get(member)!.result);
  if (unstarted.length > 0 && task.state.fuel_remaining <= 0) return outOfFuel(turn);
  task.cursor = { ...task.cursor, current_task: join.id, task_attempts: 0, pending_parallel: [...members] };
  if (unstarted.length > 0) return { type: "PARALLEL", work: unstarted.map((member) => dispatchOf(turn, member)) };
  if (awaited.length > 0) return { type: "BLOCKED", work: awaited.map((member) => dispatchOf(turn, member)) };
  const merged = merge(routes.map(({ node }) => [node, task.attempts.get(node)!.result!]));
  const goto = firstRule(turn, join, { ...merged, conditions: { ...merged.conditions, completeness: "full" } }, 0);
  if (goto === "replan") return replan(turn, `${join.id} asked for a new plan`, join.id);
  if (goto && goto !== "retry" && goto !== "escalate") return leave(turn, goto, routes);
  return callPerson(turn, { node: join.id, goto: goto === "retry" ? undefined : goto, exhausted: false }, join);
}

function leave(turn: TaskTurn, goto: Target, routes: Branch[]): undefined {
  const { task } = turn;
  for (const { node } of routes.filter((route) => !task.attempts.get(route.node)!.result!.success)) {
    record(turn, "proceed", { task_id: node, step: task.state.step });
  }
  moveCursor(task, goto === "done" ? null : [goto].flat()[0]!);
}
