import { known, type StoredStep } from "../session/queries/text.ts";
import type { Session } from "../session/session.ts";
import type { Note } from "../session/timeline.ts";
import { STATUSES } from "../trace/events.ts";
import type { Json } from "../trace/json.ts";
import { NO_TEXT } from "../trace/text-store.ts";
import { addTokens, type Tokens } from "../trace/tokens.ts";
import { type Excerpt, entriesOf, maskClipped } from "./excerpt.ts";

/** An excerpt as trace.jsonl, a line at a time. */
export async function* traceLines(excerpt: Excerpt): AsyncGenerator<string> {
  const writer = new TraceWriter(excerpt);
  const spell = (lines: Iterable<Json>): string =>
    Array.from(lines, (line) => `${JSON.stringify(excerpt.masker?.deep(line) ?? line)}\n`).join("");
  yield spell(writer.start());
  for await (const entry of entriesOf(excerpt)) {
    yield spell(entry.type === "step" ? writer.step(entry.step) : writer.note(entry.note, entry.text));
  }
  yield spell(writer.finish());
}

/** A date, unless that would lose a fraction of a millisecond. */
function timeField(time: number | undefined): string | number | undefined {
  if (time! % 1 > 0) return time;
  return new Date(time ?? Number.NaN).toJSON() ?? undefined;
}

/** A result that came after a later call. The Monitor judges in the order of results, so that order is kept. */
interface LateResult {
  order: number;
  line: Json;
}

class TraceWriter {
  readonly #excerpt: Excerpt;
  readonly #session: Session;
  readonly #late: LateResult[][];
  /** Agents whose turn is not over. To end it would close their calls and their incidents. */
  readonly #working: Set<number>;
  /** Each agent's last words, if nothing of its own follows them. */
  readonly #lastWords = new Map<number, Note>();
  /** The sub-agents that each step starts; under 0, those whose start is unknown. */
  readonly #launches = new Map<number, number[]>();
  readonly #overtaken: Uint8Array;
  #spent: Tokens | undefined;

  constructor(excerpt: Excerpt) {
    const { session, incident } = excerpt;
    this.#excerpt = excerpt;
    this.#session = session;
    this.#late = session.agents.map(() => []);
    this.#working = workingAgents(session);
    for (const note of session.notes) {
      if (note.textId !== NO_TEXT) this.#lastWords.set(note.agent, note);
    }
    for (const [agent, { after }] of this.#lastWords) {
      if (session.columns.agent.subarray(after, session.steps).includes(agent)) this.#lastWords.delete(agent);
    }
    this.#overtaken = overtakenSteps(session);
    if (incident) return;
    session.agents.forEach(({ launchedAt = 0 }, index) => {
      if (!this.#launches.has(launchedAt)) this.#launches.set(launchedAt, []);
      if (index > 0) this.#launches.get(launchedAt)!.push(index);
    });
  }

  *start(): Generator<Json> {
    const { title, cwd, model, cost, startedAt, task, passed, service, agentVersion } = this.#session;
    const warnings = this.#session.warnings.length > 0 ? this.#session.warnings : undefined;
    const whole = this.#excerpt.incident ? {} : { cost, task, outcome: passed, time: timeField(startedAt) };
    yield {
      type: "session",
      version: 1,
      title: title && maskClipped(this.#excerpt, title),
      cwd,
      model,
      service,
      agentVersion,
      warnings,
      ...whole,
    };
    yield* this.#launched(0);
  }

  *step(step: StoredStep): Generator<Json> {
    const { number, agent: index, words, name, input, output, status, progress } = step;
    const { columns } = this.#session;
    const row = number - 1;
    const [agent, late] = [this.#idOf(index), this.#late[index]!];
    yield* this.#catchUp(index, columns.callText[row]!);
    for (const { text, thinking } of words) yield { type: "assistant", agent, text, thinking: thinking || undefined };

    const [time, duration] = [known(columns.time[row]), known(columns.duration[row])];
    const answered = columns.resultText[row] !== NO_TEXT;
    const call = { agent, time: timeField(time), name, input, batch: step.batch };
    const result = {
      output: answered ? output : undefined,
      status: step.inferred ? undefined : status,
      progress,
      tokens: this.#spend(row),
    };
    if (status === "pending" && !answered) yield { type: "call", id: number, ...call };
    else if (status !== "pending" && this.#overtaken[row]) {
      yield { type: "call", id: number, ...call };
      const line = { type: "result", id: number, agent, time: timeField(time! + duration!), ...result };
      const order = columns.resultText[row]!;
      late.splice(late.findLastIndex((other) => other.order < order) + 1, 0, { order, line });
    } else {
      // Results that came between this call and its own result go first.
      yield* this.#catchUp(index, columns.resultText[row]!);
      yield { type: "tool", id: number, ...call, duration, ...result };
    }
    yield* this.#launched(number);
  }

  *note(note: Note, text: string): Generator<Json> {
    const { kind, agent: index, time, textId, status, data } = note;
    const origin = { agent: this.#idOf(index), time: timeField(time) };
    if (kind !== "prompt" && kind !== "reply") {
      // An error with no status is read as a failure.
      const stated = status ?? (kind === "error" ? "unknown" : undefined);
      yield { type: "note", kind, ...origin, text: maskClipped(this.#excerpt, text), status: stated, data };
      return;
    }
    const midTurn = kind === "reply" && this.#working.has(index) && this.#lastWords.get(index) === note;
    yield* this.#catchUp(index, midTurn ? textId : Infinity);
    yield { type: kind === "prompt" ? "user" : "assistant", ...origin, text };
    // Without it, a reply would be read as leading to the next call.
    if (kind === "reply" && !midTurn) yield { type: "end", agent: origin.agent };
  }

  *finish(): Generator<Json> {
    const { turn, tokens, updatedAt, agents } = this.#session;
    for (const index of agents.keys()) yield* this.#catchUp(index, Infinity);
    if (this.#excerpt.incident) return;
    for (const [index, { id }] of agents.entries()) {
      const final = (index === 0 && turn === "finished") || undefined;
      const aborted = index === 0 ? this.#session.aborted : undefined;
      const hasEnded = this.#lastWords.get(index)?.kind === "reply";
      if (!this.#working.has(index) && (final || !hasEnded)) yield { type: "end", agent: id, final, aborted };
    }
    // Tokens spent on replies belong to no step.
    const rest = (part: keyof Tokens): number | undefined =>
      tokens?.[part] && tokens[part] - (this.#spent?.[part] ?? 0);
    const unspent = tokens && {
      input: rest("input"),
      cached: rest("cached"),
      output: rest("output"),
      total: rest("total"),
    };
    if (unspent || updatedAt !== undefined)
      yield { type: "session", version: 1, time: timeField(updatedAt), tokens: unspent };
  }

  /** An incident's agent is the only one in its excerpt. */
  #idOf(index: number): string | undefined {
    return this.#excerpt.incident ? undefined : this.#session.agents[index]!.id;
  }

  /** An agent's results that came before the text stored as `order`. */
  *#catchUp(index: number, order: number): Generator<Json> {
    const late = this.#late[index]!;
    while (late[0] && late[0].order < order) yield late.shift()!.line;
  }

  *#launched(step: number): Generator<Json> {
    for (const index of this.#launches.get(step) ?? []) {
      const { id, title, launchedAt } = this.#session.agents[index]!;
      yield {
        type: "session",
        version: 1,
        agent: id,
        title: title && maskClipped(this.#excerpt, title),
        launchedBy: launchedAt,
      };
    }
  }

  #spend(row: number): Tokens | undefined {
    const { columns, tokens: all } = this.#session;
    const total = known(columns.tokens[row]);
    if (total === undefined) return undefined;
    const output = known(columns.outputTokens[row]);
    const input = all?.input === undefined || total === output ? undefined : total - (output ?? 0);
    const tokens = { input, cached: known(columns.cachedTokens[row]), output, total };
    this.#spent = addTokens(this.#spent, tokens);
    return tokens;
  }
}

/** Marks the steps whose agent made another call before their result came. Texts are numbered as they were read. */
function overtakenSteps({ columns, steps, agents }: Session): Uint8Array {
  const overtaken = new Uint8Array(steps);
  const nextCall = agents.map(() => Infinity);
  for (let row = steps - 1; row >= 0; row--) {
    const agent = columns.agent[row]!;
    overtaken[row] = columns.resultText[row]! > nextCall[agent]! ? 1 : 0;
    nextCall[agent] = columns.callText[row]!;
  }
  return overtaken;
}

function workingAgents({ columns, steps, incidents, turn }: Session): Set<number> {
  const working = new Set(incidents.flatMap(({ open, agent }) => (open && agent > 0 ? agent : [])));
  if (turn === "working" || turn === "waiting") working.add(0);
  const pending = STATUSES.indexOf("pending");
  for (let row = 0; row < steps; row++) if (columns.status[row] === pending) working.add(columns.agent[row]!);
  return working;
}
