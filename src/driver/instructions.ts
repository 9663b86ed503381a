/** The text handed to a planner, a worker or a verifier. Each sees what its own job needs and no more. */
import { fenced } from "../trace/markdown.ts";
import { nodeOf } from "./graph.ts";
import type { FailureSummary } from "./history.ts";
import { type Dispatch, type Task, VERIFY } from "./model.ts";

const json = (value: unknown): string => fenced(JSON.stringify(value, null, 2), "json");

type Section = [heading: string, body: string | false | undefined];

function page(title: string, sections: Section[]): string {
  const filled = sections.filter(([, body]) => body).map(([heading, body]) => `## ${heading}\n${body}`);
  return `${[`# ${title}`, ...filled].join("\n\n")}\n`;
}

function background({ profile, guidance }: Task): Section[] {
  return [
    ["From the person in charge", guidance],
    ["Known so far", Object.keys(profile).length > 0 && json(profile)],
  ];
}

const ANSWER = {
  success: true,
  signal: "what happened, in one line",
  surprise: 0.1,
  conditions: {
    quality_score: 90,
    completeness: "full",
    confidence: "high",
    blocker: null,
    needs_replan: false,
    escalate: false,
  },
  evidence: { tests_passing: true, build_success: true, artifact_exists: true, command_exit_codes: [0] },
  profile_updates: { name_of_fact: "something later steps should know" },
  files_changed: [],
  narrative: "what you tried and what you learned",
};

function answer(file: string, success: string): Section {
  const rules = [
    `\`success\` is true only if ${success}.`,
    "`surprise` runs from 0 (as expected) to 1 (nothing like it).",
    "`completeness` is full, partial or none; `confidence` is high, medium or low.",
    "Set `needs_replan` if another plan is needed, and `escalate` if only a person can decide.",
    "Under `evidence`, give only the final checks that you ran. Evidence that contradicts a success fails it.",
  ];
  return [
    "Your answer",
    `Save one JSON object, shaped like this, as:\n${file}\n\n${json(ANSWER)}\n\n- ${rules.join("\n- ")}`,
  ];
}

function previousAttempt(task: Task, node: string): Section {
  const previous = task.attempts.get(node)?.previous;
  return ["The previous attempt reported", previous && fenced(previous.trimEnd())];
}

/** `answerFile` is undefined where the caller collects the answer itself. */
export function stepInstruction(task: Task, { node, attempt }: Dispatch, answerFile?: string): string {
  const { action, success_criteria } = nodeOf(task.graph, node) ?? {};
  const { last } = task;
  const surprise =
    last &&
    last.surprise > task.settings.high_surprise_threshold &&
    `Step ${last.node} met a surprise (${last.surprise}):\n${fenced(last.signal)}\n` +
      `Check that this step still makes sense. If not, stop and ${answerFile ? "set `needs_replan`" : "say why"}.`;
  return page(`Step ${node}, attempt ${attempt}`, [
    ["Re-evaluate first", surprise],
    ["Do this, and only this", action],
    ["It is done when", success_criteria],
    ...background(task),
    previousAttempt(task, node),
    ...(answerFile ? [answer(answerFile, "the step is wholly done")] : []),
  ]);
}

export function verifyInstruction(task: Task, artifacts: readonly string[], answerFile: string): string {
  const completed = new Set(task.cursor.completed_tasks);
  const steps = task.graph
    .filter((node) => !node.wait_for)
    .map(({ id, action, success_criteria }) => {
      const criteria = success_criteria ? ` Done when: ${success_criteria}` : "";
      return `- ${id} (${completed.has(id) ? "reported done" : "NOT done"}): ${action}${criteria}`;
    });
  return page("Verify the result", [
    ["Goal", task.meta.goal],
    [
      "Your job",
      "Find out for yourself whether the goal is met: run the checks and read the result. Change nothing.\n" +
        "If it is not met, set `needs_replan` or `escalate`; with neither, the task is aborted.\n" +
        "A success cannot stand beside a blocker, a failed check or a non-zero exit code.",
    ],
    ["Steps", steps.join("\n")],
    ["Artifacts", artifacts.map((name) => `- ${name}`).join("\n")],
    ...background(task),
    previousAttempt(task, VERIFY),
    answer(answerFile, "the whole goal is met"),
  ]);
}

export interface PlanningNotes {
  template: string | undefined;
  failures: FailureSummary | undefined;
  /** Undefined where the caller collects the plan itself. */
  planFile?: string;
}

export function planInstruction(task: Task, { template, failures, planFile }: PlanningNotes): string {
  const rules = [
    "The plan is YAML: `plan:` holds `goal` and a list of `steps`, which run in order.",
    "A step has an `id` (letters, digits, _ and -), an `action` and `success_criteria` that can be checked.",
    "Its worker sees only that step and the facts learned so far, so each action must stand alone.",
    `\`retry_strategy\` says what follows ${task.settings.max_task_attempts} failures: replan, proceed or escalate.`,
    "Neighbouring steps that touch different things may name each other in `can_parallel_with`.",
    `Each attempt costs 1 fuel, and ${task.state.fuel_remaining} is left. Keep some for retries.`,
  ];
  const { failure_signals, evidence_contradictions } = failures ?? {};
  return page(task.phase.replan_count > 0 ? "Plan the task again" : "Plan the task", [
    ["Goal", task.meta.goal],
    ...background(task),
    [
      "Already done",
      task.cursor.completed_tasks.map((id) => `- ${id}: ${nodeOf(task.graph, id)?.action ?? ""}`).join("\n"),
    ],
    ["What failed", failures && json({ failure_signals, evidence_contradictions })],
    ["Rules", `- ${rules.join("\n- ")}`],
    ["A plan to adapt", template && fenced(template.trimEnd(), "yaml")],
    ["Your answer", planFile ? `Save the plan as:\n${planFile}` : "Reply with the plan's YAML and nothing else."],
  ]);
}
