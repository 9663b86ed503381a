import type { Step } from "../facts/facts.ts";
import { Masker } from "../masking/masker.ts";
import { Consultation } from "./consultation.ts";
import type { Opinion } from "./opinion.ts";
import type { WindowEntry } from "./window.ts";

type Ask = (window: readonly WindowEntry[], masker: () => Masker, signal: AbortSignal) => Promise<Opinion | undefined>;

/** The consultation of an agent that runs in this process. Its past cannot be read again, so secrets are learned as they come. */
export class JudgedAgent extends Consultation {
  readonly masker = new Masker();
  readonly #ask: Ask;
  #request: AbortController | undefined;

  constructor(ask: Ask) {
    super();
    this.#ask = ask;
  }

  override prompt(text: string): void {
    this.cancel();
    this.masker.learn(text);
    super.prompt(text);
  }

  override reply(text: string): void {
    this.masker.learn(text);
    super.reply(text);
  }

  override step(step: Step): void {
    this.masker.learnStep(step);
    super.step(step);
  }

  askIfDue(): void {
    if (!this.mayAsk) return;
    this.#request = new AbortController();
    this.expect(this.#ask(this.window, () => this.masker, this.#request.signal));
  }

  /** Call it when the answer can no longer be used, since an open request would keep the process alive. */
  cancel(): void {
    this.#request?.abort();
  }
}
