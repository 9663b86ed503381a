import type { Emit, Format, Reader } from "../format.ts";
import { asList, asNumber, asObject, asString, asText, asTime, type Json } from "../json.ts";
import { idOf, placeholder, sumOf } from "./content.ts";
import { unknownRole } from "./message.ts";
import { opencodeOutcome } from "./opencode-outcome.ts";
import { EventWriter } from "./writer.ts";

/**
 * What `opencode export` prints. A session of the database comes as an export with no messages, followed by its rows:
 * the parts of a message, then the message.
 */
export const opencode: Format = {
  id: "opencode",
  label: "OpenCode session",
  rereadable: false,
  recognises(record) {
    const { info, messages } = asObject(record);
    if (!Array.isArray(messages) || typeof asObject(info).id !== "string") return false;
    return messages.length > 0 ? "parts" in asObject(messages[0]) : "directory" in asObject(info);
  },
  opening: /"id":\s*"ses_/,
  open: (emit) => new OpenCodeReader(emit),
};

/** A reply that ended for one of these reasons is followed by another request. */
const GOES_ON = new Set<unknown>([undefined, "tool-calls", "unknown"]);

class OpenCodeReader implements Reader {
  readonly #out: EventWriter;
  readonly #sessions = new Set<string | undefined>();
  #parts: Json[] = [];
  #createdAt = 0;
  #isChild = false;
  #isFork = false;
  #cost = 0;

  constructor(emit: Emit) {
    this.#out = new EventWriter(emit);
  }

  read(record: unknown): void {
    const row = asObject(record);
    if (opencode.recognises(row)) {
      this.#start(asObject(row.info));
      for (const { info, parts } of asList(row.messages).map(asObject)) {
        this.#readMessage(asObject(info), asList(parts).map(asObject));
      }
    } else if ("role" in row) this.#readMessage(row, this.#parts.splice(0));
    else this.#parts.push(row);
  }

  #start({ id, title, directory, parentID, version, time }: Json): void {
    const out = this.#out;
    out.session = asString(id);
    out.time = asTime(asObject(time).created);
    if (this.#sessions.has(out.session)) out.emit({ type: "replay", session: out.session });
    this.#sessions.add(out.session);
    this.#createdAt = out.time ?? 0;
    this.#isChild = typeof parentID === "string";
    this.#isFork = false;
    this.#cost = 0;
    const named = asString(title)?.startsWith("New session - ") ? undefined : asString(title) || undefined;
    out.info({ title: named, cwd: asString(directory), parent: asString(parentID), agentVersion: asString(version) });
  }

  #readMessage(message: Json, parts: Json[]): void {
    const out = this.#out;
    const time = asTime(asObject(message.time).created);
    // A fork's copies get new ids, but keep their times.
    if (time !== undefined && time < this.#createdAt) {
      if (!this.#isFork) out.forked();
      this.#isFork = true;
      return;
    }
    out.time = time ?? out.time;
    if (message.role === "assistant") this.#readReply(message, parts);
    else if (message.role !== "user") out.info({ warning: unknownRole(message.role) });
    else if (parts.some(({ type }) => type === "compaction")) out.compaction();
    else out.prompt(parts.map(typedIn).filter(Boolean).join("\n"));
  }

  #readReply(message: Json, parts: Json[]): void {
    const out = this.#out;
    const isSummary = message.summary === true;
    if (typeof message.modelID === "string" && !isSummary) out.info({ model: message.modelID });
    writeUsage(out, message);
    this.#cost += asNumber(message.cost) ?? 0;
    // A subscription's requests are saved with a cost of 0.
    if (this.#cost > 0) out.info({ cost: this.#cost });

    const batch = out.newBatch();
    // Some providers give all their calls one id.
    const named = parts.map((part, at) => ({ part, id: `${idOf(part.callID)} ${at}` }));
    const calls = named.filter(({ part }) => part.type === "tool").sort((a, b) => endOf(a.part) - endOf(b.part));
    for (const { part, id } of isSummary ? [] : named) writePart(out, part, id, batch);
    for (const { part, id } of calls) writeResult(out, part, id);

    out.time = asTime(asObject(message.time).completed) ?? out.time;
    const { name } = asObject(message.error);
    if (name === "MessageAbortedError") out.interrupt();
    else if (message.error) {
      out.note("error", problemIn(message.error), "failed");
      out.turnEnd(this.#isChild);
    } else if (calls.length === 0 && !isSummary && !GOES_ON.has(message.finish)) out.turnEnd(this.#isChild);
  }
}

function typedIn(part: Json): string | undefined {
  if (part.synthetic || part.ignored) return undefined;
  if (part.type === "file") return asText(part.mime).startsWith("image/") ? placeholder("image", part.url) : undefined;
  return asString(part.type === "subtask" ? part.prompt : part.text);
}

function problemIn(error: unknown): string {
  const { name, data } = asObject(error);
  return asString(asObject(data).message) ?? asText(name ?? error);
}

function writeUsage(out: EventWriter, message: Json): void {
  const { input, output, reasoning, cache, total } = asObject(message.tokens);
  const { read, write } = asObject(cache);
  const prompt = sumOf(input, read, write);
  // Older versions count reasoning inside `output`, which only their total shows.
  const completion = sumOf(prompt, output) === asNumber(total) ? output : sumOf(output, reasoning);
  const details = { cacheWrite: asNumber(write), model: asString(message.modelID) };
  if (sumOf(prompt, completion)) out.usage(undefined, prompt, read, completion, details);
}

function writePart(out: EventWriter, part: Json, id: string, batch: string): void {
  const { input, metadata, time = part.time, status } = asObject(part.state);
  out.time = asTime(asObject(time).start) ?? out.time;
  if (part.type === "text" || part.type === "reasoning") out.words(asString(part.text), part.type === "reasoning");
  else if (part.type === "retry") out.note("error", problemIn(part.error));
  // The model is still writing the input of a pending call.
  else if (part.type === "tool" && status !== "pending") {
    out.call(id, asString(part.tool), input, batch);
    const child = part.tool === "task" ? asString(asObject(metadata).sessionId) : undefined;
    if (child) out.info({ launchedBy: id }, child);
  }
}

const endOf = (part: Json): number => asTime(asObject(asObject(part.state).time).end) ?? Number.MAX_VALUE;

function writeResult(out: EventWriter, part: Json, id: string): void {
  const state = asObject(part.state);
  const stated = out.statusIn(state.status);
  if (stated === undefined || stated === "pending") return;
  const { output, status } = opencodeOutcome(part.tool, state, stated);
  out.time = asTime(asObject(state.time).end) ?? out.time;
  out.result(id, output, status);
}
