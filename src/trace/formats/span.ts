/** The one shape to which OpenTelemetry, LangSmith, Langfuse and Inspect bring their units of work. */
import type { Status } from "../events.ts";
import { asList, asObject, asString } from "../json.ts";
import { argumentsOf } from "./content.ts";
import { asMessage, type Message } from "./message.ts";

export type SpanKind = "model" | "tool" | "agent" | "other";

export interface Request {
  /** The latest words of the user. */
  prompt: string | undefined;
  /** Whether those words are the last message, and so are new. */
  fresh: boolean;
  /** Whether they come straight after a reply, as in a conversation. */
  followsReply: boolean;
  /** Outputs of the calls of the latest reply. */
  answers: Message["answers"];
}

export interface Span {
  id: string;
  parent: string | undefined;
  kind: SpanKind;
  name: string | undefined;
  start: number | undefined;
  /** Unknown while the work is still going on. */
  end: number | undefined;
  status: Status;
  /** A tool's result, or the error of any span. */
  output: string;
  input?: unknown;
  callId?: string | undefined;
  /** The model span that asked for this call. */
  batch?: string | undefined;
  /** The status is that of the tool span above, which does not state its own. */
  judgesParent?: boolean;
  request?: Request | undefined;
  reply?: Message | undefined;
  model?: unknown;
  /** `prompt` includes `cached` and `cacheWrite`. */
  usage?: { prompt: unknown; cached: unknown; cacheWrite: unknown; completion: unknown };
  cost?: number | undefined;
  /** The program that made it, and its version. */
  service?: string | undefined;
  agentVersion?: string | undefined;
}

/** What is new in a model's input. Every request repeats the conversation, so it is read from the end. */
export function requestOf(input: unknown): Request {
  const value = argumentsOf(input);
  const fields = asObject(value);
  const held = fields.messages ?? fields.prompt ?? fields.input ?? value;
  const messages = asList(Array.isArray(asList(held)[0]) ? asList(held)[0] : held);
  const request: Request = { prompt: asString(held), fresh: messages.length === 0, followsReply: false, answers: [] };
  let replied = false;
  for (let at = messages.length - 1; at >= 0; at--) {
    const { role, text, answers } = asMessage(messages[at]);
    if (role === "assistant") replied = true;
    if (!replied) request.answers.unshift(...answers);
    if (role !== "user" || !text || answers.length > 0) continue;
    request.prompt = text;
    request.fresh = at === messages.length - 1;
    request.followsReply = request.fresh && asMessage(messages[at - 1]).role === "assistant";
    break;
  }
  return request;
}
