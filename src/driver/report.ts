import { isObservation, succeeded } from "../trace/formats/task-event.ts";
import { asNumber, asObject, asText } from "../trace/json.ts";
import type { Task, TaskEvent } from "./model.ts";
import { oneDecimal, oneLine } from "./protocol.ts";

const STATUS = { running: "Running", done: "Done", aborted: "Aborted" };

/** A worker's text stays text: no table cell, link, image or tag can come of it. */
function plain(value: unknown): string {
  return oneLine(asText(value)).replace(/[\\|<[]/g, "\\$&");
}

function milestone(event: TaskEvent): string | undefined {
  switch (event.action) {
    case "compile_plan":
      return "compile plan";
    case "escalate":
      return `escalate: ${plain(event.reason)}`;
    case "resolve":
      return `resolve: ${plain(event.decision)}`;
    case "replan":
      return `replan: ${plain(event.reason)}`;
    case "fuel_add":
      return `fuel: +${plain(event.fuel_added)}`;
    default:
      return undefined;
  }
}

function timelineRow(event: TaskEvent): string[] {
  const step = plain(event.step ?? "-");
  if (!isObservation(event)) return milestone(event) ? [`| ${step} | ${milestone(event)} | - | - |`] : [];
  const result = event.skipped
    ? "skipped"
    : `${succeeded(event) ? "✓" : "✗"} ${plain(asObject(event.conditions).completeness)}`;
  return [`| ${step} | ${plain(event.task_id)} | ${result} | ${oneDecimal(event.surprise)} |`];
}

function keyDecision(event: TaskEvent, highSurprise: number): string | undefined {
  if (isObservation(event) && (asNumber(event.surprise) ?? 0) > highSurprise) {
    return `high surprise (${oneDecimal(event.surprise)}) — ${plain(event.observation_summary)}`;
  }
  if (event.action === "escalate") return `escalation — ${plain(event.reason)}`;
  if (event.action === "replan") return `replan — ${plain(event.reason)}`;
  if (event.action !== "resolve") return undefined;
  return `resolved — ${plain(event.decision)}${event.reasoning ? ` (${plain(event.reasoning)})` : ""}`;
}

/** The task's report, in Markdown. */
export function report(task: Task, events: readonly TaskEvent[], artifacts: readonly string[], now: string): string {
  const { meta, state } = task;
  const ended = events.findLast((event) => event.action === "done" || event.action === "abort")?.timestamp;
  const until = meta.status === "running" ? now : (ended ?? now);
  const seconds = Math.max(0, Math.round((Date.parse(until) - Date.parse(meta.created)) / 1000) || 0);
  const list = (items: string[]): string => items.map((item) => `- ${item}`).join("\n") || "(none)";
  const decisions = events.flatMap((event) => {
    const text = keyDecision(event, task.settings.high_surprise_threshold);
    return text ? `Step ${plain(event.step ?? "?")}: ${text}` : [];
  });
  return `# Task Report: ${meta.task_id}

## Goal
${meta.goal}

## Result
**Status**: ${STATUS[meta.status]}
**Steps**: ${state.step}/${state.step + state.fuel_remaining} used
**Duration**: ${Math.floor(seconds / 60)}m ${seconds % 60}s
**Replan count**: ${task.phase.replan_count}

## Execution Timeline
${["| Step | Task | Result | Surprise |", "|------|------|--------|----------|", ...events.flatMap(timelineRow)].join("\n")}

## Profile (Accumulated Knowledge)
${list(Object.entries(task.profile).map(([name, value]) => `${plain(name)}: ${plain(value)}`))}

## Artifacts
${list(artifacts.map(plain))}

## Key Decisions
${list(decisions)}
`;
}
