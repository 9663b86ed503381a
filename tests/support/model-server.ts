import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const asText = (text) => (typeof text === "string" ? text : JSON.stringify(text));

/** Bodies as each provider's API reference gives them. */
const PROTOCOLS = {
  "/v1/chat/completions": ({ text, calls = [], end }) => ({
    id: "chatcmpl-1",
    object: "chat.completion",
    model: "test",
    choices: [
      {
        index: 0,
        finish_reason: end === "length" ? "length" : calls.length > 0 ? "tool_calls" : "stop",
        message: {
          role: "assistant",
          content: end === "refusal" ? null : asText(text ?? ""),
          refusal: end === "refusal" ? "I cannot help with that." : null,
          tool_calls: calls.map(({ name, input }, index) => ({
            id: `call_${index}`,
            type: "function",
            function: { name, arguments: asText(input) },
          })),
        },
      },
    ],
    usage: { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 },
  }),
  "/v1/messages": ({ text, calls = [], end }) => ({
    id: "msg_1",
    type: "message",
    role: "assistant",
    model: "test",
    content: [
      ...(text === undefined ? [] : [{ type: "text", text: asText(text) }]),
      ...calls.map(({ name, input }, index) => ({ type: "tool_use", id: `toolu_${index}`, name, input })),
    ],
    stop_reason: { length: "max_tokens", refusal: "refusal" }[end] ?? (calls.length > 0 ? "tool_use" : "end_turn"),
    usage: { input_tokens: 10, output_tokens: 5 },
  }),
};

export const KEY = "test-key-0123456789";

/**
 * A loopback server that speaks OpenAI's and Anthropic's protocols. `answer(body, count)` gives each reply:
 * `{text, calls, end}`, an error's `{status, message}`, a `{raw}` body, or undefined to say nothing.
 */
export async function modelServer(answer) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await json(request);
    requests.push({ url: request.url, headers: request.headers, body });
    const reply = await answer(body, requests.length - 1);
    if (reply === undefined) return;
    const error = { type: "error", error: { type: "api_error", message: reply.message ?? "no" } };
    response.writeHead(reply.status ?? 200, { "content-type": "application/json", "retry-after": "0" });
    response.end(reply.raw ?? JSON.stringify(reply.status ? error : PROTOCOLS[request.url](reply)));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  return {
    requests,
    env: {
      openai: { OPENAI_API_KEY: KEY, OPENAI_BASE_URL: `${origin}/v1`, LLM_MODEL: "test-model" },
      anthropic: { ANTHROPIC_API_KEY: KEY, ANTHROPIC_BASE_URL: origin },
    },
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
