import type { Emit, Format, Reader } from "../format.ts";
import { asList, asNumber, asObject, asString, asText, asTime, type Json } from "../json.ts";
import { idOf, sumOf, textOf, withExitCode } from "./content.ts";
import { EventWriter } from "./writer.ts";

/** pi's sessions. Lines are read in file order: the calls on a branch that was abandoned did run. */
export const pi: Format = {
  id: "pi",
  label: "pi session",
  rereadable: true,
  recognises(record) {
    const line = asObject(record);
    if (line.type !== "session" || typeof line.id !== "string" || !("cwd" in line && "timestamp" in line)) return false;
    // The header of trace.jsonl has version 1, or none. pi's first version has none, and names the model.
    return (asNumber(line.version) ?? 0) > 1 || "modelId" in line;
  },
  open: (emit) => new PiReader(emit),
};

const EXITED = /\n*Command exited with code (\d+)$/;
const CANCELLED = /(?:^|\n)(?:Command|Operation) aborted$|^Tool execution was blocked$/;
const LAST_LINE_LENGTH = 60;

class PiReader implements Reader {
  readonly memory = this;
  readonly #out: EventWriter;
  /** A fork starts with copies of lines that are older than its header. */
  #forkedAt = 0;
  #hasCopies = false;
  #cost = 0;

  constructor(emit: Emit) {
    this.#out = new EventWriter(emit);
  }

  read(record: unknown): void {
    const out = this.#out;
    const line = asObject(record);
    const time = asTime(line.timestamp);
    if (line.type !== "session" && time !== undefined && time < this.#forkedAt) {
      if (!this.#hasCopies) out.forked();
      this.#hasCopies = true;
      return;
    }
    out.time = time;
    switch (line.type) {
      case "session":
        out.session = asString(line.id);
        out.info({ cwd: asString(line.cwd) });
        this.#forkedAt = line.parentSession || line.branchedFrom ? (time ?? 0) : 0;
        this.#hasCopies = false;
        this.#cost = 0;
        break;
      case "message":
        this.#readMessage(asObject(line.message));
        break;
      case "session_info":
        out.info({ title: asString(line.name) });
        break;
      case "compaction":
        this.#readUsage(asObject(line.usage));
        out.compaction();
        break;
      case "usage":
      case "branch_summary":
        this.#readUsage(asObject(line.usage));
    }
  }

  #readMessage(message: Json): void {
    if (message.role === "user") this.#out.prompt(textOf(message.content));
    else if (message.role === "assistant") this.#readReply(message);
    else if (message.role === "toolResult") writeResult(this.#out, message);
  }

  #readReply({ model, usage, content, stopReason, errorMessage }: Json): void {
    const out = this.#out;
    out.model(model);
    this.#readUsage(asObject(usage), false);
    const batch = out.newBatch();
    const blocks = asList(content).map(asObject);
    for (const block of blocks) {
      if (block.type === "toolCall") out.call(idOf(block.id), asString(block.name), block.arguments, batch);
      else out.words(asString(block.text ?? block.thinking), block.type === "thinking");
    }
    if (stopReason === "error") out.note("error", asText(errorMessage ?? "The model request failed"), "failed");
    if (stopReason === "aborted") out.interrupt();
    else if (stopReason === "error" || !blocks.some(({ type }) => type === "toolCall")) out.turnEnd();
  }

  #readUsage({ input, cacheRead, cacheWrite, output, cost }: Json, aside = true): void {
    this.#out.usage(undefined, sumOf(input, cacheRead, cacheWrite), cacheRead, output, {
      cacheWrite: asNumber(cacheWrite),
      aside,
    });
    const spent = asNumber(asObject(cost).total);
    if (!spent) return;
    this.#cost += spent;
    this.#out.info({ cost: this.#cost });
  }
}

function writeResult(out: EventWriter, { toolCallId, content, isError }: Json): void {
  const [id, text] = [idOf(toolCallId), textOf(content)];
  const last = isError === true ? text.slice(-LAST_LINE_LENGTH) : "";
  const exit = EXITED.exec(last);
  if (exit) out.result(id, withExitCode(text.slice(0, -exit[0].length), exit[1]), "failed");
  else out.result(id, text, isError !== true ? "ok" : CANCELLED.test(last) ? "refused" : "failed");
}
