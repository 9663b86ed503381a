import type { Emit, Format, Reader, ReaderContext } from "../format.ts";
import { asList, asNumber, asObject, asTime, isObject, type Json } from "../json.ts";
import { nameIn, passedIn } from "../outcome.ts";
import { Conversation, hasToolBlocks, writeResponseUsage } from "./conversation.ts";
import { asMessage, replyOf, unknownRole } from "./message.ts";
import { type EventWriter, runWriters } from "./writer.ts";

const ROLES = new Set<unknown>(["system", "developer", "user", "assistant", "tool", "function"]);

const isMessage = (value: unknown): boolean => {
  const { role, content, tool_calls } = asObject(value);
  return ROLES.has(role) && (content !== undefined || tool_calls !== undefined);
};

/** The messages of a record that holds a whole conversation: a bare list, a request, or a run of a benchmark. */
export function messagesIn(record: unknown): readonly unknown[] | undefined {
  const { messages, traj, history, input, request } = asObject(record);
  const list = asList(messages ?? traj ?? history ?? input ?? asObject(request).messages ?? record);
  return isMessage(list[0]) ? list : undefined;
}

export const anthropicMessages: Format = {
  id: "anthropic-messages",
  label: "Anthropic messages",
  rereadable: false,
  recognises: (record) => (messagesIn(record) ?? (isMessage(record) ? [record] : [])).some(hasToolBlocks),
  open: (emit, context) => new ChatReader(emit, context),
};

export const openaiChat: Format = {
  id: "openai-chat",
  label: "OpenAI chat messages",
  rereadable: false,
  recognises: (record) => messagesIn(record) !== undefined || isMessage(record) || isMessage(completionIn(record)),
  open: (emit, context) => new ChatReader(emit, context),
};

function completionIn(record: unknown): unknown {
  return asObject(asList(asObject(record).choices)[0]).message;
}

interface Thread {
  conversation: Conversation;
  cost: number;
}

class ChatReader implements Reader {
  readonly #nextWriter: () => EventWriter;
  readonly #warn: (message: string) => void;
  /** The conversation of a file that has one message a record. */
  #loose: Conversation | undefined;
  /** A request log repeats the history in every request, so conversations are found again by a digest of theirs. */
  readonly #threads = new Map<string, Thread>();

  constructor(emit: Emit, { path, warn }: ReaderContext) {
    this.#warn = warn;
    this.#nextWriter = runWriters(emit, path);
  }

  read(record: unknown): void {
    const messages = messagesIn(record);
    const fields = asObject(record);
    if (messages) this.#readWhole(fields, messages);
    else if (isMessage(record) || completionIn(record) || (this.#loose && "type" in fields)) {
      this.#loose ??= new Conversation(this.#nextWriter());
      if (completionIn(record)) writeResponseUsage(this.#loose.out, fields);
      this.#loose.read(asObject(completionIn(record) ?? record));
    } else if (fields.role !== undefined && !ROLES.has(fields.role)) this.#warn(unknownRole(fields.role));
  }

  #readWhole(record: Json, messages: readonly unknown[]): void {
    const digests = digestsOf(messages);
    // The same messages again are a retry only in a request; elsewhere they are another run that went the same way.
    const isRequest = "model" in record || "response" in record;
    // A benchmark's record, such as τ-bench's, is a whole run, even if it begins with all of another.
    const task = nameIn(record.task_id ?? record.instance_id);
    const isTrial = task !== undefined && !isObject(record.response);
    const continues = (one: string, at: number): boolean =>
      (isRequest || at < digests.length - 1) && this.#threads.has(one);
    const known = isTrial ? -1 : digests.findLastIndex(continues);
    const thread = this.#threads.get(digests[known] ?? "") ?? {
      conversation: new Conversation(this.#nextWriter()),
      cost: 0,
    };
    this.#threads.delete(digests[known] ?? "");
    this.#threads.set(digests.at(-1)!, thread);

    const { conversation } = thread;
    const { out } = conversation;
    const response = asObject(record.response);
    // A first request's history is older than the request, by an unknown time.
    if (known >= 0) out.time = asTime(record.timestamp ?? response.created);
    out.model(record.model);
    const passed = passedIn(record.reward ?? record.resolved);
    if (isTrial || passed !== undefined) out.info({ task, passed, attempt: nameIn(record.trial) });
    for (const message of messages.slice(known + 1).map(asObject)) {
      if (message.role === undefined || ROLES.has(message.role)) conversation.read(message);
      else this.#warn(unknownRole(message.role));
    }
    if (!isObject(record.response)) return;
    // The response's calls count once a later request shows that they ran.
    writeResponseUsage(out, response);
    out.words(replyOf(response).text);
    conversation.replyKnown = true;
    thread.cost += asNumber(record.cost) ?? 0;
    if (thread.cost > 0) out.info({ cost: thread.cost });
  }
}

/** How much of each end of a message's text goes into a digest. */
const DIGEST_LENGTH = 200;

/** For each message, a digest (FNV-1a) of the conversation up to it. Markers such as `cache_control` move, and are left out. */
function digestsOf(messages: readonly unknown[]): string[] {
  let hash = 0x811c9dc5;
  return messages.map((message, at) => {
    const { role, text, calls } = asMessage(message);
    const gist = `${role}${text.slice(0, DIGEST_LENGTH)}${text.slice(-DIGEST_LENGTH)}${calls.map((call) => call.id)}`;
    for (let index = 0; index < gist.length; index++) hash = Math.imul(hash ^ gist.charCodeAt(index), 0x01000193);
    return `${at} ${text.length} ${hash}`;
  });
}
