import { inferStatus } from "../../../trace/errors.ts";
import { itemStatus } from "../../../trace/formats/codex-items.ts";
import { type CallResult, idOf, textOf, withExitCode } from "../../../trace/formats/content.ts";
import type { HookCall, HookEvent } from "../../../trace/formats/hook-event.ts";
import { outcomeOf } from "../../../trace/formats/responses.ts";
import { EventWriter } from "../../../trace/formats/writer.ts";
import { asObject, asString, asText, type Json } from "../../../trace/json.ts";
import type { AgentAdapter } from "../adapter.ts";
import { encodeClaudeAnswer } from "../claude/answer.ts";
import { lastPayloadWith } from "./rollout-tail.ts";

/** The call as the rollout has it, so that rules and a person's marks mean the same in both. */
function callOf({
  tool_name: name,
  tool_input: input,
  tool_use_id,
  parent_tool_use_id,
}: Json): HookCall & { id: string } {
  const { command } = asObject(input);
  // A patch that is sent through the shell is announced again under an id of its own, and ends under that one.
  if (name === "apply_patch") return { id: idOf(parent_tool_use_id ?? tool_use_id), name, input: command };
  const id = idOf(tool_use_id);
  if (name !== "Bash") return { id, name: asText(name), input };
  // In code mode the model's one tool is `exec`, whose script runs the commands.
  return { id, name: id.startsWith("exec-") ? "exec" : "exec_command", input: { cmd: command } };
}

/** A shell's response is its bare output, whatever its exit code. */
function resultOf({ tool_name, tool_response, transcript_path }: Json, id: string): CallResult {
  const isShell = tool_name === "Bash";
  const { content = tool_response, isError } = asObject(tool_response);
  if (!isShell) return isError === true ? { output: textOf(content), status: "failed" } : outcomeOf(content);
  const output = textOf(content);
  const item = asObject(lastPayloadWith(transcript_path, `"id":${JSON.stringify(id)}`, true).item);
  if (item.id === id) {
    return { output: withExitCode(output, item.exit_code), status: itemStatus(new EventWriter(() => {}), item) };
  }
  // With no rollout, as under --ephemeral, a failure may show in the output, but a success is never known.
  return { output, status: inferStatus(undefined, output) === "failed" ? "failed" : "unknown" };
}

/** No hook follows a call that was denied or a patch that did not apply, so the next call tells of it. */
function endedBefore({ transcript_path }: Json): (CallResult & { id: string }) | undefined {
  const { call_id, output: text } = lastPayloadWith(transcript_path, '_call_output"', false);
  const { output, status } = outcomeOf(text);
  return status === "failed" || status === "refused" ? { id: idOf(call_id), output, status } : undefined;
}

function decode(payload: Json): HookEvent | undefined {
  const { hook_event_name: event } = payload;
  if (typeof event !== "string") return undefined;
  const [agent, cwd, model] = [payload.agent_id, payload.cwd, payload.model].map(asString);
  const origin = { session: asText(payload.session_id), agent, cwd, model };
  const call = callOf(payload);
  switch (event) {
    case "UserPromptSubmit":
      return { hook: "prompt", ...origin, text: asText(payload.prompt) };
    case "PreToolUse":
      return { hook: "call", ...origin, ...call, endedBefore: endedBefore(payload) };
    case "PostToolUse": {
      const { output, status } = resultOf(payload, call.id);
      return { hook: "result", ...origin, ...call, output, status };
    }
    case "PermissionRequest":
      return { hook: "waiting", ...origin, text: `Waiting for permission to use ${call.name}` };
    case "Stop":
    case "SubagentStop": {
      const text = asString(payload.last_assistant_message);
      return { hook: "turn-end", ...origin, text, again: payload.stop_hook_active === true };
    }
    default:
      return { hook: event === "SessionEnd" ? "session-end" : "other", ...origin };
  }
}

export const codex: AgentAdapter = {
  name: "codex",
  label: "Codex",
  transcript: "codex-rollout",
  // To Codex, `continue: false` and `ask` are failures of the hook, which void a denial in the same answer.
  allows: { tell: ["prompt", "call", "result", "turn-end"], halt: [], ask: false, warn: true },
  decode,
  encode: encodeClaudeAnswer,
  setup: async () => (await import("./setup.ts")).setup,
};
