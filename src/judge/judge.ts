import type { Masker } from "../masking/masker.ts";
import { type ChatModel, ModelError } from "../review/model.ts";
import { clip } from "../trace/clip.ts";
import { InputError, messageOf } from "../trace/input-error.ts";
import { asString } from "../trace/json.ts";
import { plural } from "../trace/plural.ts";
import { Recent } from "../trace/recent.ts";
import { JudgedAgent } from "./judged-agent.ts";
import type { Opinion } from "./opinion.ts";
import { askJudge } from "./prompt.ts";
import { learnEntry, shownWindow, type WindowEntry } from "./window.ts";

export interface JudgeOptions {
  model: ChatModel;
  /** The most questions in any 24 hours, over all the agents that share this judge. Default: 100. */
  maxCalls?: number | undefined;
  /** Told once of each kind of failure, and of reaching the cap. Default: `console.warn`. */
  onWarning?: ((message: string) => void) | undefined;
}

const DEFAULT_MAX_CALLS = 100;
const DAY_MS = 24 * 3_600_000;
const REASON_LENGTH = 240;

/**
 * Asks a model for a second opinion when the Monitor's action is `gather`. No agent ever waits for it.
 *
 * @example const watch = watchTools({ task, judge: new Judge({ model: requireModel(process.env) }) });
 */
export class Judge {
  readonly maxCalls: number;
  readonly #model: ChatModel;
  readonly #onWarning: (message: string) => void;
  readonly #said = new Set<string>();
  readonly #agents = new Recent<JudgedAgent>();
  #calledAt: number[] = [];

  constructor({ model, maxCalls = DEFAULT_MAX_CALLS, onWarning = console.warn }: JudgeOptions) {
    if (!Number.isInteger(maxCalls) || maxCalls < 0)
      throw new InputError(`maxCalls is ${maxCalls}; use a whole number.`);
    this.maxCalls = maxCalls;
    this.#model = model;
    this.#onWarning = onWarning;
  }

  /** The agent of a session in this process. It is kept here because a graph's node keeps nothing between calls. */
  agent(session: string): JudgedAgent {
    const agent = this.#agents.get(session) ?? new JudgedAgent((...question) => this.opinionOn(...question));
    this.#agents.set(session, agent);
    return agent;
  }

  /** Never rejects: past the cap, and after any failure, there is simply no opinion. */
  async opinionOn(
    window: readonly WindowEntry[],
    maskerOf: () => Masker | Promise<Masker>,
    signal?: AbortSignal,
  ): Promise<Opinion | undefined> {
    if (!this.#takeCall()) return undefined;
    try {
      // Masking is slow, so yield before it and after each entry. Steps and hooks are then answered meanwhile.
      await pause();
      const masker = await maskerOf();
      for (const entry of window) await pause().then(() => learnEntry(masker, entry));
      const shown = [];
      for (const entry of window) shown.push(...(await pause().then(() => shownWindow([entry], masker))));
      signal?.throwIfAborted();
      const { stuck, reason } = await askJudge(this.#model, shown, signal);
      const words = masker.text(asString(reason) ?? "").replace(/\s+/g, " ");
      return { stuck, reason: clip(words.trim(), REASON_LENGTH), model: this.#model.name };
    } catch (error) {
      const cause = error instanceof ModelError ? error.code : "other";
      if (!signal?.aborted) this.sayOnce(cause, `The judge gave no opinion: ${messageOf(error)}.`);
      return undefined;
    }
  }

  sayOnce(cause: string, message: string): void {
    if (this.#said.has(cause)) return;
    this.#said.add(cause);
    this.#onWarning(`${message} Detection goes on without it. This is said only once.`);
  }

  #takeCall(): boolean {
    const now = Date.now();
    this.#calledAt = this.#calledAt.filter((time) => now - time < DAY_MS);
    if (this.#calledAt.length < this.maxCalls) {
      this.#calledAt.push(now);
      return true;
    }
    this.sayOnce("cap", `The judge has reached its cap of ${plural(this.maxCalls, "call")} in 24 hours.`);
    return false;
  }
}

const pause = (): Promise<void> => new Promise((resume) => setTimeout(resume));
