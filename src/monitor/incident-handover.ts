import type { Step } from "../facts/facts.ts";
import { clip } from "../trace/clip.ts";
import { type Incident, summarise } from "./assessment.ts";

export interface Handover {
  /** The person's request, if the trace has it. */
  goal: string | undefined;
  incident: Incident;
  /** The incident's steps, or as many as are at hand; at least those of its evidence. */
  steps: readonly Pick<Step, "number" | "name" | "label" | "status" | "error">[];
  /** For rework: what the person said each time that they came back. */
  reports?: readonly string[] | undefined;
}

const GOAL_LENGTH = 600;
const REPORT_LENGTH = 400;
const ATTEMPTS_LISTED = 8;

const listed = (title: string, items: readonly string[] = []): string | false =>
  items.length > 0 &&
  `${title}:\n${items.map((item, at) => `${at + 1}. ${item.replaceAll("\n", "\n   ")}`).join("\n")}`;

/** A note on rework is the first prompt of a fresh session, so it is in the person's voice. */
function freshStart({ goal, incident, reports }: Handover): string {
  return [
    "An earlier session tried several times to fix one problem, and did not. Start afresh.",
    goal?.trim() && `The task was: ${clip(goal.trim(), GOAL_LENGTH)}`,
    `${incident.finding}${incident.finding.endsWith("…") ? "" : "."}`,
    listed(
      "What I reported",
      reports?.map((report) => clip(report.trim(), REPORT_LENGTH)),
    ),
    listed("What was tried, and did not fix it", incident.tried),
    "Do not trust the earlier explanations. Reproduce what I see before you edit anything, and say what causes it. Then " +
      "make one change, check it against that reproduction, and take out any earlier edits that did not help.",
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** A plain-text note for the person who takes over: the goal, what was tried, and the evidence. */
export function handoverNote(handover: Handover): string {
  const { goal, incident, steps } = handover;
  if (incident.kind === "rework") return freshStart(handover);
  const call = (step: Handover["steps"][number]): string => `${step.name} ${step.label}`.trim();
  const attempts = new Map<string, number>();
  for (const step of steps) {
    if (step.number < incident.from || step.number > incident.to) continue;
    attempts.set(call(step), (attempts.get(call(step)) ?? 0) + 1);
  }
  const tried = [...attempts]
    .sort((a, b) => b[1] - a[1])
    .slice(0, ATTEMPTS_LISTED)
    .map(([what, times]) => `- ${what}${times > 1 ? ` (${times} times)` : ""}`);
  if (attempts.size > ATTEMPTS_LISTED) tried.push(`- and ${attempts.size - ATTEMPTS_LISTED} more`);
  const evidence = steps
    .filter((step) => incident.evidence.includes(step.number))
    .map((step) => `- Step ${step.number}, ${step.status}: ${call(step)}${step.error ? ` → ${step.error}` : ""}`);
  const asked = goal?.trim() || "not stated in the trace";
  return [
    `Goal: ${clip(asked, GOAL_LENGTH)}`,
    `Problem: ${summarise(incident)}.`,
    tried.length > 0 && `Tried:\n${tried.join("\n")}`,
    evidence.length > 0 && `Evidence:\n${evidence.join("\n")}`,
    `Advice for the agent: ${incident.advice.text}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}
