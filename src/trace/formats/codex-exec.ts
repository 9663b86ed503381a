import type { Format } from "../format.ts";
import { asObject, asString, isObject, type Json } from "../json.ts";
import { changedPaths, itemOutput, itemStatus } from "./codex-items.ts";
import { CodexUsage, countsOf } from "./codex-usage.ts";
import { errorText, idOf, textOf } from "./content.ts";
import { RunningTotal } from "./running-total.ts";
import { EventWriter } from "./writer.ts";

const TYPE = /^(?:thread\.started|turn\.(?:started|completed|failed)|item\.(?:started|updated|completed))$/;

/** What `codex exec --json` prints: items, or in old versions `{id, msg}` events. Neither has times. */
export const codexExec: Format = {
  id: "codex-exec-json",
  label: "codex exec --json",
  // An item's last line is also its call, unless an earlier line was.
  rereadable: false,
  sumsUsage: true,
  recognises(record) {
    const line = asObject(record);
    return TYPE.test(idOf(line.type)) || ("id" in line && typeof asObject(line.msg).type === "string");
  },
  open(emit) {
    const out = new EventWriter(emit);
    const started = new Set<string>();
    const usage = new CodexUsage();
    /** A thread's usage is its total so far, also when it is resumed. */
    const totals = new Map<string | undefined, RunningTotal>();

    function readItem(item: Json, completed: boolean): void {
      const id = idOf(item.id);
      const type = item.type ?? item.item_type;
      const call = callOf(type, item);
      if (call) {
        if (!started.has(id)) out.call(id, ...call);
        if (completed) {
          started.delete(id);
          out.result(id, itemOutput(item), itemStatus(out, item));
        } else started.add(id);
      } else if (completed && type === "error") out.note("error", errorText(item));
      else if (completed) out.words(asString(item.text), type === "reasoning");
    }

    return {
      read(record) {
        const line = asObject(record);
        if (isObject(line.item)) readItem(line.item, line.type === "item.completed");
        else if (isObject(line.msg)) readEvent(out, line.msg, usage);
        else if (line.type === "thread.started") {
          // Item ids start again with each invocation.
          if (started.size > 0) out.turnEnd();
          started.clear();
          out.session = asString(line.thread_id);
          out.info({});
        } else if (line.type === "turn.completed" || line.type === "turn.failed") {
          if (line.error) out.runFailed(errorText(line.error));
          if (!totals.has(out.session)) totals.set(out.session, new RunningTotal());
          const [input, cached, output] = totals.get(out.session)!.advance(countsOf(line.usage));
          out.usage(undefined, input, cached, output);
          out.turnEnd(true);
        } else if (line.type === "error") out.note("error", errorText(line));
        else if ("workdir" in line) out.info({ cwd: asString(line.workdir), model: asString(line.model) });
        else out.prompt(asString(line.prompt));
      },
    };
  },
};

function callOf(type: unknown, item: Json): [name: string, input: unknown] | undefined {
  switch (type) {
    case "command_execution":
    case "exec_command_begin":
      return ["shell", { command: item.command }];
    case "file_change":
    case "patch_apply_begin":
      return ["apply_patch", { path: changedPaths(item)[0], changes: item.changes }];
    case "mcp_tool_call":
    case "mcp_tool_call_begin": {
      const call = asObject(item.invocation ?? item);
      return [`mcp__${textOf(call.server)}__${textOf(call.tool)}`, call.arguments];
    }
    case "web_search":
      return ["web_search", { query: item.query }];
    case "collab_tool_call":
      return [textOf(item.tool), { prompt: item.prompt, agents: item.receiver_thread_ids }];
    default:
      return undefined;
  }
}

function readEvent(out: EventWriter, event: Json, usage: CodexUsage): void {
  const id = idOf(event.call_id);
  const call = callOf(event.type, event);
  if (call) out.call(id, ...call);
  else if (/^(?:exec_command|patch_apply|mcp_tool_call)_end$/.test(idOf(event.type))) {
    out.result(id, itemOutput(event), itemStatus(out, event));
  } else if (event.type === "agent_message") out.words(asString(event.message));
  else if (event.type === "agent_reasoning") out.words(asString(event.text), true);
  else if (event.type === "token_count") writeUsage(out, event, usage);
  else if (event.type === "error") out.note("error", errorText(event), "failed");
  else if (event.type === "task_complete") out.turnEnd(true);
}

function writeUsage(out: EventWriter, event: Json, usage: CodexUsage): void {
  const info = asObject(event.info);
  if (info.total_token_usage) usage.count(event, out);
  else out.usage(undefined, ...countsOf(info.last_token_usage ?? event));
}
