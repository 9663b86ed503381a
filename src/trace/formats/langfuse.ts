import type { Format } from "../format.ts";
import { asList, asNumber, asObject, asString, asTime, type Json, tryParse } from "../json.ts";
import { argumentsOf, idOf, sumOf, textOf } from "./content.ts";
import { replyOf } from "./message.ts";
import { requestOf, type Span, type SpanKind } from "./span.ts";
import { SpanStore } from "./span-store.ts";
import { statusNamed } from "./status.ts";

const KINDS = new Map<unknown, SpanKind>([
  ["GENERATION", "model"],
  ["TOOL", "tool"],
  ["AGENT", "agent"],
]);

const isObservation = (record: Json): boolean => "traceId" in record && "startTime" in record && "type" in record;

/** The observations in a download, in a trace or a page of the API, or the record itself if it is one. */
function observationsIn(record: Json): Json[] {
  if (isObservation(record)) return [record];
  return [record.observations, asObject(record.trace).observations].flatMap(asList).map(asObject).filter(isObservation);
}

const itemsOf = (record: unknown): Json[] => asList(asObject(record).data ?? [record]).map(asObject);

export const langfuse: Format = {
  id: "langfuse",
  label: "Langfuse trace",
  rereadable: false,
  recognises: (record) => itemsOf(record).some((item) => observationsIn(item).length > 0),
  open(emit) {
    const store = new SpanStore(emit);
    return {
      read(record) {
        for (const item of itemsOf(record)) {
          const session = asString(asObject(item.trace ?? item).sessionId);
          for (const observation of observationsIn(item)) {
            store.add(idOf(observation.traceId), session, spanOf(observation));
          }
        }
      },
      flush: () => store.flush(),
    };
  },
};

/** Exports hold JSON inside a string, and some hold that string inside another. */
function unquoted(value: unknown): unknown {
  return argumentsOf(typeof value === "string" && value.startsWith('"') ? (tryParse(value) ?? value) : value);
}

/** The details do not overlap: `input` leaves out cached tokens. Their roll-ups may be absent, or 0 for unknown. */
function usageOf({ usageDetails, usage, inputUsage, outputUsage }: Json): NonNullable<Span["usage"]> {
  const details = asObject(usageDetails);
  const sum = (side: string): unknown =>
    sumOf(...Object.keys(details).map((key) => key.includes(side) && details[key])) ?? asObject(usage)[side];
  return {
    prompt: inputUsage || sum("input"),
    cached: details.input_cached_tokens ?? details.input_cache_read ?? details.cache_read_input_tokens,
    cacheWrite: details.input_cache_creation ?? details.cache_creation_input_tokens,
    completion: outputUsage || sum("output"),
  };
}

function spanOf(observation: Json): Span {
  const failed = statusNamed(observation.level) === "failed";
  const input = unquoted(observation.input);
  const output = unquoted(observation.output);
  const metadata = asObject(argumentsOf(observation.metadata));
  const attributes = asObject(metadata.attributes ?? metadata);
  const span: Span = {
    id: idOf(observation.id),
    parent: asString(observation.parentObservationId),
    kind: KINDS.get(observation.type) ?? "other",
    name: asString(attributes["ai.toolCall.name"] ?? observation.name),
    start: asTime(observation.startTime),
    end: asTime(observation.endTime),
    status: failed ? "failed" : "ok",
    output: failed ? textOf(observation.statusMessage) : "",
  };
  if (span.kind === "model" || span.parent === undefined) {
    span.request = requestOf(input);
    span.reply = replyOf(output);
  }
  if (span.kind === "model") {
    span.usage = usageOf(observation);
    span.cost = asNumber(asObject(observation.costDetails).total ?? observation.totalCost);
    span.model = observation.model;
  } else {
    // Older traces do not mark their tools, so any span may turn out to be one.
    span.callId = asString(attributes["ai.toolCall.id"]);
    span.input = input ?? undefined;
    span.output ||= textOf(asObject(output).content ?? output);
  }
  return span;
}
