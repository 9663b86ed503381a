/**
 * Files OTLP spans by session. Often only the root span names it, and the root arrives last, so a trace has a log of
 * its own until then. The reader sorts spans and drops repeats.
 */

import { attributesOf, hexId, scopeSpansOf, sessionNamedIn } from "../../trace/formats/otlp-json.ts";
import { asList, asObject, type Json } from "../../trace/json.ts";
import { asLines, bytesOf, logName, recordsOf } from "./logs.ts";
import type { DataStore, StoreWriter } from "./store.ts";

/** The kind of the documents that name each trace's log, so that a late span finds it also after a restart. */
const TRACES = "trace";

/** The spans of one trace in one request, under copies of their resources and scopes. */
interface Trace {
  session: string | undefined;
  resourceSpans: Json[];
}

function sessionIn(holder: unknown): string | undefined {
  return sessionNamedIn(attributesOf(asObject(holder).attributes));
}

/** `rejected` counts the spans that have no ids. */
export function byTrace(resourceSpans: readonly unknown[]): { traces: Map<string, Trace>; rejected: number } {
  const traces = new Map<string, Trace>();
  let rejected = 0;
  for (const group of resourceSpans) {
    const { resource } = asObject(group);
    const named = sessionIn(resource);
    for (const { scope, spans } of scopeSpansOf(group).map(asObject)) {
      const lists = new Map<string, Json[]>();
      for (const span of asList(spans).map(asObject)) {
        const id = hexId(span.traceId ?? span.trace_id);
        if (!id || !hexId(span.spanId ?? span.span_id)) {
          rejected += 1;
          continue;
        }
        const trace = traces.get(id) ?? { session: undefined, resourceSpans: [] };
        traces.set(id, trace);
        trace.session ??= sessionIn(span) ?? named;
        if (!lists.has(id)) {
          lists.set(id, []);
          trace.resourceSpans.push({ resource, scopeSpans: [{ scope, spans: lists.get(id) }] });
        }
        lists.get(id)!.push(span);
      }
    }
  }
  return { traces, rejected };
}

/** Gives the logs that changed. `admit` is told how many sessions are new, and may refuse them by throwing. */
export function fileSpans(
  store: DataStore,
  traces: ReadonlyMap<string, Trace>,
  admit: (sessions: number) => void,
): Promise<string[]> {
  const file = async (writer: StoreWriter): Promise<string[]> => {
    const gains = new Map<string, Uint8Array[]>();
    const emptied: string[] = [];
    for (const [id, { session, resourceSpans }] of traces) {
      const own = logName("otlp", id);
      const known = await writer.get<string>(TRACES, id);
      const log = known ?? (session === undefined ? own : logName("otlp", session));
      const gained = gains.get(log) ?? [];
      gains.set(log, gained);
      if (!known && log !== own) {
        await writer.put(TRACES, id, log);
        const early = await bytesOf(writer, own);
        if (early.length > 0) {
          gained.push(early);
          await writer.removeLog(own);
          await writer.removeFile(own);
          emptied.push(own);
        }
      }
      gained.push(asLines([{ resourceSpans }]));
    }
    // Everyone locks logs in this order, so that no two wait for each other.
    const logs = [...gains.keys()].sort();
    let begun = 0;
    for (const log of logs) {
      const bytes = Buffer.concat(gains.get(log)!);
      if ((await writer.append(log, bytes, Date.now())).size === bytes.length) begun += 1;
    }
    admit(begun);
    return [...emptied, ...logs];
  };
  const sessions = Array.from(traces.values(), ({ session }) => session ?? []).flat();
  return store.write(file, "durable", [...traces.keys(), ...sessions]);
}

const tracesIn = (requests: readonly Json[]): Iterable<string> =>
  byTrace(requests.flatMap(({ resourceSpans }) => asList(resourceSpans))).traces.keys();

/** Notes that the traces in these export requests belong to a log. */
export async function rememberTraces(writer: StoreWriter, log: string, requests: readonly Json[]): Promise<void> {
  for (const id of tracesIn(requests)) if (log !== logName("otlp", id)) await writer.put(TRACES, id, log);
}

/** Forgets the traces in a log that is about to be removed. */
export async function forgetTraces(writer: StoreWriter, log: string): Promise<void> {
  if (!log.endsWith(".otlp.jsonl")) return;
  for (const id of tracesIn(await recordsOf(writer, log))) await writer.put(TRACES, id, undefined);
}
