import { errorText, textOf } from "../../../trace/formats/content.ts";
import { geminiOutcome } from "../../../trace/formats/gemini-outcome.ts";
import { HOOK_FEEDBACK, typedPrompt, withAdvice } from "../../../trace/formats/hook-context.ts";
import type { HookEvent } from "../../../trace/formats/hook-event.ts";
import { asObject, asString, asText, type Json } from "../../../trace/json.ts";
import type { AgentAdapter } from "../adapter.ts";

/** Calls have no id, and a sub-agent's cannot be told from its parent's. */
function decode(payload: Json): HookEvent | undefined {
  const { hook_event_name: event } = payload;
  if (typeof event !== "string") return undefined;
  const origin = { session: asText(payload.session_id), cwd: asString(payload.cwd) };
  const call = { name: asText(payload.tool_name), input: payload.tool_input };
  switch (event) {
    case "BeforeAgent":
      return { hook: "prompt", ...origin, text: typedPrompt(asText(payload.prompt)) };
    case "BeforeTool":
      return { hook: "call", ...origin, ...call };
    case "AfterTool": {
      const { llmContent, error } = asObject(payload.tool_response);
      const result = geminiOutcome(call.name, error ? errorText(error) : textOf(llmContent), error ? "failed" : "ok");
      return { hook: "result", ...origin, ...call, ...result };
    }
    case "AfterAgent": {
      const text = asString(payload.prompt_response);
      return { hook: "turn-end", ...origin, text, again: payload.stop_hook_active === true };
    }
    case "SessionEnd":
      return { hook: "session-end", ...origin };
    default:
      if (payload.notification_type !== "ToolPermission") return { hook: "other", ...origin };
      return { hook: "waiting", ...origin, text: asText(payload.message) };
  }
}

function telling(words: string, { hook }: HookEvent, { hook_event_name: hookEventName, tool_response }: Json): Json {
  if (hook === "turn-end") return { decision: "deny", reason: HOOK_FEEDBACK + words };
  // Of a tool that failed the model is given only the error, without added context. A denial replaces that error.
  const { error } = asObject(tool_response);
  if (error) return { decision: "deny", reason: withAdvice(errorText(error), words) };
  return { hookSpecificOutput: { hookEventName, additionalContext: words } };
}

export const gemini: AgentAdapter = {
  name: "gemini",
  label: "Gemini CLI",
  transcript: "gemini-cli",
  // A halt after a call would throw away that call's result. Headless, `ask` ends the run without a word.
  allows: { tell: ["prompt", "result", "turn-end"], halt: ["call"], ask: false, warn: true },
  decode,

  encode({ tell, warn, deny, stop }, event, payload) {
    return {
      ...(warn && { systemMessage: warn }),
      ...(stop && { continue: false, stopReason: stop }),
      ...(deny && { decision: "deny", reason: deny }),
      ...(tell && telling(tell, event, payload)),
    };
  },

  setup: async () => (await import("./setup.ts")).setup,
};
