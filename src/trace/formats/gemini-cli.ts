import type { TraceEvent } from "../events.ts";
import type { Emit, Format, Reader, ReaderContext } from "../format.ts";
import { asList, asObject, asString, asTime, isObject, type Json } from "../json.ts";
import { idOf, sumOf, textOf } from "./content.ts";
import { MessageLog } from "./gemini-log.ts";
import { geminiOutcome } from "./gemini-outcome.ts";
import { typedPrompt } from "./hook-context.ts";
import { Narration } from "./narration.ts";
import { EventWriter } from "./writer.ts";

/** Gemini CLI's saved chats: one document, or from 0.39 a log of changes to one. */
export const geminiCli: Format = {
  id: "gemini-cli",
  label: "Gemini CLI session",
  rereadable: false,
  recognises: (record) => "sessionId" in asObject(record) && "projectHash" in asObject(record),
  open: (emit, context) => new ChangeLog(emit, context),
};

class ChangeLog implements Reader {
  readonly #emit: Emit;
  readonly #folder: string | undefined;
  readonly #cwd: string | undefined;
  /** A session that comes back later in the file is emitted again from its start. */
  readonly #sessions = new Set<string | undefined>();
  #narration: Narration | undefined;
  #header: Json = {};
  #messages = new MessageLog();
  /** The header as it was last emitted, and how things stood after it and after each message. */
  #toldHeader = "";
  readonly #marks: { events: number; time: number | undefined }[] = [];

  constructor(emit: Emit, { path, cwd }: ReaderContext) {
    this.#cwd = cwd;
    this.#emit = emit;
    this.#folder = /(?:^|\/)chats\/([^/]+)\/[^/]+$/.exec(path)?.[1];
  }

  read(record: unknown): void {
    const line = asObject(record);
    if (line.sessionId !== undefined && line.sessionId !== this.#header.sessionId && this.#header.sessionId) {
      this.flush();
      this.#header = {};
      this.#narration = undefined;
      this.#messages = new MessageLog();
    }
    if (line.sessionId !== undefined || isObject(line.$set)) this.#set(asObject(line.$set ?? line));
    else if (line.$rewindTo !== undefined) this.#messages.removeFrom(line.$rewindTo);
    else if (isObject(line.$patch)) this.#patch(line.$patch);
    else if (line.id !== undefined) this.#messages.set(line.id, line);
  }

  /** Emits the messages from the first one that has changed. */
  flush(): void {
    const { sessionId, kind, summary, startTime, directories } = this.#header;
    if (sessionId === undefined) return;
    const session = asString(sessionId);
    const isChild = kind === "subagent";
    const parent = isChild ? this.#folder : undefined;
    const facts = { title: asString(summary), cwd: this.#cwd ?? asString(asList(directories)[0]), parent };
    const header = JSON.stringify([session, facts, asTime(startTime), isChild]);
    const [first, messages] = this.#messages.takeChanges(header === this.#toldHeader ? Infinity : 0);
    // If writing a message throws, the next flush starts from the beginning.
    this.#toldHeader = "";
    const from = first === 0 ? 0 : this.#marks[first]!.events;
    const events: TraceEvent[] = [];
    const out = new EventWriter((event) => events.push(event), session);
    out.time = first === 0 ? asTime(startTime) : this.#marks[first]!.time;
    if (first === 0) out.info(facts);
    this.#marks.length = first;
    this.#marks.push({ events: from + events.length, time: out.time });
    for (const message of messages) {
      if (message) writeMessage(out, message, isChild);
      this.#marks.push({ events: from + events.length, time: out.time });
    }
    if (!this.#narration && this.#sessions.has(session)) this.#emit({ type: "replay", session });
    this.#sessions.add(session);
    this.#narration ??= new Narration(this.#emit, session);
    this.#narration.retell(from, events);
    this.#toldHeader = header;
  }

  #set({ messages, ...header }: Json): void {
    this.#header = { ...this.#header, ...header };
    if (!Array.isArray(messages)) return;
    this.#messages.removeFrom(undefined);
    for (const message of messages.map(asObject)) this.#messages.moveToEnd(message.id ?? message, message);
  }

  #patch(patch: Json): void {
    for (const update of [patch, ...asList(patch.updates).map(asObject)]) {
      const message = this.#messages.get(update.id);
      if (!message) continue;
      const results = new Map(asList(update.toolCalls).map((call) => [asObject(call).id, asObject(call).result]));
      const toolCalls = asList(message.toolCalls)
        .map(asObject)
        .map((call) => ({ ...call, result: results.get(call.id) ?? call.result }));
      this.#messages.set(update.id, { ...message, content: update.content ?? message.content, toolCalls });
    }
    for (const id of asList(patch.removeIds)) this.#messages.remove(id);
    for (const id of asList(patch.orderIds)) this.#messages.moveToEnd(id, this.#messages.get(id));
  }
}

function writeMessage(out: EventWriter, message: Json, isChild: boolean): void {
  const tokens = asObject(message.tokens);
  const parts = (Array.isArray(message.content) ? message.content : [message.content]).filter(isSaid);
  const text = textOf(parts);
  out.time = asTime(message.timestamp) ?? out.time;
  out.usage(
    asString(message.id),
    sumOf(tokens.input, tokens.tool),
    tokens.cached,
    sumOf(tokens.output, tokens.thoughts),
  );
  if (message.type === "user" && !text.startsWith("<session_context>")) out.prompt(typedPrompt(text));
  else if (message.type === "error") out.note("error", text, "failed");
  else if (message.type === "info" && text.startsWith("Request cancelled")) out.interrupt();
  if (message.type !== "gemini") return;

  const calls = asList(message.toolCalls).map(asObject);
  // Named with every message, so that its events are the same wherever a flush starts.
  if (typeof message.model === "string") out.info({ model: message.model });
  for (const { subject, description } of asList(message.thoughts).map(asObject))
    out.words(textOf([subject, description]), true);
  out.words(text);
  for (const call of calls) {
    out.call(idOf(call.id), asString(call.name), call.args, asString(message.id));
    if (typeof call.agentId === "string") out.info({ launchedBy: idOf(call.id) }, call.agentId);
  }
  for (const call of calls) writeResult(out, call);
  if (text && calls.length === 0) out.turnEnd(isChild);
}

/** Calls, their results and thoughts are repeated among a message's parts. */
function isSaid(part: unknown): boolean {
  const { functionCall, functionResponse, thought } = asObject(part);
  return !functionCall && !functionResponse && !thought;
}

const UNDER_WAY = new Set<unknown>(["validating", "scheduled", "awaiting_approval", "executing"]);

function writeResult(out: EventWriter, call: Json): void {
  const status = UNDER_WAY.has(call.status) ? undefined : out.statusIn(call.status);
  if (call.status === "awaiting_approval") out.note("waiting", `Waiting for permission to use ${textOf(call.name)}`);
  if (!status) return;
  const outputs = asList(call.result).map((part) => {
    const { response } = asObject(asObject(part).functionResponse);
    return asObject(response).error ?? asObject(response).output ?? response ?? part;
  });
  const outcome = geminiOutcome(call.name, textOf(outputs), status);
  out.time = asTime(call.timestamp) ?? out.time;
  out.result(idOf(call.id), outcome.output, outcome.status);
}
