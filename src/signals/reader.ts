import type { Step } from "../facts/facts.ts";
import { compare } from "./compare.ts";
import { type Footprint, footprintOf, rehash } from "./footprint.ts";
import { measure, type StepContext } from "./measure.ts";
import { narrationTable, readNarration, type ToneWeights } from "./narration.ts";
import { FADING_SIGNALS, INPUTS, SIGNAL, SIGNALS, SPANS } from "./signals.ts";
import { NEVER, Sketch, type SketchState } from "./sketch.ts";
import { hashOf } from "./talk/words.ts";
import { newTallies, type Tallies, tally } from "./tallies.ts";
import { readTexts, shareSeen } from "./texts.ts";

const KEPT = 48;
/** A file or an error counts as new again after this many steps. */
const LATELY = 32;
/** A look with more than this share of its lines seen before is a second look. */
const STALE_LINES = 0.6;
/** What is left of the averages that speak against the agent, once a check passes or a failing call works. */
const AFTER_SUCCESS = 0.75;
const FIRST_REASSURING = SIGNALS.findIndex(({ reassures }) => reassures);
/** An edit's texts are known by their length and this much of their two ends. */
const EDIT_END = 60;

/** Keeps apart the things that share the long memory. */
const SALT = { file: 0x51ed27, read: 0x2f3a91, changed: 0x4d2c67, error: 0x7c15d3, edit: 0x1b8735 };

export interface SignalState {
  recent: Footprint[];
  inputs: number[];
  tallies: Tallies;
  words: SketchState;
  memory: SketchState;
}

const textHash = (text: string): number =>
  hashOf(text.slice(0, EDIT_END)) ^ Math.imul(hashOf(text.slice(-EDIT_END)) + text.length, 31);

/** Turns each step, with the steps before it, into signals. */
export class SignalReader {
  /** The latest signals and their moving averages. */
  readonly inputs = new Float64Array(INPUTS);
  /** Oldest first, ending with the latest step. */
  readonly recent: Footprint[];
  readonly #tallies: Tallies;
  readonly #words: Sketch;
  /** Results, lines, files and errors, as far back as the last change. */
  readonly #memory: Sketch;
  readonly #narration: Int16Array;

  constructor(tone: ToneWeights, state?: Partial<SignalState>) {
    this.#narration = narrationTable(tone);
    this.recent = state?.recent ? structuredClone(state.recent) : [];
    this.inputs.set(state?.inputs ?? []);
    this.#tallies = state?.tallies ? structuredClone(state.tallies) : newTallies();
    this.#words = new Sketch(state?.words);
    this.#memory = new Sketch(state?.memory);
  }

  get state(): SignalState {
    const { recent, tallies } = structuredClone({ recent: this.recent, tallies: this.#tallies });
    return { recent, tallies, inputs: [...this.inputs], words: this.#words.state, memory: this.#memory.state };
  }

  /** A person has asked for something, so what the agent looks up again is not a repeat. Failures still count. */
  request(): void {
    const { held, sinceEdit } = this.#tallies;
    Object.assign(this.#tallies, newTallies(), { held, sinceEdit });
  }

  /** `expected` is the share of the present error rate that earlier errors account for. */
  read(step: Step, expected: number): Footprint {
    const { inputs, recent } = this;
    const tallies = this.#tallies;
    const memory = this.#memory;
    memory.tick();
    const texts = readTexts(step, this.#words);
    const now = footprintOf(step, texts);
    if (recent[0]?.inherited !== undefined) for (const old of recent) if (old.inherited) rehash(old, now);
    const past = compare(now, recent, { request: tallies.sinceRequest, news: tallies.noNews });
    // The step that made the last change is itself remembered, so that making it again is a repeat.
    const span = Math.min(tallies.sinceEdit + 1, tallies.sinceRequest, NEVER - 1);
    const edits = now.lane === "change" && now.error === 0 && step.result !== "not-run";
    const resultAge = memory.age(Math.imul(now.call, 31) + (edits ? 0 : now.output));
    const gained = step.progress !== undefined && !now.flat;
    now.changed = edits && !past.sameCall;
    now.repeated = now.call !== 0 && !gained && resultAge <= span && (past.sameCall || resultAge > KEPT);
    // A reworded search that gets the very same hits has found nothing.
    const searches = now.lane === "look" && !now.shell && now.path === undefined && texts.input.words > 0;
    now.empty ||= searches && now.error === 0 && past.sameReplies > 0 && step.output !== "";
    const seenLines = now.lane === "look" && now.error === 0 ? shareSeen(step.output, memory, span) : 0;
    now.stale = seenLines > STALE_LINES && !now.waiting;

    const file = now.path === undefined ? 0 : hashOf(now.path);
    const reads = file !== 0 && now.lane === "look";
    const revisit = reads && memory.age(file ^ SALT.read) <= span && recent.at(-1)?.path !== now.path;
    const context: StepContext = {
      step,
      now,
      past,
      texts,
      said: readNarration(step.said, this.#narration, this.#words),
      expected,
      newFile: file !== 0 && memory.age(file ^ SALT.file) > LATELY,
      firstEdit: now.changed && memory.age(file ^ SALT.changed) === NEVER,
      knownError: now.error !== 0 && memory.age(now.error ^ SALT.error) < NEVER,
      undoing: this.#undoes(step) || (edits && past.sameCall),
      requested: tallies.sinceRequest === 0,
    };
    measure(context, inputs);
    tally(context, revisit, tallies, inputs);
    now.wasted ||=
      now.repeated || now.empty || now.stale || now.refused || revisit || past.noEffect || past.reEdits > 0;
    now.wasted ||= past.variant || inputs[SIGNAL.hunting]! > 0;
    this.#average(past.recovered || now.passed ? AFTER_SUCCESS : 1);
    if (recent.push(now) > KEPT) recent.shift();
    return now;
  }

  /** Whether a step restores a file, or makes or reverses an edit that was made before. */
  #undoes({ files }: Step): boolean {
    let undoes = false;
    for (const { action, path, before, after } of files) {
      undoes ||= action === "restore";
      if (!before || !after) continue;
      // The sum is the same for an edit and for its reverse.
      const age = this.#memory.age((textHash(before) + textHash(after) + hashOf(path)) ^ SALT.edit);
      undoes ||= age > 0 && age < NEVER;
    }
    return undoes;
  }

  #average(kept: number): void {
    const { inputs } = this;
    for (let span = 0, at = SIGNALS.length; span < SPANS.length; span++) {
      const rate = 1 / SPANS[span]!;
      for (let signal = 0; signal < FADING_SIGNALS; signal++, at++) {
        const before = signal < FIRST_REASSURING ? kept * inputs[at]! : inputs[at]!;
        const average = before + rate * (inputs[signal]! - before);
        // Left to decay for ever, an average becomes a subnormal number, and arithmetic on those is very slow.
        inputs[at] = average < 1e-6 ? 0 : average;
      }
    }
  }
}
