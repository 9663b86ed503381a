/** One version of a plan as the Task graph panel draws it. */
import { asList, asObject, asString, asText } from "../trace/json.ts";
import type { OutlineNode } from "./graph.ts";
import { VERIFY } from "./model.ts";

export type NodeState = "todo" | "running" | "passed" | "failed" | "skipped" | "waiting" | "reported";

export interface AttemptView {
  attempt: number;
  step: number;
  /** `reported`: its group failed, and the trace does not say whether this member did. */
  outcome: "passed" | "failed" | "skipped" | "reported";
  signal: string;
}

export interface NodeView {
  id: string;
  action: string | undefined;
  criteria: string | undefined;
  state: NodeState;
  attempts: AttemptView[];
}

/** A lone node, or the members of a parallel group. */
export interface StageView {
  nodes: NodeView[];
  /** The stages that it can lead to, by index. */
  next: number[];
}

export interface PlanView {
  version: number;
  stages: StageView[];
  /** The plan itself is unknown, so the stages are the nodes that were observed, in turn. */
  sketched: boolean;
  /** Why it was given up for another. */
  dropped: string | undefined;
}

/** A plan while its events are being gathered. */
export interface PlanRecord extends Pick<PlanView, "version" | "dropped"> {
  outline: OutlineNode[] | undefined;
  progress: Map<string, Pick<NodeView, "state" | "attempts">>;
}

/** An outline out of a trace, which may hold anything. */
export function readOutline(value: unknown): OutlineNode[] | undefined {
  const nodes = asList(value).map(asObject);
  if (nodes.length === 0) return undefined;
  return nodes.map((node) => ({
    id: asText(node.id),
    action: asString(node.action),
    success_criteria: asString(node.success_criteria),
    wait_for: Array.isArray(node.wait_for) ? node.wait_for.map(asText) : undefined,
    next: asList(node.next).map(asText),
  }));
}

function sketch(ids: string[]): OutlineNode[] {
  const steps = ids.filter((id) => id !== VERIFY);
  return steps.map((id, index) => ({ id, next: [steps[index + 1] ?? VERIFY] }));
}

export function planView({ version, outline, progress, dropped }: PlanRecord): PlanView {
  const check: OutlineNode = { id: VERIFY, action: "Check the result against the goal", next: [] };
  const nodes = [...(outline ?? sketch([...progress.keys()])), check];
  const joins = new Map(nodes.flatMap((join) => (join.wait_for ?? []).map((member) => [member, join] as const)));
  const exitOf = (id: string): string => joins.get(id)?.id ?? id;
  const stages = new Map<string, { index: number; nodes: NodeView[]; targets: string[] }>();
  for (const { id, action, success_criteria: criteria, next } of nodes.filter((node) => !node.wait_for)) {
    if (!stages.has(exitOf(id)))
      stages.set(exitOf(id), { index: stages.size, nodes: [], targets: joins.get(id)?.next ?? next });
    stages.get(exitOf(id))!.nodes.push({ id, action, criteria, state: "todo", attempts: [], ...progress.get(id) });
  }
  return {
    version,
    dropped,
    sketched: !outline,
    stages: [...stages.values()].map(({ nodes, targets }) => ({
      nodes,
      next: [...new Set(targets.flatMap((id) => stages.get(exitOf(id))?.index ?? []))],
    })),
  };
}
