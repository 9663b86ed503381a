import type { Status } from "../events.ts";
import type { Emit, Format, Reader } from "../format.ts";
import { asList, asNumber, asObject, asString, asTime, isObject, type Json } from "../json.ts";
import { changedPaths, itemStatus } from "./codex-items.ts";
import { CodexLineage } from "./codex-lineage.ts";
import { CodexUsage } from "./codex-usage.ts";
import { argumentsOf, errorText, idOf, textOf, withExitCode } from "./content.ts";
import { isOutputItem, outcomeOf, writeModelItem } from "./responses.ts";
import { EventWriter } from "./writer.ts";

const ENVELOPES = new Set<unknown>(["session_meta", "response_item", "event_msg", "turn_context"]);
const INJECTED = /^\s*(?:<(?:environment_context|user_instructions|turn_aborted)>|# AGENTS\.md instructions)/;
const IDE_REQUEST = "## My request for Codex:";

/** The session files under `~/.codex/sessions`, in all three generations. */
export const codexRollout: Format = {
  id: "codex-rollout",
  label: "Codex rollout",
  rereadable: true,
  recognises(record) {
    const line = asObject(record);
    return (ENVELOPES.has(line.type) && isObject(line.payload)) || line.record_type === "state" || isBareHeader(line);
  },
  open: (emit) => new RolloutReader(emit),
};

function isBareHeader(line: Json): boolean {
  return line.type === undefined && "instructions" in line && "id" in line && "timestamp" in line;
}

/** What a person typed, without the editor context that the IDE extension puts in front. */
function requestOf(text: string): string {
  const start = text.startsWith("# Context from my IDE") ? text.indexOf(IDE_REQUEST) : -1;
  return start < 0 ? text : text.slice(start + IDE_REQUEST.length).trim();
}

class RolloutReader implements Reader {
  readonly memory = this;
  readonly #out: EventWriter;
  /** Calls that await their output, with the status that an event gave ahead of it. */
  readonly #open = new Map<string, Status | undefined>();
  /** The call that started each running process, and the process that each open poll asks about. */
  readonly #started = new Map<string, string>();
  readonly #polls = new Map<string, string>();
  #usage = new CodexUsage();
  #lineage: CodexLineage | undefined;
  /** Code mode: the open scripts, each with the exit code of a call in it that did not succeed. */
  readonly #scripts = new Map<string, { code: unknown } | undefined>();

  constructor(emit: Emit) {
    this.#out = new EventWriter(emit);
  }

  read(record: unknown): void {
    const line = asObject(record);
    const { payload } = line;
    if (!isObject(payload)) {
      this.#readBare(line);
      return;
    }
    if (this.#lineage?.isCopied(line, payload)) {
      if (payload.type === "token_count") this.#usage.count(payload);
      else if (line.type === "turn_context") this.#out.model(payload.model);
      return;
    }
    this.#out.time = asTime(line.timestamp);
    if (line.type === "response_item") this.#readItem(payload, asObject(line.metadata));
    else if (line.type === "event_msg") this.#readEvent(payload);
    else if (line.type === "turn_context") this.#out.model(payload.model);
    else if (line.type === "session_meta") this.#readMeta(line, payload);
    else if (line.type === "compacted") this.#out.compaction();
    else if (line.type === "token_usage_record") this.#usage.record(payload, this.#out);
  }

  /** The first generation has no envelope and no events, so prompts must be told from injected text by their look. */
  #readBare(line: Json): void {
    if (isBareHeader(line)) {
      this.#out.session = asString(line.id);
      this.#out.emit({ type: "info", session: this.#out.session, time: asTime(line.timestamp) });
    } else if (line.role !== "user") this.#readItem(line);
    else if (!INJECTED.test(textOf(line.content))) this.#out.prompt(requestOf(textOf(line.content)));
  }

  #readMeta(line: Json, meta: Json): void {
    // A resumed thread repeats its own header.
    if (this.#lineage && meta.id === this.#out.session) return;
    this.#lineage = new CodexLineage(line);
    this.#usage = new CodexUsage();
    this.#out.session = asString(meta.id);
    this.#out.info({ cwd: asString(meta.cwd), parent: this.#lineage.parent, title: this.#lineage.title });
    if (this.#lineage.isFork) this.#out.forked();
  }

  #readItem(item: Json, metadata: Json = {}): void {
    if (item.type === "message") {
      if (item.role === "assistant") this.#out.words(textOf(item.content));
    } else if (item.type === "agent_message") {
      const text = textOf(item.content);
      if (text.startsWith("Message Type: NEW_TASK")) this.#out.prompt(text);
    } else if (isOutputItem(item)) this.#readOutput(item);
    else {
      // The items of one reply were sampled from the same history.
      const id = writeModelItem(this.#out, item, idOf(metadata.sampled_through_sequence) || undefined);
      if (id === undefined) return;
      this.#open.set(id, undefined);
      if (item.name === "exec" || item.name === "wait") this.#scripts.set(id, undefined);
      if (item.name === "write_stdin") this.#polls.set(id, idOf(asObject(argumentsOf(item.arguments)).session_id));
    }
  }

  #readOutput(item: Json): void {
    const id = idOf(item.call_id);
    const { output, status, process } = outcomeOf(item.output ?? item.tools);
    const stated = this.#open.get(id);
    const polled = this.#polls.get(id);
    const inner = this.#scripts.get(id);
    this.#open.delete(id);
    this.#scripts.delete(id);
    // The script itself did not fail, and may have expected this, but its work cannot be taken for a success.
    if (inner && status === "ok") {
      this.#out.result(id, withExitCode(output, inner.code), "unknown");
      return;
    }
    if (polled === undefined) {
      if (process && !stated) this.#started.set(process, id);
      this.#out.result(id, output, stated && (stated !== "ok" || process) ? stated : status);
      return;
    }
    // A poll of a running process succeeds. The exit status goes to the poll that sees it, not also to the first call.
    this.#polls.delete(id);
    this.#out.result(id, output, process ? "ok" : status);
    const starter = process ? undefined : this.#started.get(polled);
    if (starter !== undefined && this.#started.delete(polled)) this.#out.verdict(starter, "unknown");
  }

  #readEvent(event: Json): void {
    const out = this.#out;
    switch (event.type) {
      case "user_message":
        out.prompt(requestOf(textOf(event.message)));
        break;
      case "token_count":
        this.#usage.count(event, out);
        break;
      case "thread_settings_applied":
        this.#usage.configure(asObject(event.thread_settings));
        break;
      case "item_completed":
        this.#readCompleted(asObject(event.item));
        break;
      case "exec_command_end":
      case "patch_apply_end":
      case "mcp_tool_call_end":
        this.#judge(idOf(event.call_id), event);
        break;
      case "collab_agent_spawn_end":
        this.#link(event.new_thread_id, event.call_id);
        break;
      case "exec_approval_request":
      case "apply_patch_approval_request":
        out.note("waiting", "Waiting for approval");
        break;
      case "thread_name_updated":
        out.info({ title: asString(event.thread_name) });
        break;
      case "thread_rolled_back":
        out.note("interrupt", `The user rolled back ${asNumber(event.num_turns) ?? 1} turn(s)`);
        break;
      case "error":
        out.note("error", errorText(event), "failed");
        break;
      case "turn_aborted":
        out.interrupt();
        break;
      case "task_complete":
        out.turnEnd(this.#lineage?.parent !== undefined);
    }
  }

  #readCompleted(item: Json): void {
    if (item.type === "UserMessage") this.#out.prompt(requestOf(textOf(item.content)));
    else if (item.kind === "started") this.#link(item.agent_thread_id, item.id);
    else if (item.status !== undefined) this.#judge(idOf(item.id), item);
    if (item.tool === "spawn_agent") for (const agent of asList(item.receiver_thread_ids)) this.#link(agent, item.id);
  }

  #judge(id: string, report: Json): void {
    const status = itemStatus(this.#out, report);
    if (this.#open.has(id)) this.#open.set(id, status);
    else if (id.startsWith("exec-")) {
      // Code mode: a call made by the script of the open `exec` call.
      const subject = Array.isArray(report.command) ? report.command.at(-1) : (report.command ?? report.tool);
      this.#out.note("nested-call", textOf(subject ?? changedPaths(report)) || textOf(report.type), status);
      const script = [...this.#scripts.keys()].at(-1);
      const unwell = status === "failed" || status === "refused";
      if (script !== undefined && unwell) this.#scripts.set(script, { code: report.exit_code });
    } else if (this.#started.delete(idOf(report.process_id)) || status !== "ok") this.#out.verdict(id, status);
  }

  #link(agent: unknown, call: unknown): void {
    if (typeof agent === "string") this.#out.info({ launchedBy: idOf(call) }, agent);
  }
}
