import { asList, asString, asText, isObject, type Json, tryParse } from "../trace/json.ts";

export interface ToolCall {
  id: string;
  name: string;
  input: unknown;
}

export interface ToolDescription {
  name: string;
  description: string;
  /** JSON Schema of the tool's input. */
  parameters: Json;
}

export type ChatMessage =
  | { role: "user"; text: string }
  | ({ role: "assistant" } & Omit<ModelReply, "tokens">)
  | { role: "tool"; call: ToolCall; output: string };

export interface ModelRequest {
  system: string;
  messages: readonly ChatMessage[];
  tools?: readonly ToolDescription[] | undefined;
  signal?: AbortSignal | undefined;
}

export interface ModelReply {
  text: string;
  calls: ToolCall[];
  tokens?: number | undefined;
  /** The reply as the client received it, with reasoning and signatures. Providers refuse a history that lacks them. */
  original?: unknown;
}

/** The one model client: reviewers, scorers and the harness all ask through it. */
export interface ChatModel {
  name: string;
  /** The origin that requests go to, without any password or path. */
  address?: string | undefined;
  /** Its replies were written beforehand. Whatever shows its results says so. */
  scripted?: boolean;
  /** Rejects with a `ModelError` unless the reply is whole and not empty. */
  reply(request: ModelRequest): Promise<ModelReply>;
}

type FailureCause = `http_${number}` | "timeout" | "network_error" | "refusal" | "cut_off" | "bad_reply";

export class ModelError extends Error {
  override name = "ModelError";
  readonly code: FailureCause;

  constructor(code: FailureCause, explanation: string) {
    super(`${explanation} (${code})`);
    this.code = code;
  }
}

/** In a script, stands for a call that fails. */
export const FAILING_CALL = "<<call fails>>";

/**
 * Hands out `replies` in call order, and fails when they run out. An object with `calls` asks for tools; any other
 * object is sent as JSON.
 *
 * @example scriptedModel([{ text: "Looking.", calls: [{ name: "read_file", input: { path: "a.txt" } }] }, "Done."])
 */
export function scriptedModel(replies: readonly unknown[]): ChatModel {
  let used = 0;
  return {
    name: "scripted",
    scripted: true,
    async reply() {
      if (used >= replies.length) throw new ModelError("bad_reply", "the script has no more replies");
      const next = replies[used++];
      if (next === FAILING_CALL) throw new ModelError("network_error", "the script says that this call fails");
      if (!isObject(next) || !Array.isArray(next.calls)) return { text: asText(next), calls: [] };
      const calls = asList(next.calls)
        .filter(isObject)
        .map((call, index) => ({ id: `call_${used}_${index}`, name: asText(call.name), input: call.input }));
      return { text: asString(next.text) ?? "", calls };
    },
  };
}

/** Asks one question. `data` travels as a JSON document, so no text inside it can pose as part of the prompt. */
export async function ask(model: ChatModel, system: string, data: Json, signal?: AbortSignal): Promise<string> {
  const text = JSON.stringify(data, null, 1);
  return (await model.reply({ system, messages: [{ role: "user", text }], signal })).text;
}

/** The JSON in a reply, which models like to wrap in a code fence or a sentence. */
export function jsonIn(reply: string): unknown {
  return tryParse(reply) ?? tryParse(reply.slice(reply.indexOf("{"), reply.lastIndexOf("}") + 1));
}
