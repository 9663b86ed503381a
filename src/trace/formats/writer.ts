import type { InfoEvent, NoteKind, Origin, Status, UsageDetails } from "../events.ts";
import type { Emit } from "../format.ts";
import { asNumber } from "../json.ts";
import { baseName } from "../source.ts";
import { statedStatus } from "./status.ts";

export type Facts = Omit<InfoEvent, "type" | keyof Origin>;

/** Emits events from one origin, which a reader moves along as it goes. Empty texts and counts are left out. */
export class EventWriter implements Origin {
  session: string | undefined;
  agent: string | undefined = undefined;
  time: number | undefined = undefined;
  readonly emit: Emit;
  #batches = 0;
  #model: string | undefined;
  #modelSession: string | undefined;

  constructor(emit: Emit, session?: string) {
    this.emit = emit;
    this.session = session;
  }

  prompt(text: string | undefined): void {
    if (text) this.emit({ type: "prompt", session: this.session, agent: this.agent, time: this.time, text });
  }

  words(text: string | undefined, thinking = false): void {
    if (text) this.emit({ type: "words", session: this.session, agent: this.agent, time: this.time, text, thinking });
  }

  call(id: string, name: string | undefined, input: unknown, batch?: string): void {
    const { session, agent, time } = this;
    this.emit({ type: "call", session, agent, time, id, name: name || "tool", input, batch });
  }

  /** A name for the calls of one reply, where the reply has no id. */
  newBatch(): string {
    return `reply ${++this.#batches}`;
  }

  result(id: string, output: string, status: Status, progress?: number): void {
    const { session, agent, time } = this;
    this.emit({ type: "result", session, agent, time, id, output, status, progress });
  }

  /** The status that a field states, if it is filled in. Warns of a word that is not known. */
  statusIn(field: unknown): Status | undefined {
    return statedStatus(field, (warning) => this.info({ warning }));
  }

  verdict(id: string, status: Status): void {
    this.emit({ type: "verdict", session: this.session, agent: this.agent, time: this.time, id, status });
  }

  /** `prompt` is the whole prompt, cached tokens included. Counts that are not numbers stay unknown. */
  usage(id: string | undefined, prompt: unknown, cached: unknown, completion: unknown, details?: UsageDetails): void {
    const input = asNumber(prompt);
    const output = asNumber(completion);
    if (input === undefined && output === undefined) return;
    const { session, agent, time } = this;
    this.emit({ type: "usage", session, agent, time, id, input, cached: asNumber(cached), output, ...details });
  }

  turnEnd(final = false): void {
    this.emit({ type: "turn-end", session: this.session, agent: this.agent, time: this.time, final });
  }

  note(kind: NoteKind, text: string, status?: Status): void {
    this.emit({ type: "note", session: this.session, agent: this.agent, time: this.time, kind, text, status });
  }

  info(facts: Facts, agent = this.agent): void {
    this.emit({ type: "info", session: this.session, agent, time: this.time, ...facts });
  }

  /** Most formats repeat the model on every reply; this passes on the main agent's changes only. */
  model(model: unknown): void {
    if (typeof model !== "string" || !model || this.agent !== undefined) return;
    if (model === this.#model && this.session === this.#modelSession) return;
    this.#model = model;
    this.#modelSession = this.session;
    this.info({ model });
  }

  /** The session is a fork whose copied history is left out. */
  forked(): void {
    this.info({ forked: true });
    this.info({
      warning: "This is a fork. Its earlier history is shown and counted in the session that it came from.",
    });
  }

  runFailed(reason: string): void {
    this.note("error", `The run failed: ${reason}`, "failed");
  }

  compaction(): void {
    this.note("compaction", "The conversation was compacted");
  }

  interrupt(): void {
    this.note("interrupt", "Interrupted by the user");
    this.turnEnd();
  }
}

/** Writers for the runs of a file that gives them no ids. The first takes the file's name, and the rest are numbered. */
export function runWriters(emit: Emit, path: string): () => EventWriter {
  let runs = 0;
  return () => new EventWriter(emit, ++runs === 1 ? undefined : `${baseName(path)}#${runs}`);
}
