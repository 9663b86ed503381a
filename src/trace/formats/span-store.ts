import type { Emit } from "../format.ts";
import { Gatherer } from "./gather.ts";
import type { Span } from "./span.ts";
import { writeTraces } from "./span-timeline.ts";

interface StoredTrace {
  spans: Map<string, Span>;
  /** The trace's own id, until a span names a session. */
  session: string;
}

/** Gathers spans, which arrive in any order and sometimes twice, into sessions of one or more traces. */
export class SpanStore {
  readonly #traces = new Map<string, StoredTrace>();
  readonly #sessions = new Map<string | undefined, Set<Map<string, Span>>>();
  readonly #gatherer: Gatherer;

  constructor(emit: Emit) {
    this.#gatherer = new Gatherer(emit, (out) => writeTraces(out, this.#sessions.get(out.session) ?? []));
  }

  add(traceId: string, session: string | undefined, span: Span): void {
    const trace = this.#traces.get(traceId) ?? { spans: new Map(), session: traceId };
    this.#traces.set(traceId, trace);
    if (session && trace.session === traceId) {
      if (this.#sessions.get(traceId)?.delete(trace.spans)) this.#gatherer.touch(traceId || undefined);
      trace.session = session;
    }
    const key = trace.session || undefined;
    this.#sessions.set(key, (this.#sessions.get(key) ?? new Set()).add(trace.spans));
    trace.spans.set(span.id, span);
    this.#gatherer.touch(key);
  }

  flush(): void {
    this.#gatherer.flush();
  }
}
