import type { Status } from "../events.ts";
import type { Format } from "../format.ts";
import { asBoolean, asList, asNumber, asObject, asString, asTime, type Json } from "../json.ts";
import { nameIn, passedIn } from "../outcome.ts";
import { exitStatus, idOf, sumOf, textOf } from "./content.ts";
import { callOf } from "./message.ts";
import { type EventWriter, runWriters } from "./writer.ts";

const isTrajectory = (record: unknown): boolean => idOf(asObject(record).schema_version).startsWith("ATIF-");

/** Harbor's Agent Trajectory Interchange Format. */
export const atif: Format = {
  id: "atif",
  label: "ATIF trajectory",
  rereadable: false,
  recognises: isTrajectory,
  open(emit, { path, warn }) {
    const nextWriter = runWriters(emit, path);
    return {
      read(record) {
        if (!isTrajectory(record)) return;
        const trajectory = asObject(record);
        const out = nextWriter();
        // Unrelated files can share a `session_id`, so it is no key.
        out.session = asString(trajectory.trajectory_id) ?? out.session;
        const steps = ownSteps(trajectory);
        writeTrajectory(out, trajectory, warn);
        const stepCosts = sumOf(...steps.map((step) => asObject(step.metrics).cost_usd));
        const totals = asObject(trajectory.final_metrics);
        if (!steps.some((step) => step.metrics)) {
          out.usage(undefined, totals.total_prompt_tokens, totals.total_cached_tokens, totals.total_completion_tokens);
        }
        out.info({ cost: stepCosts ?? asNumber(totals.total_cost_usd) });
        // The format has no field for a task or a reward, so producers keep them in `extra`.
        const extra = { ...trajectory, ...asObject(totals.extra), ...asObject(trajectory.extra) };
        out.info({
          task: nameIn(extra.task_name ?? extra.task_id ?? extra.instance_id),
          passed: passedIn(extra.reward ?? totals.reward),
          agentVersion: nameIn(asObject(trajectory.agent).version),
          attempt: nameIn(trajectory.session_id),
        });
        if (steps.some((step) => step.source === "agent" && step.observation && !step.tool_calls)) {
          warn("Some turns have results but no tool calls. Their commands show as the agent's words, not as steps.");
        }
      },
    };
  },
};

/** Copied steps repeat an earlier file. */
function ownSteps(trajectory: Json): Json[] {
  return asList(trajectory.steps)
    .map(asObject)
    .filter((step) => step.is_copied_context !== true);
}

function writeTrajectory(out: EventWriter, trajectory: Json, warn: (message: string) => void): void {
  const children = new Map(asList(trajectory.subagent_trajectories).map((one) => [asObject(one).trajectory_id, one]));

  function writeChild(reference: Json, launchedBy: string | undefined): void {
    const child = asObject(children.get(reference.trajectory_id));
    if (!children.delete(reference.trajectory_id)) {
      if (reference.trajectory_path)
        warn(`A sub-agent's steps are in ${textOf(reference.trajectory_path)}, which opens as a session of its own.`);
      return;
    }
    const { agent } = out;
    out.agent = idOf(reference.trajectory_id);
    out.info({ launchedBy, title: asString(asObject(child.agent).name) });
    writeTrajectory(out, child, warn);
    out.agent = agent;
  }

  const usualModel = asObject(trajectory.agent).model_name;
  out.model(usualModel);
  for (const step of ownSteps(trajectory)) {
    const metrics = asObject(step.metrics);
    out.time = asTime(step.timestamp) ?? out.time;
    out.model(step.model_name);
    out.usage(undefined, metrics.prompt_tokens, metrics.cached_tokens, metrics.completion_tokens, {
      model: nameIn(step.model_name ?? usualModel),
    });
    if (asObject(step.extra).context_management) out.compaction();
    if (step.source === "user") out.prompt(textOf(step.message));
    else if (step.source === "agent") {
      out.words(asString(step.reasoning_content), true);
      out.words(textOf(step.message));
    }
    const calls = asList(step.tool_calls).map(callOf);
    const key = (id: string): string => `${out.agent ?? ""}/${idOf(step.step_id)}/${id}`;
    const batch = out.newBatch();
    for (const { id, name, input } of calls) out.call(key(id), name, input, batch);
    const open = new Set(calls.map((call) => call.id));
    for (const result of asList(asObject(step.observation).results).map(asObject)) {
      // A result that names no call belongs to the whole step, so it goes to the first call that has none.
      const id = asString(result.source_call_id) ?? open.values().next().value;
      for (const reference of asList(result.subagent_trajectory_ref)) writeChild(asObject(reference), id && key(id));
      if (id === undefined) continue;
      open.delete(id);
      out.result(key(id), textOf(result.content), statusOf(asObject(result.extra)));
    }
    for (const id of open) out.result(key(id), "", "unknown");
  }
  for (const trajectory_id of [...children.keys()]) writeChild({ trajectory_id }, undefined);
  out.turnEnd(true);
}

/** The format has no field for failure, but a producer may keep its own in `extra`. */
function statusOf(extra: Json): Status {
  const failed = asBoolean(extra.is_error ?? extra.tool_result_is_error);
  return typeof failed === "boolean" ? (failed ? "failed" : "ok") : exitStatus(extra.exit_code);
}
