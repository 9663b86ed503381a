import type { Format } from "../format.ts";
import { asBoolean, asList, asNumber, asObject, asString, asText, type Json } from "../json.ts";
import { nameIn } from "../outcome.ts";
import { typedText } from "./anthropic.ts";
import { argumentsOf, exitStatus, textOf, withExitCode } from "./content.ts";
import { asMessage, type Message, replyOf } from "./message.ts";
import { attributesOf, hexId, millisecondsOf, resourceSpansOf, scopeSpansOf, sessionNamedIn } from "./otlp-json.ts";
import { requestOf, type Span, type SpanKind } from "./span.ts";
import { SpanStore } from "./span-store.ts";

/** Where the GenAI conventions, OpenInference, the AI SDK, OpenLLMetry and Claude Code keep each fact. The first found wins. */
const KEYS = {
  kind: ["gen_ai.operation.name", "openinference.span.kind", "ai.operationId", "traceloop.span.kind", "span.type"],
  tool: ["gen_ai.tool.name", "tool.name", "ai.toolCall.name", "tool_name", "traceloop.entity.name"],
  callId: ["gen_ai.tool.call.id", "tool.id", "ai.toolCall.id", "tool_use_id"],
  input: [
    "gen_ai.tool.call.arguments",
    "ai.toolCall.args",
    "input.value",
    "traceloop.entity.input",
    "gen_ai.tool.args",
    "tool_arguments",
  ],
  output: [
    "gen_ai.tool.call.result",
    "ai.toolCall.result",
    "output.value",
    "traceloop.entity.output",
    "gen_ai.output",
    "tool_response",
  ],
  model: ["gen_ai.response.model", "gen_ai.request.model", "llm.model_name", "ai.model.id", "model"],
  request: ["gen_ai.input.messages", "ai.prompt.messages", "ai.prompt"],
  prompt: [
    "gen_ai.usage.input_tokens",
    "llm.token_count.prompt",
    "ai.usage.promptTokens",
    "ai.usage.inputTokens",
    "gen_ai.usage.prompt_tokens",
  ],
  cached: [
    "gen_ai.usage.cache_read.input_tokens",
    "llm.token_count.prompt_details.cache_read",
    "ai.usage.cachedInputTokens",
  ],
  cacheWrite: [
    "gen_ai.usage.cache_creation.input_tokens",
    "gen_ai.usage.cache_write.input_tokens",
    "llm.token_count.prompt_details.cache_write",
  ],
  completion: [
    "gen_ai.usage.output_tokens",
    "llm.token_count.completion",
    "ai.usage.completionTokens",
    "ai.usage.outputTokens",
    "gen_ai.usage.completion_tokens",
  ],
  cost: ["cost_usd", "llm.cost.total"],
} as const;

const MODEL_KIND = /^(?:chat|text_completion|generate_content|call_llm|LLM|llm_request)$|\.do(?:Generate|Stream)$/;
const TOOL_KIND = /^(?:execute_tool|TOOL|tool|ai\.toolCall)$/;
const AGENT_KIND = /^(?:invoke_agent|AGENT|agent|interaction|ai\.generateText|ai\.streamText)$/;

/** OpenTelemetry traces: one export request, or one a line as the file exporter writes them. */
export const otlp: Format = {
  id: "otlp",
  label: "OpenTelemetry (OTLP)",
  rereadable: false,
  recognises: (record) => resourceSpansOf(record) !== undefined,
  open(emit) {
    const store = new SpanStore(emit);
    return {
      read(record) {
        for (const group of resourceSpansOf(record) ?? []) {
          const resource = attributesOf(asObject(asObject(group).resource).attributes);
          for (const raw of scopeSpansOf(group).flatMap((scope) => asList(asObject(scope).spans).map(asObject))) {
            const attributes = attributesOf(raw.attributes);
            const session = sessionNamedIn(attributes) ?? sessionNamedIn(resource);
            const span = spanOf(raw, attributes);
            span.service = nameIn(resource["service.name"]);
            span.agentVersion = nameIn(resource["service.version"]);
            store.add(hexId(raw.traceId ?? raw.trace_id) ?? "", session, span);
          }
        }
      },
      flush: () => store.flush(),
    };
  },
};

function first(attributes: Json, keys: readonly string[]): unknown {
  for (const key of keys) if (attributes[key] !== undefined) return attributes[key];
  return undefined;
}

function kindOf(attributes: Json): SpanKind {
  for (const key of KEYS.kind) {
    const kind = asString(attributes[key]);
    if (kind === undefined) continue;
    if (MODEL_KIND.test(kind)) return "model";
    if (TOOL_KIND.test(kind)) return "tool";
    if (AGENT_KIND.test(kind)) return "agent";
  }
  // Some emitters name no operation. One that is named, and is none of those above, is no call.
  if (attributes["gen_ai.tool.name"] !== undefined && attributes[KEYS.kind[0]] === undefined) return "tool";
  return attributes["llm.request.type"] === "chat" ? "model" : "other";
}

function spanOf(raw: Json, attributes: Json): Span {
  const { code, message } = asObject(raw.status);
  const events = asList(raw.events).map(asObject);
  const event = (name: string): Json => attributesOf(events.find((one) => one.name === name)?.attributes);
  const exitCode = attributes["process.exit.code"];
  const failed =
    exitStatus(exitCode) === "failed" ||
    /^2$|error$/i.test(asText(code)) ||
    attributes["error.type"] !== undefined ||
    asBoolean(attributes.success) === false;
  const span: Span = {
    id: hexId(raw.spanId ?? raw.span_id) ?? "",
    parent: hexId(raw.parentSpanId ?? raw.parent_span_id),
    kind: kindOf(attributes),
    name: asString(attributes["gen_ai.agent.name"] ?? raw.name),
    start: millisecondsOf(raw.startTimeUnixNano ?? raw.start_time_unix_nano),
    // Only finished spans are exported.
    end: millisecondsOf(raw.endTimeUnixNano ?? raw.end_time_unix_nano) ?? 0,
    status: failed ? "failed" : "ok",
    output: failed ? textOf(message || (event("exception")["exception.message"] ?? attributes["error.type"])) : "",
  };
  if (raw.name === "claude_code.tool.execution" || raw.name === "claude_code.tool.blocked_on_user") {
    span.kind = "other";
    span.judgesParent = true;
    if (attributes.decision === "reject") span.status = "refused";
  } else if (span.kind === "tool") {
    const { file_path, full_command: command } = attributes;
    span.name = asString(first(attributes, KEYS.tool) ?? raw.name);
    span.callId = asString(first(attributes, KEYS.callId));
    span.input =
      argumentsOf(first(attributes, KEYS.input)) ?? (command ? { command } : file_path ? { file_path } : undefined);
    const logged = event("tool.output");
    span.output = textOf(argumentsOf(first(attributes, KEYS.output)) ?? logged.output ?? logged.content) || span.output;
    span.output = withExitCode(span.output, exitCode);
  } else if (span.kind === "model") {
    span.model = first(attributes, KEYS.model);
    span.usage = {
      prompt: first(attributes, KEYS.prompt),
      cached: first(attributes, KEYS.cached),
      cacheWrite: first(attributes, KEYS.cacheWrite),
      completion: first(attributes, KEYS.completion),
    };
    span.cost = asNumber(first(attributes, KEYS.cost));
    span.request = requestOf(
      first(attributes, KEYS.request) ?? unflatten(attributes, "llm.input_messages.", "gen_ai.prompt."),
    );
    span.reply = replyIn(attributes);
  } else if (span.kind === "agent") {
    const typed = asString(attributes.user_prompt)?.replace(/^<REDACTED>$/, "");
    span.request = requestOf(typed === undefined ? first(attributes, KEYS.request) : typedText(typed));
  }
  return span;
}

function replyIn(attributes: Json): Message {
  const { "ai.response.text": content, "ai.response.toolCalls": calls } = attributes;
  if (content !== undefined || calls !== undefined) return asMessage({ content, tool_calls: argumentsOf(calls) });
  return replyOf(
    attributes["gen_ai.output.messages"] ?? unflatten(attributes, "llm.output_messages.", "gen_ai.completion."),
  );
}

/** Levels that OpenInference puts between a list and its items' fields. */
const WRAPPERS = new Set(["message", "tool_call", "message_content"]);
const DEEPEST_KEY = 8;

/** Rebuilds the list of messages that was spread over keys such as `llm.input_messages.0.message.role`. */
function unflatten(attributes: Json, ...prefixes: string[]): unknown[] {
  const root: Json = Object.create(null);
  for (const key of Object.keys(attributes)) {
    const prefix = prefixes.find((one) => key.startsWith(one));
    if (!prefix) continue;
    const path = key
      .slice(prefix.length)
      .split(".", DEEPEST_KEY)
      .filter((name) => !WRAPPERS.has(name));
    let holder = root;
    for (const name of path.slice(0, -1)) {
      if (typeof holder[name] !== "object" || holder[name] === null) holder[name] = Object.create(null);
      holder = holder[name] as Json;
    }
    holder[path.at(-1) ?? ""] = attributes[key];
  }
  // Keys that are whole numbers are listed in rising order.
  return Object.values(root)
    .map(asObject)
    .map((message) => ({
      ...message,
      content: message.content ?? Object.values(asObject(message.contents)),
      tool_calls: Object.values(asObject(message.tool_calls)),
    }));
}
