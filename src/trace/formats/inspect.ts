import type { Format } from "../format.ts";
import { asList, asNumber, asObject, asString, asTime, isObject, type Json } from "../json.ts";
import { nameIn, passedIn } from "../outcome.ts";
import { baseName } from "../source.ts";
import { errorText, idOf, sumOf, textOf } from "./content.ts";
import { Conversation } from "./conversation.ts";
import { replyOf } from "./message.ts";
import { requestOf, type Span } from "./span.ts";
import { SpanSession } from "./span-session.ts";
import { EventWriter } from "./writer.ts";

const ATTACHMENT = "attachment://";

const isLog = (record: Json): boolean => isObject(record.eval) && ("plan" in record || "status" in record);
const isSample = (record: Json): boolean => "epoch" in record && "target" in record && Array.isArray(record.messages);

/** Inspect AI logs: one `.json` document, or the members of an `.eval` archive. Each sample and epoch is a session. */
export const inspect: Format = {
  id: "inspect",
  label: "Inspect AI log",
  rereadable: false,
  recognises: (record) => isLog(asObject(record)) || isSample(asObject(record)),
  open(emit, { path }) {
    /** Each session's sample id. */
    const seen = new Map<string, string>();
    let header: Json = {};
    // Samples are numbered within their evaluation, so a task is named by both.
    const nameTask = (session: string, id: string): void => {
      const task = [nameIn(header.task), id].filter(Boolean).join("/");
      emit({ type: "info", session, task, agentVersion: nameIn(asObject(header.revision).commit) });
    };
    return {
      read(record) {
        if (header.task === undefined && isObject(asObject(record).eval)) {
          header = asObject(asObject(record).eval);
          for (const [session, id] of seen) nameTask(session, id);
        }
        for (const sample of asList(asObject(record).samples ?? [record])
          .map(asObject)
          .filter(isSample)) {
          const epoch = asNumber(sample.epoch) === 1 ? "" : `.${idOf(sample.epoch)}`;
          const session = `${baseName(path)}#${idOf(sample.id)}${epoch}`;
          // An archive holds a sample twice when it was run again, and the later one stands.
          if (seen.has(session)) emit({ type: "replay", session });
          seen.set(session, idOf(sample.id));
          writeSample(new EventWriter(emit, session), sample);
          nameTask(session, idOf(sample.id));
        }
      },
    };
  },
};

function writeSample(out: EventWriter, sample: Json): void {
  const attachments = asObject(sample.attachments);
  const resolve = (value: unknown): unknown => {
    if (typeof value === "string") {
      return value.startsWith(ATTACHMENT) ? (asString(attachments[value.slice(ATTACHMENT.length)]) ?? value) : value;
    }
    if (Array.isArray(value)) return value.map(resolve);
    return isObject(value)
      ? Object.fromEntries(Object.entries(value).map(([key, held]) => [key, resolve(held)]))
      : value;
  };
  const spans = new Map<string, Span>();
  addEvents(spans, asList(sample.events), undefined, resolve);
  const work = [...spans.values()].filter((span) => span.kind === "model" || span.kind === "tool");
  if (work.length > 0) {
    // Newer logs keep only references in a model event's input.
    if (!work[0]!.request?.prompt) work[0]!.request = requestOf(resolve(sample.input));
    const session = new SpanSession(out.session);
    for (const span of spans.values()) session.add("", span);
    for (const event of session.tell()[1]) {
      out.time = event.time ?? out.time;
      out.emit(event);
    }
  } else {
    const conversation = new Conversation(out);
    for (const message of asList(resolve(sample.messages))) conversation.read(asObject(message));
  }
  out.agent = undefined;
  if (sample.error) out.runFailed(errorText(sample.error));
  else if (isObject(sample.limit))
    out.note("error", `The run stopped at its turn limit (${textOf(sample.limit.type)})`, "failed");
  // The first scorer is the one that Inspect reports. P is its mark for partial credit.
  const { value } = asObject(Object.values(asObject(sample.scores))[0]);
  out.info({ passed: value === "P" ? false : passedIn(value), attempt: nameIn(sample.uuid ?? sample.epoch) });
  out.turnEnd(true);
}

/** How many of a request's last messages are looked at. Every model event repeats the whole history. */
const RECENT_MESSAGES = 4;

function addEvents(
  spans: Map<string, Span>,
  events: readonly unknown[],
  outer: string | undefined,
  resolve: (value: unknown) => unknown,
): void {
  /** Spans that wrap one tool event each, and spans in which a scorer rather than the agent is at work. */
  const wrappers = new Set<unknown>();
  const scoring = new Set<unknown>();
  let inScorerStep = false;
  for (const event of events.map(asObject)) {
    const parent = asString(event.event === "span_begin" ? event.parent_id : event.span_id);
    if (event.event === "step" && event.type === "scorer") inScorerStep = event.action === "begin";
    if (event.event === "span_begin" && (event.type === "scorer" || scoring.has(parent))) scoring.add(event.id);
    if (inScorerStep || scoring.has(parent) || scoring.has(event.id)) continue;
    const start = asTime(event.timestamp);
    const span: Span = {
      id: `event ${spans.size}`,
      // The sample is the root, and its end is written apart.
      parent: parent ?? outer ?? "sample",
      kind: "other",
      name: asString(event.function ?? event.name),
      start,
      end: event.pending === true ? undefined : (asTime(event.completed) ?? start ?? 0),
      status: asObject(event.error).type === "approval" ? "refused" : event.error || event.failed ? "failed" : "ok",
      output: errorText(resolve(event.error)),
    };
    if (event.event === "span_begin") {
      if (event.type === "tool") wrappers.add(event.id);
      spans.set(idOf(event.id), {
        ...span,
        id: idOf(event.id),
        kind: event.type === "agent" ? "agent" : "other",
        end: undefined,
      });
    } else if (event.event === "tool") {
      // The call takes its wrapper's place in the tree, so that a sub-agent's events hang from it.
      const wrapper = wrappers.delete(parent) ? spans.get(parent!) : undefined;
      if (wrapper) Object.assign(span, { id: wrapper.id, parent: wrapper.parent });
      const output = span.output || textOf(resolve(event.result));
      spans.set(span.id, {
        ...span,
        kind: "tool",
        callId: asString(event.id),
        input: resolve(event.arguments),
        output,
      });
      addEvents(spans, asList(event.events), span.id, resolve);
    } else if (event.event === "model") {
      const usage = asObject(asObject(event.output).usage);
      const { input_tokens_cache_read: cached, input_tokens_cache_write: cacheWrite } = usage;
      spans.set(span.id, {
        ...span,
        kind: "model",
        model: event.model,
        usage: {
          prompt: sumOf(usage.input_tokens, cached, cacheWrite),
          cached,
          cacheWrite,
          completion: usage.output_tokens,
        },
        cost: asNumber(usage.total_cost),
        request: requestOf(resolve(asList(event.input).slice(-RECENT_MESSAGES))),
        reply: replyOf(resolve(event.output)),
      });
    }
  }
}
