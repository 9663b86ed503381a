/** A task as its trace tells it, for the Task graph panel. */
import { escalationText, isObservation, succeeded } from "../trace/formats/task-event.ts";
import { asNumber, asObject, asString, asText, type Json } from "../trace/json.ts";
import type { OutlineNode } from "./graph.ts";
import { DEFAULT_TASK_SETTINGS, VERIFY } from "./model.ts";
import {
  type AttemptView,
  type NodeState,
  type PlanRecord,
  type PlanView,
  planView,
  readOutline,
} from "./plan-view.ts";

/** What a workspace's other files add to a trace from pymh. */
export interface Background {
  goal?: string | undefined;
  profile?: Json | undefined;
  /** By plan version. */
  outlines: Map<number, OutlineNode[]>;
}

export interface SurprisePoint {
  step: number;
  surprise: number;
  /** The sum of squares since the last success, which the drift threshold limits. */
  accumulated: number;
}

export interface TaskView {
  goal: string | undefined;
  /** `unverified`: pymh's `done`, with no passed verification behind it. */
  status: "planning" | "running" | "verifying" | "waiting" | "done" | "unverified" | "aborted";
  /** What a person is asked, while the status is `waiting`. */
  question: string | undefined;
  plans: PlanView[];
  steps: number;
  fuel: number | undefined;
  /** The task's own thresholds if the trace states them, else the defaults. */
  limits: { drift: number; highSurprise: number; lowFuel: number; stated: boolean };
  surprise: SurprisePoint[];
  invariants: { step: number; reason: string }[];
  profile: [name: string, value: string][];
}

function limitsOf(settings: unknown): TaskView["limits"] {
  const given = asObject(settings);
  const limit = (name: "drift_threshold" | "high_surprise_threshold" | "fuel_warning_threshold"): number =>
    asNumber(given[name]) ?? DEFAULT_TASK_SETTINGS[name];
  return {
    drift: limit("drift_threshold"),
    highSurprise: limit("high_surprise_threshold"),
    lowFuel: limit("fuel_warning_threshold"),
    stated: settings !== undefined,
  };
}

function mark(plan: PlanRecord, node: string, state: NodeState, attempt?: AttemptView): void {
  const attempts = plan.progress.get(node)?.attempts ?? [];
  // A member is tried again only if it was one that failed.
  if (attempt && attempts.at(-1)?.outcome === "reported") attempts.at(-1)!.outcome = "failed";
  if (attempt) attempts.push(attempt);
  plan.progress.set(node, { state, attempts });
}

/** Nodes in these states go back to how their last attempt ended. */
function settle(plan: PlanRecord, ...states: NodeState[]): void {
  for (const node of plan.progress.values()) {
    if (states.includes(node.state)) node.state = node.attempts.at(-1)?.outcome ?? "todo";
  }
}

function noteAttempts(plan: PlanRecord, event: Json, step: number): void {
  const id = asText(event.task_id);
  const listed = Array.isArray(event.members) ? event.members.map(asObject) : undefined;
  const joins = plan.outline?.filter((node) => node.wait_for) ?? [];
  const group =
    event.action === "observe_parallel" ? joins.find((join) => join.id === `${id}_wait`)?.wait_for : undefined;
  // The task has left the group, so the members that were not tried again had passed.
  if (!group && !joins.some((join) => join.wait_for!.includes(id))) {
    for (const node of plan.progress.values()) {
      if (node.state === "reported") node.state = node.attempts.at(-1)!.outcome = "passed";
    }
  }
  for (const account of listed ?? group?.map((task_id): Json => ({ ...event, task_id })) ?? [event]) {
    const failure = group && !listed ? "reported" : "failed";
    const outcome = account.skipped ? "skipped" : succeeded(account) ? "passed" : failure;
    const signal = asText(account.observation_summary);
    mark(plan, asText(account.task_id), outcome, { attempt: asNumber(account.attempt) ?? 0, step, outcome, signal });
  }
}

export function taskView(events: readonly Json[], background?: Background): TaskView {
  const view: TaskView = {
    goal: background?.goal,
    status: "planning",
    question: undefined,
    plans: [],
    steps: 0,
    fuel: undefined,
    limits: limitsOf(undefined),
    surprise: [],
    invariants: [],
    profile: [],
  };
  const profile = new Map(Object.entries(background?.profile ?? {}));
  const plans: PlanRecord[] = [];
  let verified = false;
  let accumulated = 0;
  const startPlan = (version: number, graph?: unknown): PlanRecord => {
    const outline = readOutline(graph) ?? background?.outlines.get(version);
    plans.push({ version, outline, progress: new Map(), dropped: undefined });
    accumulated = 0;
    return plans.at(-1)!;
  };
  const plan = (): PlanRecord => plans.at(-1) ?? startPlan(1);

  for (const event of events) {
    view.goal = asString(event.goal) ?? view.goal;
    view.fuel = asNumber(event.fuel_remaining ?? event.fuel_after) ?? view.fuel;
    if (event.settings) view.limits = limitsOf(event.settings);
    for (const [name, value] of Object.entries(asObject(event.profile ?? event.profile_updates)))
      profile.set(name, value);
    if (event.action !== "compile_plan" && readOutline(event.graph)) plan().outline = readOutline(event.graph);

    if (isObservation(event)) {
      const step = ++view.steps;
      const surprise = asNumber(event.surprise) ?? 0;
      noteAttempts(plan(), event, step);
      accumulated = asNumber(event.surprise_accumulator) ?? (succeeded(event) ? 0 : accumulated) + surprise ** 2;
      view.surprise.push({ step, surprise, accumulated });
      if (event.invariant_fired) view.invariants.push({ step, reason: asText(event.invariant_fired) });
      verified = event.task_id === VERIFY && succeeded(event);
      if (view.status !== "waiting") view.status = event.task_id === VERIFY ? "verifying" : "running";
    }
    switch (event.action) {
      case "compile_plan":
        if (plans.length > 0) settle(plan(), "running", "waiting");
        startPlan(asNumber(event.plan_version) ?? plans.length + 1, event.graph);
        view.status = "running";
        break;
      case "dispatch":
        if (plan().progress.get(VERIFY)?.state === "running") mark(plan(), VERIFY, "todo");
        mark(plan(), asText(event.task_id), "running");
        view.status = event.task_id === VERIFY ? "verifying" : "running";
        break;
      case "adopt":
        if (event.status === "running" && view.status === "unverified") view.status = "verifying";
        break;
      case "escalate":
        if (view.status === "waiting") break;
        view.status = "waiting";
        view.question = escalationText(event);
        if (plans.at(-1)?.progress.has(asText(event.source_task))) mark(plan(), asText(event.source_task), "waiting");
        break;
      case "resolve":
        if (plans.length > 0) settle(plan(), "waiting");
        view.status = event.decision === "replan" ? "planning" : "running";
        break;
      case "replan":
        if (plans.length > 0) Object.assign(plan(), { dropped: asText(event.reason) });
        view.status = "planning";
        break;
      case "done":
        view.status = verified ? "done" : "unverified";
        break;
      case "abort":
        view.status = "aborted";
    }
  }
  if (plans.length > 0 && ["planning", "done", "aborted"].includes(view.status)) settle(plan(), "running", "waiting");
  return {
    ...view,
    question: view.status === "waiting" ? view.question : undefined,
    plans: plans.map(planView),
    profile: [...profile].map(([name, value]) => [name, asText(value)]),
  };
}
