/** What a task is made of. Names in snake_case are those of the workspace's files. */
import { InputError } from "../trace/input-error.ts";
import type { Json } from "../trace/json.ts";

export const DEFAULT_TASK_SETTINGS = {
  fuel: 30,
  template: "general",
  max_task_attempts: 3,
  max_consecutive_failures: 3,
  drift_threshold: 2,
  fuel_warning_threshold: 5,
  max_replan_count: 3,
  high_surprise_threshold: 0.5,
};
export type TaskSettings = typeof DEFAULT_TASK_SETTINGS;

/** The node under which the whole result is checked against the goal. */
export const VERIFY = "verify";

/** A node, the members of a parallel group, or one of `retry`, `replan`, `escalate` and `done`. */
export type Target = string | string[];

export interface BranchRule {
  condition: string;
  goto: Target;
}

export interface TaskNode {
  id: string;
  action?: string;
  success_criteria?: string;
  /** Makes this node the join of a parallel group. */
  wait_for?: string[];
  on_complete: BranchRule[];
}

/** The first node is the start. A graph is never changed in place. */
export type Graph = readonly TaskNode[];

export interface Conditions extends Json {
  quality_score: number;
  completeness: string;
  blocker: unknown;
  confidence: string;
  needs_replan: unknown;
  escalate: unknown;
}

/** A worker's account of one attempt, after repair. */
export interface Observation {
  success: boolean;
  signal: string;
  surprise: number;
  conditions: Conditions;
  evidence?: Json;
  tags?: Json;
  profile_updates?: Json;
  files_changed?: string[];
  narrative?: string;
}

interface Counters {
  step: number;
  fuel_remaining: number;
  total_attempts: number;
  consecutive_failures: number;
  surprise_accumulator: number;
}

/** A limit that the last observation reached. The next `decide` acts on it. */
export interface Invariant {
  type: "escalate" | "replan" | "verify_or_abort";
  reason: string;
}

export interface Cursor {
  current_task: string | null;
  task_attempts: number;
  completed_tasks: string[];
  pending_parallel: string[];
  forced_transition: Invariant | null;
}

export const DECISIONS = ["replan", "abort", "write_observation", "skip_task", "modify_graph", "retry"] as const;

export interface TaskEscalation {
  type: string;
  source_task: string | null;
  reason: string;
  /** What the node last reported. */
  detail?: string | undefined;
  state_snapshot: Json;
  options: readonly string[];
}

/** The latest attempt at a node that the task has not yet left. */
export interface Attempt {
  /** Counts up over the whole task, across plans, so no attempt's files replace another's. */
  number: number;
  /** Failed attempts since the node was entered. */
  failures: number;
  /** Absent until `observe` has counted it. */
  result?: Observation | undefined;
  /** The step that counted the result. */
  step?: number | undefined;
  /** The result could not be read, or its evidence contradicts it. */
  doubtful?: boolean | undefined;
  /** What the attempt before reported. */
  previous?: string | undefined;
}

export interface Task {
  meta: { task_id: string; goal: string; template: string; created: string; status: "running" | "done" | "aborted" };
  state: Counters;
  phase: { phase: "plan" | "exec" | "verify"; replan_count: number; phase_entered_at: string };
  cursor: Cursor;
  profile: Json;
  graph: Graph;
  escalation: TaskEscalation | undefined;
  settings: TaskSettings;
  /** 0 until a plan is compiled. */
  planVersion: number;
  attempts: Map<string, Attempt>;
  /** How many attempt numbers each node has used. Ids are in lower case, as some file systems see them. */
  issued: Map<string, number>;
  last: { node: string; signal: string; surprise: number } | undefined;
  /** A person's words on resolving an escalation, passed to whoever works next. */
  guidance: string | undefined;
}

/** One line of the task's trace. */
export interface TaskEvent extends Json {
  timestamp: string;
  action: string;
}

export interface Dispatch {
  node: string;
  attempt: number;
}

export type TaskDecision =
  | { type: "DISPATCH" | "PARALLEL" | "BLOCKED"; work: Dispatch[] }
  | { type: "ESCALATE"; reason: string }
  | { type: "REPLAN" | "DONE" | "ABORT" };

/** The keys that lead to a value in a plan, an observation or a resolution. */
export type KeyPath = readonly (string | number)[];

/** A mistake at a known place in a document. Whoever holds the document's text adds the file and line. */
export class Mistake extends InputError {
  readonly at: KeyPath;

  constructor(message: string, at: KeyPath = []) {
    super(message);
    this.at = at;
  }
}
