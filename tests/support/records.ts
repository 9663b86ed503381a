/** Short ways to spell the records of the main formats. */

export const toolUse = (id, name = "Bash", input = { command: `run ${id}` }) => ({ type: "tool_use", id, name, input });
export const toolResult = (id, content = "done", fields = {}) => ({
  type: "tool_result",
  tool_use_id: id,
  content,
  ...fields,
});

const claudeLine = (type, message, fields) => ({ type, sessionId: "s", parentUuid: null, message, ...fields });
export const claudeUser = (content, fields = {}) => claudeLine("user", { role: "user", content }, fields);
export const claudeReply = (content, { id = "m", usage = undefined, ...fields } = {}) =>
  claudeLine("assistant", { id, role: "assistant", content, usage }, fields);

export const rollout = (type, payload, fields = {}) => ({
  timestamp: "2026-03-01T10:00:00Z",
  type,
  payload,
  ...fields,
});
export const codexCall = (call_id, name = "exec_command", input = { cmd: `run ${call_id}` }) =>
  rollout("response_item", { type: "function_call", call_id, name, arguments: JSON.stringify(input) });
export const codexOutput = (call_id, output) =>
  rollout("response_item", { type: "function_call_output", call_id, output });
export const codexTokens = (last, total) =>
  rollout("event_msg", {
    type: "token_count",
    info: { total_token_usage: { total_tokens: total }, last_token_usage: { input_tokens: last, output_tokens: 0 } },
  });

/** A span with a one-digit id and parent, from `start` to `end` in seconds. */
export const span = (id, parent, [start, end], attributes, fields = {}) => ({
  traceId: "ab".repeat(16),
  spanId: String(id).repeat(16),
  parentSpanId: parent ? String(parent).repeat(16) : "",
  name: "span",
  startTimeUnixNano: String((1.7e9 + start) * 1e9),
  endTimeUnixNano: String((1.7e9 + end) * 1e9),
  attributes: Object.entries(attributes).map(([key, value]) => ({
    key,
    value: typeof value === "number" ? { intValue: value } : { stringValue: value },
  })),
  ...fields,
});
export const otlpRequest = (...spans) => ({ resourceSpans: [{ scopeSpans: [{ spans }] }] });
export const toolSpan = (name) => ({ "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name });

export const GEMINI_HEADER = { sessionId: "s", projectHash: "ab" };
export const geminiCall = (id, command = `run ${id}`) => ({
  id,
  type: "gemini",
  tokens: { input: 10, output: 0 },
  toolCalls: [{ id, name: "run_shell_command", args: { command }, status: "success" }],
});
