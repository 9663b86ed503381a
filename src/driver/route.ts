import { holds, parseCondition } from "./condition.ts";
import type { Attempt, Observation, Target, TaskNode } from "./model.ts";
import { record, type TaskTurn } from "./turn.ts";

/** Where a node's rules send the task, given what was observed. */
export interface Branch {
  node: string;
  /** Undefined if no rule holds. */
  goto: Target | undefined;
  /** The node has used its last attempt, so `goto` is its retry strategy. */
  exhausted: boolean;
}

export function firstRule(turn: TaskTurn, node: TaskNode, result: Observation, failures: number): Target | undefined {
  const { state } = turn.task;
  const system_conditions = { ...state, task_attempts: failures };
  const scope = { conditions: result.conditions, tags: result.tags ?? {}, system_conditions };
  return node.on_complete.find(({ condition }) => {
    const parsed = parseCondition(condition);
    const notice = `WARN:condition_parse_error:${condition}`;
    if (!parsed && !turn.notices.includes(notice)) {
      turn.notices.push(notice);
      record(turn, "condition_error", { step: state.step, task_id: node.id, condition, error_type: "parse" });
    }
    return parsed && holds(parsed, scope);
  })?.goto;
}

export function routeOf(turn: TaskTurn, node: TaskNode, { failures }: Attempt, result: Observation): Branch {
  const goto = firstRule(turn, node, result, failures);
  if (goto !== "retry" || failures + 1 < turn.task.settings.max_task_attempts) {
    return { node: node.id, goto, exhausted: false };
  }
  // No retry is left. With this failure counted too, the rule that holds the retry strategy is the first to match.
  const strategy = firstRule(turn, node, result, failures + 1);
  return { node: node.id, goto: strategy === "retry" ? "escalate" : strategy, exhausted: true };
}
