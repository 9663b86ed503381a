// A scripted model on loopback. It streams in the four wire formats that the agents speak, and understands nothing.
import { once } from "node:events";
import { createServer } from "node:http";
import { text as textOf } from "node:stream/consumers";

const named = (events) => events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
const unnamed = (events) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");

function anthropic({ text, name, input }, id, { model }) {
  const [block, delta] = name
    ? [
        { type: "tool_use", id: `toolu_${id}`, name, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(input) },
      ]
    : [
        { type: "text", text: "" },
        { type: "text_delta", text },
      ];
  const usage = { input_tokens: 100, output_tokens: 10 };
  const message = { id: `msg_${id}`, type: "message", role: "assistant", model, content: [], usage };
  return named([
    { type: "message_start", message },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: name ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ]);
}

function responses({ text, name, namespace, input }, id) {
  const call =
    typeof input === "string"
      ? { type: "custom_tool_call", input }
      : { type: "function_call", arguments: JSON.stringify(input) };
  const item = name
    ? { ...call, call_id: `call_${id}`, name, namespace }
    : { type: "message", id: `msg_${id}`, role: "assistant", content: [{ type: "output_text", text }] };
  const usage = { input_tokens: 100, output_tokens: 10, total_tokens: 110 };
  return named([
    { type: "response.created", response: { id: `resp_${id}` } },
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id: `resp_${id}`, usage } },
  ]);
}

function chat({ text, name, input }, id, { model }) {
  const call = { index: 0, id: `call_${id}`, type: "function", function: { name, arguments: JSON.stringify(input) } };
  const delta = { role: "assistant", ...(name ? { tool_calls: [call] } : { content: text }) };
  const chunk = (choice) => ({
    id: `chat_${id}`,
    object: "chat.completion.chunk",
    created: 1,
    model,
    choices: [choice],
  });
  const usage = { prompt_tokens: 100, completion_tokens: 10, total_tokens: 110 };
  const last = { ...chunk({ index: 0, delta: {}, finish_reason: name ? "tool_calls" : "stop" }), usage };
  return `${unnamed([chunk({ index: 0, delta, finish_reason: null }), last])}data: [DONE]\n\n`;
}

function gemini({ text, name, input }) {
  const content = { role: "model", parts: [name ? { functionCall: { name, args: input } } : { text }] };
  const usageMetadata = { promptTokenCount: 100, candidatesTokenCount: 10, totalTokenCount: 110 };
  return unnamed([{ candidates: [{ index: 0, content, finishReason: "STOP" }], usageMetadata }]);
}

const WIRES = [
  [/\/v1\/messages$/, anthropic],
  [/\/responses$/, responses],
  [/\/chat\/completions$/, chat],
  [/:streamGenerateContent$/, gemini],
];

/**
 * `script(turn)` gives the reply to each request that offers tools: a call, `{name, input}`, or `{text}`. The model's
 * `heard` is the conversation as the latest of them held it. Other requests, such as for a title, get a word.
 */
export async function scriptedModel(script) {
  const model = { turns: 0, heard: "" };
  let requests = 0;
  const server = createServer(async (request, response) => {
    const wire = WIRES.find(([path]) => path.test(request.url.split("?")[0]))?.[1];
    const sent = await textOf(request);
    if (!wire) return response.writeHead(404).end();
    const body = JSON.parse(sent);
    let reply = { text: "Scripted" };
    // Codex lists the tools of its newer models in the conversation.
    if (body.tools?.length > 0 || body.input?.some(({ type }) => type === "additional_tools")) {
      model.heard = JSON.stringify(body.messages ?? body.input ?? body.contents);
      reply = await script(model.turns++);
    }
    response.writeHead(200, { "Content-Type": "text/event-stream" }).end(wire(reply, ++requests, body));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return Object.assign(model, {
    url: `http://127.0.0.1:${server.address().port}`,
    close() {
      server.closeAllConnections();
      server.close();
    },
  });
}
