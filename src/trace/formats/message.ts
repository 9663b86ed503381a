/** One chat message, however OpenAI, Anthropic, LangChain, Inspect, the AI SDK or the GenAI conventions spell it. */
import { asList, asObject, asString, asText, type Json } from "../json.ts";
import { typedText } from "./anthropic.ts";
import { argumentsOf, idOf, textOf } from "./content.ts";

export interface MessageCall {
  id: string;
  name: string | undefined;
  input: unknown;
}

export interface Message {
  role: string | undefined;
  text: string;
  thinking: string;
  calls: MessageCall[];
  /** Outputs of earlier calls, by the call's id. */
  answers: [id: string, output: string][];
}

const ROLES = new Map<unknown, string>([
  ["human", "user"],
  ["ai", "assistant"],
  ["model", "assistant"],
  ["function", "tool"],
]);
const CALL_PARTS = new Set<unknown>(["tool_use", "tool_call", "tool-call"]);
const ANSWER_PARTS = new Set<unknown>(["tool_result", "tool_call_response", "tool-result"]);
const THINKING_PARTS = new Set<unknown>(["thinking", "reasoning", "redacted_thinking"]);

export const unknownRole = (role: unknown): string =>
  `Skipped messages with the unknown role ${asText(role).slice(0, 40)}.`;

export function callOf(value: unknown): MessageCall {
  const call = asObject(value);
  const inner = typeof call.function === "string" ? call : asObject(call.function ?? call.custom ?? call);
  return {
    id: idOf(call.id ?? call.toolCallId ?? call.tool_call_id),
    name: asString(inner.name ?? inner.toolName ?? inner.function_name ?? inner.function),
    input: argumentsOf(inner.arguments ?? inner.args ?? inner.input),
  };
}

export function asMessage(value: unknown): Message {
  const fields = asObject(asObject(value).kwargs ?? value);
  const role = asString(fields.role ?? fields.type);
  const listed = fields.function_call ? [fields.function_call] : asList(fields.tool_calls ?? fields.toolCalls);
  const message: Message = {
    role: ROLES.get(role) ?? role,
    text: "",
    thinking: asString(fields.reasoning_content ?? fields.reasoning) ?? "",
    calls: listed.map(callOf),
    answers: [],
  };
  const content = fields.parts ?? fields.content ?? fields.text;
  const texts: string[] = [];
  for (const item of Array.isArray(content) ? content : [content]) {
    const part = asObject(item);
    if (THINKING_PARTS.has(part.type)) message.thinking += thinkingOf(part);
    else if (ANSWER_PARTS.has(part.type)) message.answers.push(answerOf(part));
    else if (!CALL_PARTS.has(part.type)) texts.push(message.role === "user" ? typedText(textOf(item)) : textOf(item));
    // LangChain keeps a provider's call blocks beside its own list of the same calls.
    else if (listed.length === 0) message.calls.push(callOf(part));
  }
  message.text = textOf(texts);
  if (message.role === "tool" && message.answers.length === 0) {
    message.answers.push([idOf(fields.tool_call_id ?? asList(fields.tool_call_ids)[0]), message.text]);
  }
  return message;
}

function thinkingOf(part: Json): string {
  return part.redacted === true ? "" : (asString(part.thinking ?? part.reasoning ?? part.text ?? part.content) ?? "");
}

function answerOf(part: Json): [string, string] {
  const output = part.content ?? part.response ?? part.result ?? asObject(part.output).value ?? part.output;
  return [idOf(part.tool_use_id ?? part.toolCallId ?? part.id), textOf(output)];
}

/** The message of a saved model response: a completion, LangChain's generations, a list of messages, or plain text. */
export function replyOf(response: unknown): Message {
  const value = argumentsOf(response);
  const { choices, generations } = asObject(value);
  const first = asList(choices ?? generations ?? value)[0];
  const chosen = Array.isArray(first) ? first[0] : (first ?? value);
  const message = asMessage(asObject(chosen).message ?? chosen);
  if (typeof response === "string" && !message.text && message.calls.length === 0 && !message.role) {
    message.text = response;
  }
  return message;
}
