import type { Format } from "../format.ts";
import { asList, asNumber, asObject, asString, asTime, isObject, type Json } from "../json.ts";
import { nameIn, passedIn } from "../outcome.ts";
import { idOf, sumOf, textOf, withExitCode } from "./content.ts";
import { writeResponseUsage } from "./conversation.ts";
import { type EventWriter, runWriters } from "./writer.ts";

const SOURCES = new Set<unknown>(["user", "agent", "environment"]);
const NOT_CALLS = new Set<unknown>(["system", "recall", "change_agent_state", "condensation_request", "null"]);
/** One editor tool stands behind all of these, and only the action's name tells looking from changing. */
const FILE_ACTIONS = new Set<unknown>(["read", "edit", "write"]);
/** The exit code of a command that is still running. */
const RUNNING = -1;

function isEvent(record: unknown): boolean {
  const event = asObject(record);
  return SOURCES.has(event.source) && typeof (event.kind ?? event.action ?? event.observation) === "string";
}

/** Both generations of OpenHands events, and evaluation outputs, which hold each run's under `history`. */
export const openhands: Format = {
  id: "openhands",
  label: "OpenHands events",
  rereadable: false,
  sumsUsage: true,
  recognises: (record) => isEvent(record) || isEvent(asList(asObject(record).history)[0]),
  open(emit, { path }) {
    const nextWriter = runWriters(emit, path);
    let loose: Run | undefined;
    return {
      read(record) {
        const fields = asObject(record);
        if (Array.isArray(fields.history)) {
          const run: Run = { out: nextWriter(), open: new Set() };
          const passed = passedIn(asObject(fields.report ?? asObject(fields.test_result).report).resolved);
          run.out.info({ title: asString(fields.instance_id), task: nameIn(fields.instance_id), passed });
          for (const event of fields.history) readEvent(run, asObject(event));
          run.out.info({ cost: asNumber(asObject(fields.metrics).accumulated_cost) });
          if (fields.error) run.out.runFailed(textOf(fields.error));
          run.out.turnEnd(true);
        } else if (isEvent(record) || isObject(fields.stats)) {
          loose ??= { out: nextWriter(), open: new Set() };
          readEvent(loose, fields);
        }
      },
    };
  },
};

interface Run {
  out: EventWriter;
  /** Ids of first-generation actions that await their observation. */
  open: Set<unknown>;
}

function readEvent(run: Run, event: Json): void {
  run.out.time = asTime(event.timestamp) ?? run.out.time;
  if (isObject(event.stats)) readState(run.out, event);
  else if (event.kind !== undefined) readKind(run.out, event);
  else if (typeof event.action === "string") readAction(run, event);
  else if (run.open.delete(event.cause)) {
    const extras = asObject(event.extras);
    const output = textOf(event.content);
    const failed = event.observation === "error" || extras.error === true || output.startsWith("ERROR:");
    if (event.observation === "user_rejected") run.out.result(idOf(event.cause), output, "refused");
    else
      writeResult(run.out, idOf(event.cause), output, asObject(extras.metadata).exit_code ?? extras.exit_code, failed);
  } else if (event.observation === "error") run.out.note("error", textOf(event.content), "failed");
}

function writeResult(out: EventWriter, id: string, output: string, code: unknown, failed: boolean): void {
  if (code === RUNNING) out.result(id, output, failed ? "failed" : "unknown");
  else out.result(id, withExitCode(output, code), failed || asNumber(code) ? "failed" : "ok");
}

function readAction({ out, open }: Run, event: Json): void {
  const { thought, ...input } = asObject(event.args);
  const metadata = asObject(event.tool_call_metadata);
  writeResponseUsage(out, asObject(metadata.model_response));
  const cost = asNumber(asObject(event.llm_metrics).accumulated_cost);
  if (cost) out.info({ cost });
  if (event.action === "message" && event.source === "user") out.prompt(textOf(input.content));
  else if (event.action === "condensation") out.compaction();
  else if (event.source !== "agent" || NOT_CALLS.has(event.action)) return;
  else if (event.action === "message" || event.action === "finish") {
    out.words(textOf(input.content || input.final_thought || thought));
    if (event.action === "finish" || input.wait_for_response === true) out.turnEnd();
  } else {
    out.words(textOf(thought));
    open.add(event.id);
    out.call(
      idOf(event.id),
      asString(FILE_ACTIONS.has(event.action) ? event.action : (metadata.function_name ?? event.action)),
      input,
      asString(asObject(metadata.model_response).id),
    );
    if (input.confirmation_state === "awaiting_confirmation") out.note("waiting", "Waiting for confirmation");
  }
}

function readKind(out: EventWriter, event: Json): void {
  const id = idOf(event.tool_call_id);
  switch (event.kind) {
    case "MessageEvent": {
      const text = textOf(asObject(event.llm_message).content);
      if (event.source === "user") out.prompt(text);
      else if (event.source === "agent") {
        out.words(text);
        out.turnEnd();
      }
      break;
    }
    case "ActionEvent": {
      const { kind: _, ...input } = asObject(event.action);
      out.words(asString(event.reasoning_content), true);
      out.words(textOf(event.thought));
      if (event.tool_name === "finish") out.words(textOf(input.message));
      else out.call(id, asString(event.tool_name), input, asString(event.llm_response_id));
      break;
    }
    case "ObservationEvent": {
      const { content, exit_code, is_error } = asObject(event.observation);
      if (event.tool_name === "finish") out.turnEnd();
      else writeResult(out, id, textOf(content), exit_code, is_error === true);
      break;
    }
    case "AgentErrorEvent":
      out.result(id, textOf(event.error), "failed");
      break;
    case "UserRejectObservation":
      out.result(id, textOf(event.rejection_reason), "refused");
      break;
    case "ConversationErrorEvent":
      out.note("error", textOf(event.detail ?? event.code), "failed");
      break;
    case "Condensation":
      out.compaction();
      break;
    case "PauseEvent":
      out.interrupt();
  }
}

/** A conversation folder's `base_state.json`, the only place where the second generation keeps tokens and cost. */
function readState(out: EventWriter, state: Json): void {
  const metrics = Object.entries(asObject(asObject(state.stats).usage_to_metrics));
  for (const [id, metric] of metrics) {
    const usage = asObject(asObject(metric).accumulated_token_usage);
    out.usage(id, usage.prompt_tokens, usage.cache_read_tokens, usage.completion_tokens);
  }
  out.info({
    cost: sumOf(...metrics.map(([, metric]) => asObject(metric).accumulated_cost)),
    model: asString(asObject(asObject(state.agent).llm).model),
    cwd: asString(asObject(state.workspace).working_dir),
  });
}
