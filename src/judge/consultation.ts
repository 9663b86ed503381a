import type { Step } from "../facts/facts.ts";
import type { Undo } from "../trace/checkpoint.ts";
import type { Opinion } from "./opinion.ts";
import { lastSteps, type WindowEntry } from "./window.ts";

/** The judge sees this many steps. An answer that comes more steps late than this is out of date, and is dropped. */
export const WINDOW_STEPS = 20;
/** Within a turn, an agent takes this many steps between questions, so that one stretch is not counted many times. */
const STEPS_BETWEEN = 10;

interface Question {
  /** How many steps the agent had taken when it was asked. */
  at: number;
  answer?: { opinion: Opinion; afterStep: number };
  settled: boolean;
}

/** What one agent would show the judge, and the question that awaits an answer. Nothing here waits for it. */
export class Consultation {
  window: readonly WindowEntry[] = [];
  #steps = 0;
  #prompts = 0;
  /** A rewind does not reset these two, so that prompts and steps that are read again can be told from new ones. */
  #latestPrompt = 0;
  #latestStep = 0;
  #question: Question | undefined;

  /** A new prompt drops the open question, since its answer would be about earlier work. */
  prompt(text: string): void {
    this.#add({ type: "prompt", number: ++this.#prompts, text });
    if (this.#prompts <= this.#latestPrompt) return;
    this.#latestPrompt = this.#prompts;
    this.#question = undefined;
  }

  reply(text: string): void {
    if (text) this.#add({ type: "reply", text });
  }

  step(step: Step): void {
    this.#steps += 1;
    this.#latestStep = Math.max(this.#latestStep, step.number);
    this.#add({ type: "step", step });
  }

  get mayAsk(): boolean {
    const question = this.#question;
    return !question || (question.settled && this.#steps - question.at >= STEPS_BETWEEN);
  }

  /** Notes that the judge has been asked about the present window. */
  expect(answer: Promise<Opinion | undefined>): void {
    const question: Question = { at: this.#steps, settled: false };
    this.#question = question;
    void answer.then((opinion) => {
      if (opinion) question.answer = { opinion, afterStep: this.#latestStep };
      else question.settled = true;
    });
  }

  /** Gives an answer once, at the first new step after it came. A step that is read again gets none. */
  take(step: number): Opinion | undefined {
    const question = this.#question;
    if (!question?.answer || question.settled || step <= question.answer.afterStep) return undefined;
    question.settled = true;
    return this.#steps - question.at <= WINDOW_STEPS ? question.answer.opinion : undefined;
  }

  /** Prepares for the agent's steps to be read again from the start. An open question stays open. */
  rewind(): void {
    [this.window, this.#steps, this.#prompts] = [[], 0, 0];
  }

  checkpoint(): Undo {
    const was = [this.window, this.#steps, this.#prompts] as const;
    return () => {
      [this.window, this.#steps, this.#prompts] = was;
    };
  }

  #add(entry: WindowEntry): void {
    this.window = lastSteps([...this.window, entry], WINDOW_STEPS);
  }
}
