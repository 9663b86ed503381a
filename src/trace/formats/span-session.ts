/**
 * The spans of one session, cut into stretches of time that share no span and no parent. Each stretch is told by
 * itself, so a new span costs its own stretch and those after it, however long the session is.
 */
import type { TraceEvent } from "../events.ts";
import type { Span } from "./span.ts";
import { CallLinks, filledIn, type LinkedSpan } from "./span-calls.ts";
import { type Progress, SESSION_START, type Trace, writeStretch } from "./span-timeline.ts";
import { EventWriter } from "./writer.ts";

interface Interval {
  from: number;
  to: number;
}

/** Its interval reaches over its parent and its children too, if they were known before it. */
interface Placed extends LinkedSpan, Interval {
  trace: TraceState;
  arrival: number;
}

interface TraceState {
  spans: Map<string, Placed>;
  /** The time that the children of each missing span cover. */
  orphans: Map<string, Interval>;
  latest: Trace["latest"];
}

interface Stretch extends Interval {
  spans: Placed[];
  /** How things stood before it. */
  before: { events: number; progress: Progress; latest: [TraceState, Trace["latest"]][] };
}

/** Gives an instant some length, so that it falls within one stretch. In milliseconds. */
const SHORTEST = 0.001;

function intervalOf({ start = 0, end = Infinity }: Span): Interval {
  return { from: start, to: Math.max(end, start + SHORTEST) };
}

function widen(interval: Interval, other: Interval | undefined): Interval {
  interval.from = Math.min(interval.from, other?.from ?? Infinity);
  interval.to = Math.max(interval.to, other?.to ?? 0);
  return interval;
}

export class SpanSession {
  readonly #id: string | undefined;
  readonly #traces = new Map<string, TraceState>();
  readonly #links = new CallLinks<Placed>();
  readonly #stretches: Stretch[] = [];
  #loose: Placed[] = [];
  #arrivals = 0;
  /** Nothing has changed before this time. */
  #changedFrom = Infinity;
  #events = 0;
  #progress = SESSION_START;
  /** If no span is marked as a tool, a span counts as one when the model asked for a call of its name. */
  #marksTools = false;
  readonly #names = { asked: new Set<unknown>(), borne: new Set<unknown>(), both: new Set<unknown>() };

  constructor(id: string | undefined) {
    this.#id = id;
  }

  /** A span that comes twice replaces itself. */
  add(traceId: string, span: Span): void {
    const trace = this.#traces.get(traceId) ?? { spans: new Map(), orphans: new Map(), latest: undefined };
    this.#traces.set(traceId, trace);
    const own = intervalOf(span);
    let placed: Placed | undefined = trace.spans.get(span.id);
    if (!placed) {
      placed = { span, trace, arrival: this.#arrivals++, from: own.from, to: own.to };
      trace.spans.set(span.id, placed);
      this.#loose.push(placed);
    }
    placed.span = span;
    widen(widen(placed, own), trace.orphans.get(span.id));
    trace.orphans.delete(span.id);
    if (span.parent !== undefined) {
      const parent = trace.spans.get(span.parent);
      if (parent) widen(placed, parent);
      else trace.orphans.set(span.parent, widen(own, trace.orphans.get(span.parent)));
    }
    const touch = ({ from }: Interval): void => {
      this.#changedFrom = Math.min(this.#changedFrom, from);
    };
    touch(placed);
    this.#links.add(placed, touch);
    if (this.#findsTools(span)) this.#changedFrom = -Infinity;
  }

  spans(): [traceId: string, span: Span][] {
    return [...this.#traces].flatMap(([id, { spans }]) =>
      [...spans.values()].map(({ span }): [string, Span] => [id, span]),
    );
  }

  /** The events from the first one that may have changed, and that one's index. */
  tell(): [from: number, events: TraceEvent[]] {
    const spans = this.#loose;
    while (this.#stretches.length > 0 && this.#stretches.at(-1)!.to > this.#changedFrom) {
      const { spans: told, before } = this.#stretches.pop()!;
      for (const placed of told) spans.push(placed);
      for (const [trace, latest] of before.latest) trace.latest = latest;
      [this.#events, this.#progress] = [before.events, before.progress];
    }
    [this.#loose, this.#changedFrom] = [[], Infinity];
    const [from, events]: [number, TraceEvent[]] = [this.#events, []];
    spans.sort((one, other) => one.from - other.from);
    for (let first = 0, next = 0; first < spans.length; first = next) {
      const interval = { from: spans[first]!.from, to: spans[next++]!.to };
      while (next < spans.length && spans[next]!.from < interval.to) widen(interval, spans[next++]);
      this.#write(interval, spans.slice(first, next), events);
      this.#events = from + events.length;
    }
    return [from, events];
  }

  #write({ from, to }: Interval, spans: Placed[], events: TraceEvent[]): void {
    const traces = new Map<TraceState, Trace>();
    for (const placed of spans.sort((one, other) => one.arrival - other.arrival)) {
      const { span, trace } = placed;
      if (!traces.has(trace)) traces.set(trace, { spans: new Map(), latest: trace.latest });
      const isFound = !this.#marksTools && span.kind === "other" && this.#names.both.has(span.name);
      traces.get(trace)!.spans.set(span.id, isFound ? { ...span, kind: "tool" } : filledIn(placed));
    }
    const latest = [...traces.keys()].map((trace): Stretch["before"]["latest"][0] => [trace, trace.latest]);
    this.#stretches.push({ from, to, spans, before: { events: this.#events, progress: this.#progress, latest } });
    const out = new EventWriter((event) => events.push(event), this.#id);
    const hasTools = this.#marksTools || this.#names.both.size > 0;
    this.#progress = writeStretch(out, [...traces.values()], this.#progress, hasTools);
    for (const [trace, { latest }] of traces) trace.latest = latest;
  }

  /** Whether this span changes which spans are tools. That happens once, or once for each name of a tool. */
  #findsTools(span: Span): boolean {
    if (this.#marksTools) return false;
    this.#marksTools = span.kind === "tool";
    const { asked, borne, both } = this.#names;
    const found = both.size;
    if (span.kind === "other" && borne.add(span.name) && asked.has(span.name)) both.add(span.name);
    for (const { name } of span.reply?.calls ?? []) if (asked.add(name) && borne.has(name)) both.add(name);
    return this.#marksTools || both.size > found;
  }
}
