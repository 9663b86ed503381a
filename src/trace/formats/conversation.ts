import type { Status } from "../events.ts";
import { asBoolean, asList, asObject, asString, asTime, type Json } from "../json.ts";
import { writeAnthropicUsage, writeAssistantBlocks, writeUserBlocks } from "./anthropic.ts";
import { errorText, idOf } from "./content.ts";
import { asMessage, type MessageCall } from "./message.ts";
import { isOutputItem, outcomeOf, writeModelItem } from "./responses.ts";
import type { EventWriter } from "./writer.ts";

export function hasToolBlocks(message: unknown): boolean {
  return asList(asObject(message).content).some((block) => /tool_(?:use|result)$/.test(idOf(asObject(block).type)));
}

/** Writes the model and tokens of a saved response of OpenAI's or Anthropic's API. */
export function writeResponseUsage(out: EventWriter, response: Json): void {
  const usage = asObject(response.usage);
  const details = asObject(usage.prompt_tokens_details ?? usage.input_tokens_details);
  out.model(response.model);
  // A message that was copied into a list may keep its usage and lose its type.
  const countsCacheApart = "cache_read_input_tokens" in usage && !("prompt_tokens" in usage);
  if (response.type === "message" || countsCacheApart) writeAnthropicUsage(out, response);
  else {
    const completion = usage.completion_tokens ?? usage.output_tokens;
    out.usage(asString(response.id), usage.prompt_tokens ?? usage.input_tokens, details.cached_tokens, completion);
  }
}

/** Reads a list of chat messages, one at a time. */
export class Conversation {
  readonly out: EventWriter;
  /** The next reply's words were already written, from the saved response that it repeats. */
  replyKnown = false;
  /** Unanswered calls of the latest reply, oldest first, with the keys under which they were written. */
  #open: (Omit<MessageCall, "input"> & { key: string })[] = [];
  /** Ids repeat within a conversation, so a call's key also counts the uses of its id. */
  readonly #uses = new Map<string, number>();

  constructor(out: EventWriter) {
    this.out = out;
  }

  read(fields: Json): void {
    const { out } = this;
    out.time = asTime(fields.timestamp) ?? out.time;
    if (fields.role === undefined && isOutputItem(fields)) {
      const { output, status } = outcomeOf(fields.output);
      out.result(idOf(fields.call_id), output, status === "ok" ? "unknown" : status);
    } else if (fields.role === undefined) writeModelItem(out, fields);
    else if (fields.role === "user") writeUserBlocks(out, fields.content);
    else if (fields.role === "assistant") this.#readReply(fields);
    else if (fields.role === "tool" || fields.role === "function") {
      for (const [id, output] of asMessage(fields).answers) {
        out.result(
          this.#answer(id, fields.name),
          fields.error ? errorText(fields.error) : output,
          statusOf(out, fields),
        );
      }
    }
  }

  #readReply(fields: Json): void {
    const { out, replyKnown } = this;
    this.replyKnown = false;
    writeResponseUsage(out, fields);
    const batch = out.newBatch();
    if (hasToolBlocks(fields) && !fields.tool_calls) {
      const blocks = asList(fields.content);
      writeAssistantBlocks(out, replyKnown ? blocks.filter((block) => asObject(block).type !== "text") : blocks, batch);
      return;
    }
    const { text, thinking, calls } = asMessage(fields);
    out.words(thinking, true);
    if (!replyKnown) out.words(text);
    this.#open = calls.map(({ id, name, input }) => {
      const uses = this.#uses.get(id) ?? 0;
      this.#uses.set(id, uses + 1);
      const key = uses === 0 ? id : `${id}#${uses}`;
      out.call(key, name, input, batch);
      return { id, name, key };
    });
    if (calls.length === 0) out.turnEnd();
  }

  #answer(id: string, name: unknown): string {
    const at = this.#open.findIndex((call) => (id ? call.id === id : name === undefined || call.name === name));
    return at < 0 ? id : this.#open.splice(at, 1)[0]!.key;
  }
}

/** OpenAI's messages have no flag for failure, but some programs add one. */
function statusOf(out: EventWriter, { is_error, error, status }: Json): Status {
  const flagged = asBoolean(is_error);
  if (flagged || error) return "failed";
  return out.statusIn(status) ?? (flagged === false ? "ok" : "unknown");
}
