import { asObject, asText, isObject } from "../trace/json.ts";
import { checkedId, stepRules } from "./graph.ts";
import { type Graph, type KeyPath, Mistake, type Target, type TaskNode } from "./model.ts";

export interface CompiledPlan {
  graph: Graph;
  steps: number;
  groups: number;
  warnings: Mistake[];
}

interface PlanStep {
  id: string;
  action: string;
  criteria: string;
  strategy: Strategy;
  partners: string[];
  at: KeyPath;
}

/** What a step's last allowed failure leads to. */
type Strategy = "replan" | "proceed" | "escalate";

const MOST_STEPS = 10_000;
/** Every member's rules name the join, whose id lists every member, so the graph grows with the square of this. */
const LARGEST_GROUP = 1_000;

const PHRASES: [Strategy, RegExp][] = [
  ["replan", /replan|different approach/],
  ["proceed", /proceed|move on|what we have/],
];
const HESITATION = /\b(not?|never|cannot|dont|stop|ask|abort|escalate)\b|n['’]t\b/;

/** One of the three words, or a phrase that plainly means one. Where there is doubt, a person decides. */
function readStrategy(given: unknown, warn: (message: string) => void): Strategy {
  const text = asText(given).normalize("NFKC").toLowerCase().trim();
  const meant = PHRASES.filter(([, phrase]) => phrase.test(text));
  const hesitant = HESITATION.test(text);
  if (meant.length === 0 && (hesitant || text === "" || text === "null")) return "escalate";
  if (meant.length === 1 && !hesitant) return meant[0]![0];
  warn(`retry_strategy ${JSON.stringify(given)} is taken as escalate; write replan, proceed or escalate`);
  return "escalate";
}

export function prose(value: unknown): string {
  return (Array.isArray(value) ? value.map((item) => `- ${asText(item)}`).join("\n") : asText(value)).trim();
}

function readSteps(document: unknown, warnings: Mistake[]): PlanStep[] {
  if (!isObject(document) || !("plan" in document)) throw new Mistake("Invalid plan format: missing 'plan' key");
  const { steps } = asObject(document.plan);
  const list = ["plan", "steps"];
  if (steps && !Array.isArray(steps)) throw new Mistake("Plan steps must be a list: start each with '- id:'", list);
  if (!Array.isArray(steps) || steps.length === 0) throw new Mistake("Plan has no steps", list);
  if (steps.length > MOST_STEPS) throw new Mistake(`Plan has over ${MOST_STEPS} steps: split it into tasks`, list);
  const seen = new Set<string>();
  return steps.map((given, index) => {
    const at = [...list, index];
    const step = asObject(given);
    if (step.id == null || step.id === "") throw new Mistake(`Step missing 'id': ${asText(given).slice(0, 80)}`, at);
    const id = checkedId(step.id, [...at, "id"]);
    if (seen.has(id.toLowerCase())) throw new Mistake(`Duplicate step id: ${id}`, [...at, "id"]);
    seen.add(id.toLowerCase());
    const action = prose(step.action);
    if (!action) warnings.push(new Mistake(`Step '${id}' has no action`, at));
    const warn = (message: string): number => warnings.push(new Mistake(message, [...at, "retry_strategy"]));
    const partners = [step.can_parallel_with].flat().flatMap((names) => asText(names).split(/[\s,]+/));
    const strategy = readStrategy(step.retry_strategy, warn);
    return { id, action, criteria: prose(step.success_criteria), strategy, partners, at };
  });
}

/** The plan as stages that run in turn: a lone step, or the members of one parallel group. */
function stagesOf(steps: PlanStep[]): PlanStep[][] {
  const links = new Map(steps.map((step) => [step.id, [] as string[]]));
  for (const { id, partners } of steps) {
    for (const partner of partners.filter((name) => links.has(name))) {
      links.get(id)!.push(partner);
      links.get(partner)!.push(id);
    }
  }
  const stages: PlanStep[][] = [];
  for (let index = 0; index < steps.length; index += stages.at(-1)!.length) {
    const { id: first, at } = steps[index]!;
    const group = new Set([first]);
    for (const id of group) for (const partner of links.get(id)!) group.add(partner);
    if (group.size > LARGEST_GROUP) throw new Mistake(`A parallel group has over ${LARGEST_GROUP} steps: split it`, at);
    const stage = steps.slice(index, index + group.size);
    const between = stage.find((step) => !group.has(step.id));
    if (between) {
      const problem = `Step '${between.id}' is listed between the parallel steps ${[...group].join(", ")}`;
      throw new Mistake(`${problem}: move it before or after them`, between.at);
    }
    stages.push(stage);
  }
  return stages;
}

/**
 * Compiles a parsed plan. Stages only ever lead forward, so the graph has no cycle and no unreachable node.
 *
 * @example compilePlan({ plan: { steps: [{ id: "fix", action: "Fix the test" }] } }, 3).graph
 */
export function compilePlan(document: unknown, maxAttempts: number): CompiledPlan {
  const warnings: Mistake[] = [];
  const steps = readSteps(document, warnings);
  const stages = stagesOf(steps);
  const taken = new Set(steps.map((step) => step.id));
  const members = (stage: PlanStep[]): string[] => stage.map((step) => step.id).sort();
  const nodes: TaskNode[] = [];
  const joins: TaskNode[] = [];
  stages.forEach((stage, index) => {
    const following = stages[index + 1];
    let next: Target = !following ? "done" : following.length > 1 ? members(following) : following[0]!.id;
    if (stage.length > 1) {
      const id = `${members(stage).join("_")}_wait`;
      if (taken.has(id))
        throw new Mistake(`This group's join is named '${id}', which is taken: rename a step`, stage[0]!.at);
      taken.add(id);
      const on_complete = [
        { condition: 'completeness == "full"', goto: next },
        { condition: "default", goto: "retry" },
      ];
      joins.push({ id, wait_for: members(stage), on_complete });
      next = id;
    }
    for (const { id, action, criteria, strategy } of stage) {
      const on_complete = stepRules(next, strategy === "proceed" ? next : strategy, maxAttempts);
      nodes.push({ id, action, ...(criteria && { success_criteria: criteria }), on_complete });
    }
  });
  return { graph: [...nodes, ...joins], steps: steps.length, groups: joins.length, warnings };
}
