import type { AgentAdapter } from "../adapter.ts";

/** An answer as Claude Code reads it. Codex reads the same. */
export const encodeClaudeAnswer: AgentAdapter["encode"] = (answer, { hook }, { hook_event_name: hookEventName }) => {
  const { tell, warn, ask, deny, stop } = answer;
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
};
