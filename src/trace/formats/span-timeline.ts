/** Tells a stretch of a session's spans as events, in order of time. */
import { asNumber } from "../json.ts";
import { nameIn } from "../outcome.ts";
import type { Span } from "./span.ts";
import { arrange, type Node } from "./span-tree.ts";
import type { EventWriter } from "./writer.ts";

/** The spans of one trace that lie in the stretch. */
export interface Trace {
  spans: Map<string, Span>;
  /** The kind of the main agent's latest work in this trace, once its prompt is known. Writing brings it up to date. */
  latest: string | undefined;
}

/** What one stretch hands on to the next. */
export interface Progress {
  prompt: string | undefined;
  replied: boolean;
  cost: number;
  unanswered: readonly string[];
  /** The service and version that were last told. */
  program?: string | undefined;
}

export const SESSION_START: Progress = { prompt: undefined, replied: false, cost: 0, unanswered: [] };
/** A call's result comes with the next request, if requests are recorded at all. */
const UNANSWERED_KEPT = 200;

interface Moment {
  time: number | undefined;
  agent: string | undefined;
  write(): void;
}

/** Without tool spans, calls are taken from the model's replies and results from its next request. */
export function writeStretch(out: EventWriter, traces: Trace[], progress: Progress, hasTools: boolean): Progress {
  const timeline = new Timeline(out, progress, hasTools);
  for (const trace of traces) timeline.add(trace);
  return timeline.write();
}

const callIdOf = (span: Span): string => span.callId ?? span.id;

class Timeline {
  readonly #out: EventWriter;
  readonly #moments: Moment[] = [];
  readonly #hasTools: boolean;
  readonly #unanswered: Set<string>;
  #prompt: string | undefined;
  #replied: boolean;
  #modelFailed = false;
  #cost: number;
  #program: string | undefined;

  constructor(out: EventWriter, { prompt, replied, cost, unanswered, program }: Progress, hasTools: boolean) {
    this.#out = out;
    this.#hasTools = hasTools;
    this.#unanswered = new Set(unanswered);
    this.#prompt = prompt;
    this.#replied = replied;
    this.#cost = cost;
    this.#program = program;
  }

  add(trace: Trace): void {
    const nodes = arrange(trace.spans);
    /** Each sub-agent, with the end of its latest work. A background agent outlasts the call that started it. */
    const owners = new Map<Node, number>();
    /** The kind of each agent's latest work, from the time that its prompt is known. */
    const latest = new Map<Node | undefined, string>();
    if (trace.latest) latest.set(undefined, trace.latest);
    for (const { span, owner, repeats } of nodes) {
      const agent = owner && callIdOf(owner.span);
      const works = !repeats && (span.kind === "model" || span.kind === "tool");
      const converses = span.request?.followsReply === true && latest.get(owner) === "model";
      const prompts = span.request?.prompt && (!latest.has(owner) || (works && converses));
      if (owner && (works || prompts) && !owners.has(owner)) {
        const launchedBy = owner.span.kind === "tool" ? agent : undefined;
        this.#at(span.start, agent, () => this.#out.info({ launchedBy, title: owner.span.name }));
      }
      if (owner && (works || prompts)) owners.set(owner, Math.max(owners.get(owner) ?? 0, span.end ?? Infinity));
      if (works && (span.service ?? span.agentVersion)) this.#at(span.start, undefined, () => this.#writeProgram(span));
      if (prompts) this.#at(span.start, agent, () => this.#writePrompt(span));
      if (prompts || works) latest.set(owner, works ? span.kind : "prompt");
      if (works && span.kind === "tool") this.#addTool(span, agent);
      else if (works) this.#addModel(span, agent);
    }
    trace.latest = latest.get(undefined);
    for (const [{ span }, end] of owners) if (end <= (span.end ?? 0)) this.#addEnd(span, callIdOf(span));
    const root = nodes.find(({ span }) => span.parent === undefined)?.span;
    if (root && nodes.length > 1) this.#addEnd(root, undefined);
  }

  write(): Progress {
    this.#moments.sort((one, other) => (one.time ?? 0) - (other.time ?? 0));
    for (const { time, agent, write } of this.#moments) {
      this.#out.time = time;
      this.#out.agent = agent;
      write();
    }
    const unanswered = [...this.#unanswered].slice(-UNANSWERED_KEPT);
    return {
      prompt: this.#prompt,
      replied: this.#replied,
      cost: this.#cost,
      unanswered,
      program: this.#program,
    };
  }

  #at(time: number | undefined, agent: string | undefined, write: () => void): void {
    this.#moments.push({ time, agent, write });
  }

  /** Where each request is a trace of its own, all of them hold the one prompt. */
  #writePrompt({ request }: Span): void {
    if (request?.fresh || request?.prompt !== this.#prompt) this.#out.prompt(request?.prompt);
    this.#prompt = request?.prompt;
  }

  /** A tool may be run by another service. The session belongs to the one that asks the model. */
  #writeProgram({ kind, service, agentVersion }: Span): void {
    const program = `${service} ${agentVersion}`;
    if (program === this.#program || (kind === "tool" && this.#program !== undefined)) return;
    this.#out.info({ service, agentVersion });
    this.#program = program;
  }

  #addTool(span: Span, agent: string | undefined): void {
    const id = callIdOf(span);
    this.#at(span.start, agent, () => this.#out.call(id, span.name, span.input, span.batch));
    if (span.end === undefined) return;
    this.#at(Math.max(span.end, span.start ?? 0), agent, () => this.#out.result(id, span.output, span.status));
  }

  #addModel(span: Span, agent: string | undefined): void {
    const out = this.#out;
    // A streamed request's span outlasts the start of the tools that it calls, so its words are put at its start.
    this.#at(span.start, agent, () => {
      for (const [id, output] of span.request?.answers ?? []) {
        if (this.#unanswered.delete(id)) out.result(id, output, "unknown");
      }
      out.model(span.model);
      const { prompt, cached, cacheWrite, completion } = span.usage ?? {};
      out.usage(span.id, prompt, cached, completion, { cacheWrite: asNumber(cacheWrite), model: nameIn(span.model) });
      if (span.cost) {
        this.#cost += span.cost;
        out.emit({ type: "info", session: out.session, cost: this.#cost });
      }
      out.words(span.reply?.thinking, true);
      out.words(span.reply?.text);
      if (agent === undefined) this.#replied = Boolean(span.reply?.text);
      this.#modelFailed = span.status === "failed";
      if (this.#modelFailed) out.note("error", `The model request failed: ${span.output}`, "failed");
      if (this.#hasTools) return;
      for (const { id, name, input } of span.reply?.calls ?? []) {
        this.#unanswered.add(id);
        out.call(id, name, input, span.id);
      }
    });
  }

  #addEnd(span: Span, agent: string | undefined): void {
    if (span.end === undefined) return;
    this.#at(span.end, agent, () => {
      if (agent === undefined && !this.#replied) this.#out.words(span.reply?.text);
      // A failure that gives no reason would only hide that of the model request before it.
      if (span.status === "failed" && span.kind !== "tool" && (span.output || !this.#modelFailed)) {
        this.#out.runFailed(span.output);
      }
      // A reply that asks for tools hands nothing back: their results come in the next trace.
      if (agent !== undefined || this.#unanswered.size === 0) this.#out.turnEnd(agent !== undefined);
    });
  }
}
