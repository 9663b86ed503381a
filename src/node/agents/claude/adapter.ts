import { decodeClaudeHook } from "../../../trace/formats/claude-hooks.ts";
import type { AgentAdapter } from "../adapter.ts";
import { encodeClaudeAnswer } from "./answer.ts";
import { toolMatcher } from "./tool-matcher.ts";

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
  decode: (payload) => (typeof payload.hook_event_name === "string" ? decodeClaudeHook(payload) : undefined),
  encode: encodeClaudeAnswer,
  toolMatcher,
  projectFolder: () => process.env.CLAUDE_PROJECT_DIR,
  setup: async () => (await import("./setup.ts")).setup,
};
