/** What can be told from a task's past events. */
import { isObservation, succeeded } from "../trace/formats/task-event.ts";
import { asList, asObject, asText, type Json } from "../trace/json.ts";
import type { Task, TaskEvent } from "./model.ts";
import { CONTRADICTION } from "./observation.ts";

/** An observation's account of each node: the members of a group where it lists them, else itself. */
export function accounts(event: TaskEvent): Json[] {
  return Array.isArray(event.members) ? event.members.map(asObject) : [event];
}

export interface FailureSummary {
  failed_nodes: string[];
  failure_signals: Record<string, string>;
  evidence_contradictions: { node: string; detail: string }[];
  profile_facts: Json;
  total_steps_used: number;
  fuel_remaining: number;
}

/** What the next plan should know of everything that went wrong so far. */
export function failureSummary(task: Task, events: readonly TaskEvent[]): FailureSummary {
  const all = events.filter(isObservation).flatMap(accounts);
  const failures = new Map(
    all.filter((it) => !succeeded(it)).map((it) => [asText(it.task_id), asText(it.observation_summary)]),
  );
  return {
    failed_nodes: [...failures.keys()],
    failure_signals: Object.fromEntries(failures),
    evidence_contradictions: all.flatMap((it) =>
      asList(it.validation_warnings)
        .map(asText)
        .filter((warning) => warning.startsWith(CONTRADICTION))
        .map((detail) => ({ node: asText(it.task_id), detail })),
    ),
    profile_facts: task.profile,
    total_steps_used: task.state.step,
    fuel_remaining: task.state.fuel_remaining,
  };
}
