import { decodeClaudeHook } from "../../../trace/formats/claude-hooks.ts";
import { copilotOutcome } from "../../../trace/formats/copilot-outcome.ts";
import type { HookEvent } from "../../../trace/formats/hook-event.ts";
import { asObject, asText, type Json } from "../../../trace/json.ts";
import type { AgentAdapter } from "../adapter.ts";
import { encodeClaudeAnswer } from "./answer.ts";
import { toolMatcher } from "./tool-matcher.ts";

/** Copilot CLI also runs the hooks in Claude Code's settings. Its payloads state a time, and name no prompt or mode. */
const isGuest = (payload: Json): boolean =>
  "timestamp" in payload && !("prompt_id" in payload) && !("permission_mode" in payload);

function decode(payload: Json): HookEvent | undefined {
  if (typeof payload.hook_event_name !== "string") return undefined;
  const event = decodeClaudeHook(payload);
  if (event.hook !== "result" || payload.tool_result === undefined) return event;
  // To Copilot CLI a failed command is a success, and only the text of its result tells otherwise.
  return { ...event, ...copilotOutcome(asText(asObject(payload.tool_result).text_result_for_llm)) };
}

export const claude: AgentAdapter = {
  name: "claude",
  label: "Claude Code",
  transcript: "claude-code",
  allows: {
    tell: ["prompt", "call", "result", "turn-end"],
    halt: ["prompt", "call", "result", "batch-end", "turn-end"],
    ask: true,
    warn: true,
  },
  decode,
  isGuest,
  encode: encodeClaudeAnswer,
  toolMatcher,
  projectFolder: () => process.env.CLAUDE_PROJECT_DIR,
  setup: async () => (await import("./setup.ts")).setup,
};
