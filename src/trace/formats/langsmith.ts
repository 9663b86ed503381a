import type { Format } from "../format.ts";
import { asList, asNumber, asObject, asString, asTime, type Json } from "../json.ts";
import { argumentsOf, idOf, textOf } from "./content.ts";
import { replyOf } from "./message.ts";
import { requestOf, type Span } from "./span.ts";
import { SpanStore } from "./span-store.ts";
import { statedStatus, statusNamed } from "./status.ts";

/** LangSmith runs: listed, nested through `child_runs`, or split into the SDK's post and patch records. */
export const langsmith: Format = {
  id: "langsmith",
  label: "LangSmith runs",
  rereadable: false,
  recognises(record) {
    const run = asObject(asList(asObject(record).runs)[0] ?? record);
    return "id" in run && ("run_type" in run || "dotted_order" in run);
  },
  open(emit, { warn }) {
    const store = new SpanStore(emit);
    const runs = new Map<string, Json>();

    function add(part: Json, above: Json | undefined): void {
      const id = idOf(part.id);
      if (!id) return;
      const run = runs.get(id) ?? { parent_run_id: above?.id, trace_id: above?.trace_id };
      runs.set(id, run);
      for (const key of FIELDS) run[key] = part[key] ?? run[key];
      run.trace_id ??= runs.get(idOf(run.parent_run_id))?.trace_id ?? id;
      // Chains repeat the messages of their children, and are most of the file.
      if (run.run_type === "chain" && run.parent_run_id) run.inputs = run.outputs = undefined;
      const { thread_id, session_id, conversation_id } = asObject(asObject(run.extra).metadata);
      store.add(idOf(run.trace_id), idOf(thread_id ?? session_id ?? conversation_id), spanOf(run, warn));
      for (const child of asList(part.child_runs)) add(asObject(child), run);
    }

    return {
      read(record) {
        for (const run of asList(asObject(record).runs ?? [record])) add(asObject(run), undefined);
      },
      flush: () => store.flush(),
    };
  },
};

const FIELDS = [
  ...["id", "name", "run_type", "parent_run_id", "trace_id", "start_time", "end_time", "inputs", "outputs"],
  ...["error", "status", "extra", "prompt_tokens", "completion_tokens", "total_cost"],
];

function spanOf(run: Json, warn: (message: string) => void): Span {
  const extra = asObject(run.extra);
  const outputs = asObject(run.outputs);
  const answer = asObject(asObject(outputs.output).kwargs ?? outputs.output);
  const failed = Boolean(run.error) || (run.run_type === "tool" && statusNamed(answer.status) === "failed");
  // An export can be older than the run's end, so `end_time` says whether it is still pending.
  const stated = run.status === "pending" ? undefined : statedStatus(run.status, warn);
  const span: Span = {
    id: idOf(run.id),
    parent: asString(run.parent_run_id),
    kind: run.run_type === "llm" ? "model" : run.run_type === "tool" ? "tool" : "other",
    name: asString(run.name),
    start: asTime(run.start_time),
    end: asTime(run.end_time),
    status: failed ? "failed" : (stated ?? "ok"),
    output: textOf(run.error),
  };
  if (span.kind === "tool") {
    span.callId = asString(extra.tool_call_id ?? answer.tool_call_id);
    span.input = argumentsOf(asObject(run.inputs).input ?? run.inputs);
    span.output ||= textOf(answer.content ?? outputs.output ?? run.outputs);
  } else if (span.kind === "model") {
    const message = asObject(asObject(asList(asList(outputs.generations)[0])[0]).message);
    const usage = asObject(asObject(message.kwargs ?? message).usage_metadata ?? outputs.usage_metadata);
    const counted = asObject(asObject(outputs.llm_output).token_usage ?? outputs.usage);
    const details = asObject(usage.input_token_details);
    span.usage = {
      prompt: run.prompt_tokens || (usage.input_tokens ?? counted.prompt_tokens),
      cached: details.cache_read,
      cacheWrite: details.cache_creation,
      completion: run.completion_tokens || (usage.output_tokens ?? counted.completion_tokens),
    };
    span.cost = asNumber(run.total_cost);
    span.model = asObject(extra.metadata).ls_model_name ?? asObject(outputs.llm_output).model_name;
    span.request = requestOf(run.inputs);
    span.reply = replyOf(run.outputs);
  } else if (span.parent === undefined) span.request = requestOf(run.inputs);
  return span;
}
