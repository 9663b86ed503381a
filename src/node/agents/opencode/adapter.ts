import type { HookEvent } from "../../../trace/formats/hook-event.ts";
import { opencodeOutcome } from "../../../trace/formats/opencode-outcome.ts";
import { asObject, asString, asText, type Json } from "../../../trace/json.ts";
import type { AgentAdapter } from "../adapter.ts";

/** The payloads are those of `plugin.js`. */
function decode(payload: Json): HookEvent | undefined {
  const { event, tool } = payload;
  if (typeof event !== "string") return undefined;
  const origin = { session: asText(payload.session), agent: asString(payload.agent), cwd: asString(payload.cwd) };
  const call = { id: asString(payload.callID), name: asText(tool), input: payload.input };
  if (event === "call") return { hook: event, ...origin, ...call };
  if (event === "result") {
    const state = asObject(payload.state);
    return { hook: event, ...origin, ...call, ...opencodeOutcome(tool, state, "error" in state ? "failed" : "ok") };
  }
  if (event === "prompt" || event === "waiting") return { hook: event, ...origin, text: asText(payload.text) };
  return { hook: event === "turn-end" || event === "session-end" ? event : "other", ...origin };
}

export const opencode: AgentAdapter = {
  name: "opencode",
  label: "OpenCode",
  transcript: "opencode",
  allows: { tell: ["prompt", "result"], halt: ["call"], ask: false, warn: true },
  decode,
  encode: (answer) => ({ ...answer }),
  setup: async () => (await import("./setup.ts")).setup,
};
