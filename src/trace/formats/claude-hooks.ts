import type { Status } from "../events.ts";
import { asList, asObject, asString, asText, isObject, type Json } from "../json.ts";
import { failureStatus, typedText } from "./anthropic.ts";
import { errorText, idOf, placeholder, textOf } from "./content.ts";
import type { HookEvent } from "./hook-event.ts";

const SCHEDULERS = new Set<unknown>(["ScheduleWakeup", "CronCreate"]);
/** What a scheduled placeholder, such as `<<autonomous-loop>>`, has become by the time that it is submitted. */
const LOOP_TICK = /^# (?:Autonomous loop|\/loop tick) /;

/** A wake-up is submitted like a typed prompt, so it is known only by its text. */
function schedulesIn({ tool_name, tool_input, session_crons }: Json): string[] | undefined {
  const jobs = SCHEDULERS.has(tool_name) ? [tool_input] : asList(session_crons);
  return jobs.length === 0 ? undefined : jobs.map((job) => typedText(asText(asObject(job).prompt)));
}

/** The input of one of Claude Code's hooks, as an event. */
export function decodeClaudeHook(payload: Json): HookEvent {
  const [agent, cwd, model] = [payload.agent_id, payload.cwd, payload.model].map(asString);
  const origin = { session: asText(payload.session_id), agent, cwd, model, schedules: schedulesIn(payload) };
  const call = {
    id: idOf(payload.tool_use_id) || undefined,
    name: asText(payload.tool_name),
    input: payload.tool_input,
  };
  switch (payload.hook_event_name) {
    case "UserPromptSubmit": {
      const text = typedText(textOf(payload.prompt));
      return { hook: "prompt", ...origin, text: LOOP_TICK.test(text) ? "" : text };
    }
    case "PreSkillShellCommand":
      return { hook: "call", ...origin, ...call, unreported: true };
    case "PreToolUse":
      return { hook: "call", ...origin, ...call };
    case "PostToolUse": {
      const { agentId, description, interrupted, backgroundTaskId } = asObject(payload.tool_response);
      return {
        hook: "result",
        ...origin,
        ...call,
        output: responseText(payload.tool_response),
        status: interrupted ? "unknown" : "ok",
        background: backgroundTaskId ? true : undefined,
        launched: typeof agentId === "string" ? { agent: agentId, title: asString(description) } : undefined,
      };
    }
    case "PostToolUseFailure": {
      const output = errorText(payload.error);
      const status: Status = payload.is_interrupt === true ? "refused" : failureStatus(output);
      return { hook: "result", ...origin, ...call, output, status };
    }
    case "PostToolBatch":
      return { hook: "batch-end", ...origin, calls: asList(payload.tool_calls).map(asObject).map(endedCall) };
    case "PermissionRequest":
      return { hook: "waiting", ...origin, text: `Waiting for permission to use ${call.name}` };
    case "Notification":
      if (payload.notification_type !== "permission_prompt") break;
      return { hook: "waiting", ...origin, text: textOf(payload.message) };
    case "Stop":
    case "SubagentStop": {
      // Compaction ends with the stop of an agent that has no type and never started.
      if (payload.agent_type === "") break;
      const text = asString(payload.last_assistant_message);
      return { hook: "turn-end", ...origin, text, again: payload.stop_hook_active === true };
    }
    case "StopFailure":
      return { hook: "failure", ...origin, text: errorText(payload.error) };
    case "PreCompact":
      return { hook: "compaction", ...origin };
    case "SessionEnd":
      return { hook: "session-end", ...origin };
  }
  return { hook: "other", ...origin };
}

function endedCall({ tool_use_id, tool_name, tool_response }: Json): { id: string; name: string; output: string } {
  return { id: idOf(tool_use_id), name: textOf(tool_name), output: responseText(tool_response) };
}

/** Hooks get a tool's structured response rather than the text that the model saw. */
function responseText(response: unknown): string {
  if (!isObject(response)) return textOf(response);
  if (response.isImage === true) return placeholder("image", response);
  if (typeof response.stdout === "string") return textOf([response.stdout, response.stderr]);
  // An edit's response holds the whole file as it was before.
  if (typeof response.filePath === "string" && "structuredPatch" in response) return `Updated ${response.filePath}`;
  if (asObject(response.file).base64 !== undefined) return `[${textOf(response.type)}]`;
  return textOf(asObject(response.file).content ?? response.content ?? response.filenames ?? response);
}
