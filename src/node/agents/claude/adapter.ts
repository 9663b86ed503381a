import { decodeClaudeHook } from "../../../trace/formats/claude-hooks.ts";
import type { AgentAdapter } from "../adapter.ts";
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

  encode({ tell, warn, ask, deny, stop }, { hook }, { hook_event_name: hookEventName }) {
    // A halt after a call throws away the added context. Its reason stays in the conversation.
    if (stop && tell && hook === "result") return { continue: false, stopReason: `${stop}\n\n${tell}` };
    const common = { ...(warn && { systemMessage: warn }), ...(stop && { continue: false, stopReason: stop }) };
    if (hook === "turn-end") return { ...common, ...(tell && { decision: "block", reason: tell }) };
    const reason = deny ?? ask;
    const specific = {
      hookEventName,
      ...(tell && { additionalContext: tell }),
      ...(reason && { permissionDecision: deny ? "deny" : "ask", permissionDecisionReason: reason }),
    };
    return { ...common, ...((tell || reason) && { hookSpecificOutput: specific }) };
  },

  toolMatcher,
  projectFolder: () => process.env.CLAUDE_PROJECT_DIR,
  setup: async () => (await import("./setup.ts")).setup,
};
