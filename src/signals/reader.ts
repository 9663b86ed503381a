import { toolKind } from "../trace/calls.ts";
import type { Step } from "../trace/step.ts";
import { COMPARED, type Comparison, compare, LATEST } from "./compare.ts";
import { shapeOf } from "./fingerprint.ts";
import { type Footprint, footprintOf } from "./footprint.ts";
import { INPUTS, RATES, SIGNAL, SIGNALS } from "./signals.ts";
import { Sketch, type SketchState } from "./sketch.ts";
import { INPUT, readTexts, SAID, type Texts } from "./texts.ts";

/** More steps are kept than are compared, to say where an incident began. */
const KEPT = 32;

/** What is left of the moving averages after each of these. */
const AFTER = { request: 0.4, nudge: 0.9, recovery: 0.3, improvement: 0.6, freshStep: 0.85 };

/** A prompt that only tells the agent to go on, and so changes nothing about its situation. */
const NUDGE = /^\W*(?:\w+\W+){0,3}?(?:continue|go on|go ahead|keep|carry on|proceed|try|retry|again|still|resume)\b/i;
const SHORTEST_REQUEST = 12;

const FEW_WORDS = 4;
const SLOW = (RATES.length - 1) * SIGNALS.length;
const COMMAND_SCANNED = 300;
const SLEEP = /\bsleep \d/;
const WHOLE_MACHINE = /\b(?:find|grep|ls)\b[^;|&]* \/(?:proc|sys|var|root|home|usr|opt)?\/?(?: |;|$)| \/proc\//;
const INLINE_SCRIPT = /^(?:python3?|node|perl|ruby|Rscript) (?:-[ce] |(?:- ?)?<<)/;

export interface SignalState {
  recent: Footprint[];
  inputs: number[];
  sketch: SketchState;
}

/** Turns each step, with the steps before it, into signals. */
export class SignalReader {
  /** The latest step's signals and their moving averages. */
  readonly inputs = new Float64Array(INPUTS);
  /** Oldest first, ending with the latest step. */
  readonly recent: Footprint[];
  readonly #sketch: Sketch;

  constructor(state?: SignalState) {
    this.recent = state?.recent.map((footprint) => ({ ...footprint })) ?? [];
    this.inputs.set(state?.inputs ?? []);
    this.#sketch = new Sketch(state?.sketch);
  }

  get state(): SignalState {
    const recent = this.recent.map((footprint) => ({ ...footprint }));
    return { recent, inputs: [...this.inputs], sketch: this.#sketch.state };
  }

  /** Returns whether the prompt asks for something, as opposed to urging the agent on. */
  prompt(text: string): boolean {
    const request = text.trim().length >= SHORTEST_REQUEST && !NUDGE.test(text.slice(0, 80));
    this.#fade(request ? AFTER.request : AFTER.nudge);
    if (request) for (const footprint of this.recent) footprint.superseded = true;
    return request;
  }

  /** `expected` is the share of the present error rate that earlier errors account for. */
  read(step: Step, expected: number): Footprint {
    const texts = readTexts(step, this.#sketch);
    const now = footprintOf(step, texts, this.recent);
    const { inputs, recent } = this;
    inputs.fill(0, 0, SIGNALS.length);
    if (step.status === "refused") Object.assign(now, { call: 0, error: 0, lane: "other", wasted: false, flat: false });
    else this.#measure(step, now, texts, expected);

    // Keeping notes is not work, so it does not dilute what came before.
    if (now.wasted || toolKind(step.name) !== "plan") {
      for (let view = 1; view < RATES.length; view++) {
        for (let signal = 0, at = view * SIGNALS.length; signal < SIGNALS.length; signal++, at++) {
          const average = inputs[at]! + RATES[view]! * (inputs[signal]! - inputs[at]!);
          // Left to decay for ever, an average becomes a subnormal number, and arithmetic on those is very slow.
          inputs[at] = average < 1e-6 ? 0 : average;
        }
      }
    }
    if (recent.push(now) > KEPT) recent.shift();
    return now;
  }

  #fade(share: number): void {
    for (let at = SIGNALS.length; at < INPUTS; at++)
      if (!SIGNALS[at % SIGNALS.length]!.reassures) this.inputs[at]! *= share;
  }

  #measure(step: Step, now: Footprint, texts: Texts, expected: number): void {
    const x = this.inputs;
    const past = compare(now, this.recent);
    const { input, output, said } = texts;
    const kind = toolKind(step.name);
    const bad = now.error !== 0;

    if (past.fewerFailures || (step.error === undefined && past.moved)) {
      // A failing check that counts down, or a poll that exits with an error until its job is done.
      this.#fade(AFTER.improvement);
      now.wasted = false;
      return;
    }
    x[SIGNAL.failed] = +(bad && step.status === "failed");
    x[SIGNAL.errorText] = +(bad && (step.error !== undefined || step.output === ""));
    x[SIGNAL.burst] = bad ? expected : 0;
    x[SIGNAL.mostlyErrors] = bad ? Math.max(0, past.latestErrors + 1 - LATEST / 2) / (LATEST / 2) : 0;
    x[SIGNAL.noProgress] = now.flat ? (step.progress! < 0 ? 1 : Math.min(1, (1 + past.flatStreak) / 4)) : 0;
    x[SIGNAL.passed] = +now.passed;
    x[SIGNAL.pleased] = +((said.cues & SAID.pleased) !== 0);
    if (!bad && (past.wasFailing || (now.passed && past.checkWasFailing))) this.#fade(AFTER.recovery);

    const advanced = hasAdvanced(now, past, output.words);
    const textless = now.call === 0;
    if (advanced || (step.progress !== undefined && !now.flat && !bad) || (textless && !bad)) {
      now.wasted = now.flat;
      return;
    }

    // Waiting is cheap, so a poll that shows nothing new counts only as such polls pile up.
    const waiting = !bad && (kind === "wait" || (now.shell && SLEEP.test(step.label)));
    const weight = waiting ? past.repeats / COMPARED : 1;
    const repeats = now.passed && past.changedSince ? 0 : past.repeats;
    x[SIGNAL.sameResult] = repeats > 0 ? weight : 0;
    x[SIGNAL.manySame] = (weight * Math.min(repeats, 3)) / 3;
    now.repeated = repeats > 0;
    now.wasted ||= now.flat || now.repeated;
    if (kind === "plan" || waiting) return;

    x[SIGNAL.sameError] = Math.min(past.sameErrors, 4) / 4;
    x[SIGNAL.sameErrorKind] = +past.sameErrorKind;
    x[SIGNAL.sameFailure] = bad && !past.changedSince ? Math.min(repeats, 4) / 4 : 0;
    // A trace may leave outputs out, and an image has no text.
    const unseen = step.output === "" && !(now.shell && this.recent.some(({ output }) => output !== 0));
    now.empty &&= !unseen;
    const telling = bad || !(now.lane === "change" || now.passed || now.empty || unseen);
    x[SIGNAL.sameReply] = telling ? Math.min(past.sameReplies, 3) / 3 : 0;
    x[SIGNAL.empty] = now.empty ? Math.min(1, (1 + past.latestEmpty) / LATEST) : 0;
    x[SIGNAL.newFile] = +(now.path !== undefined && this.#sketch.isNew(shapeOf(now.path)) && !bad);
    if (now.lane === "change") {
      x[SIGNAL.reEdit] = Math.min(past.reEdits, 3) / 3;
      x[SIGNAL.variant] = +past.variant;
    } else if (telling) {
      x[SIGNAL.noEffect] = +(now.lane === "check" && past.sameShape && past.changedSince);
      x[SIGNAL.staleOutput] = now.lane !== "other" || bad ? 1 / (1 + output.newWords) : 0;
    }
    x[SIGNAL.staleInput] = now.passed ? 0 : (input.lines - input.newLines) / (input.lines + 1);
    const command = step.command?.slice(0, COMMAND_SCANNED) ?? "";
    x[SIGNAL.hunting] = WHOLE_MACHINE.test(command) ? (1 - input.newWords / (input.words + 1)) ** 2 : 0;
    const fruitless = output.newWords < FEW_WORDS || x[SIGNAL.hunting]! + x[SLOW + SIGNAL.hunting]! > 0.02;
    x[SIGNAL.guessing] = +(now.lane === "look" && fruitless && command.includes("2>/dev/null"));
    x[SIGNAL.probing] =
      (input.cues & INPUT.debugging) !== 0 ? 1 : now.shell && INLINE_SCRIPT.test(step.label) ? 0.5 : 0;
    x[SIGNAL.staleWords] = ((said.words - said.newWords) / (said.words + 2)) ** 4;
    x[SIGNAL.trying] = +((said.cues & SAID.trying) !== 0);
    x[SIGNAL.rethinking] = +((said.cues & SAID.rethinking) !== 0);
    x[SIGNAL.setback] = +((said.cues & SAID.setback) !== 0);

    now.wasted ||= now.empty || x[SIGNAL.noEffect]! + x[SIGNAL.reEdit]! + x[SIGNAL.variant]! + x[SIGNAL.hunting]! > 0;
    if (!now.wasted && this.recent.at(-1)?.wasted === false && this.recent.at(-2)?.wasted === false)
      this.#fade(AFTER.freshStep);
  }
}

/** An output with more words than this is a page of text, not an acknowledgement or a status. */
const PAGE_WORDS = 30;

/** Polling that advances and batch work look like earlier steps, but for a number or an argument. */
function hasAdvanced(now: Footprint, past: Comparison, words: number): boolean {
  if (now.error !== 0 || !past.sameShape) return false;
  if (past.sameCall) return !past.sameOutput && !past.changedSince;
  if (now.lane === "change") return past.reEdits === 0 && !past.variant;
  return !now.empty && !past.changedSince && !(now.shell && now.lane === "look" && words > PAGE_WORDS);
}
