import { argumentsOf, type CallResult, errorText } from "../../../trace/formats/content.ts";
import { copilotOutcome } from "../../../trace/formats/copilot-outcome.ts";
import type { HookEvent } from "../../../trace/formats/hook-event.ts";
import { asObject, asString, asText, type Json } from "../../../trace/json.ts";
import { type AgentAdapter, untilTurnEnds } from "../adapter.ts";

/** Copilot asks its `permissionRequest` hooks before each call of these, even one that is allowed already. */
const SHELLS = new Set(["bash", "powershell"]);

function resultOf({ toolResult, error }: Json): CallResult {
  const { resultType, textResultForLlm } = asObject(toolResult);
  if (resultType === "success") return copilotOutcome(asText(textResultForLlm));
  const status = resultType === "denied" || resultType === "rejected" ? "refused" : "failed";
  return { output: errorText(error ?? textResultForLlm), status };
}

/** A payload does not name its event, so it is known by its fields. Calls have no id. */
function decode(payload: Json): HookEvent | undefined {
  const { sessionId, parentAgentId, toolName, prompt } = payload;
  if (typeof sessionId !== "string") return undefined;
  const agent = parentAgentId === undefined ? undefined : asString(payload.agentId);
  const origin = { session: asString(parentAgentId) ?? sessionId, agent, cwd: asString(payload.cwd) };
  if (payload.hookName === "permissionRequest") return { hook: "permit", ...origin };
  if (payload.notification_type === "permission_prompt") {
    return { hook: "waiting", ...origin, text: asText(payload.message) };
  }
  if (typeof toolName === "string") {
    const call = { ...origin, name: toolName, input: argumentsOf(payload.toolArgs) };
    const hasEnded = "toolResult" in payload || "error" in payload;
    return hasEnded ? { hook: "result", ...call, ...resultOf(payload) } : { hook: "call", ...call };
  }
  if (typeof prompt === "string") {
    return { hook: "prompt", ...origin, text: prompt.startsWith("<system_notification>") ? "" : prompt };
  }
  return { hook: "stopReason" in payload ? "turn-end" : "reason" in payload ? "session-end" : "other", ...origin };
}

export const copilot: AgentAdapter = {
  name: "copilot",
  label: "Copilot CLI",
  transcript: "copilot-cli",
  // No work is sent back: at the end of a turn, neither the hook nor the transcript has the agent's last words.
  allows: { tell: ["prompt", "result"], halt: ["call", "permit"], ask: true, warn: false },
  decode,

  encode({ tell, ask, deny, stop }, event) {
    if (event.hook === "permit") return stop ? { behavior: "deny", message: stop, interrupt: true } : {};
    if (event.hook !== "call") return tell ? { additionalContext: tell } : {};
    // Only the answer to `permissionRequest` can halt Copilot. That hook comes next, unless the call is denied here.
    if (stop && SHELLS.has(event.name)) return {};
    const reason = stop ? untilTurnEnds(stop) : (deny ?? ask);
    return reason ? { permissionDecision: deny ? "deny" : "ask", permissionDecisionReason: reason } : {};
  },

  projectFolder: () => process.env.COPILOT_PROJECT_DIR,
  setup: async () => (await import("./setup.ts")).setup,
};
