import type { Step } from "../facts/facts.ts";
import type { Happening } from "../facts/happenings.ts";
import { type Footprint, wentWrong } from "../signals/footprint.ts";
import { SignalReader, type SignalState } from "../signals/reader.ts";
import { SIGNAL } from "../signals/signals.ts";
import { Idling, type IdlingState } from "../signals/talk/idling.ts";
import { Turns, type TurnsState } from "../signals/talk/turns.ts";
import { excite, type Hawkes, intensity } from "./hawkes.ts";
import type { Timing, WordWeights } from "./scorer.ts";

const ERROR = 1;
const USER = 2;

/** A call's mark is how far it acts on the world. */
const CALL_MARKS = { look: 0.25, other: 0.5, check: 0.5, change: 1 };
/** A turn's first steps show what the agent made of the prompt. */
const EARLY_STEPS = 3;

/** A step's events, in the order of `EVENT_TYPES`. A refusal is an act of the user's. */
export function marksOf(step: Step, prompted: boolean): number[] {
  const error = wentWrong(step);
  return [+(step.status === "ok" && !error), +error, +(prompted || step.status === "refused"), CALL_MARKS[step.lane]];
}

export interface SensorState {
  signals: Partial<SignalState>;
  turns: TurnsState;
  idling: IdlingState;
  echoes: number[];
  prompted: boolean;
  narrated: boolean;
}

/** Everything that comes before the score: the signals, and the Hawkes process that feeds one of them. */
export class SignalSensor {
  readonly signals: SignalReader;
  readonly turns: Turns;
  /** What the process expected of the latest step. */
  intensities: [number, number, number, number] = [0, 0, 0, 0];
  /** The latest prompt asks for something, as opposed to urging the agent on. */
  requested = false;
  readonly #idling: Idling;
  readonly #hawkes: Hawkes;
  readonly #echoes: number[];
  #prompted: boolean;
  /** The agent's words come as happenings. Otherwise a step's `said` stands for them. */
  #narrated: boolean;

  constructor(hawkes: Hawkes, { recogniser, tone }: WordWeights, state?: Partial<SensorState>) {
    this.#hawkes = hawkes;
    this.signals = new SignalReader(tone, state?.signals);
    this.turns = new Turns(recogniser, this.signals.inputs, state?.turns);
    this.#idling = new Idling(this.signals.inputs, state?.idling);
    this.#echoes = [...(state?.echoes ?? [0, 0, 0, 0])];
    this.#prompted = state?.prompted ?? false;
    this.#narrated = state?.narrated ?? false;
  }

  get state(): SensorState {
    const talk = structuredClone({ turns: this.turns.state, idling: this.#idling.state });
    const flags = { prompted: this.#prompted, narrated: this.#narrated };
    return { signals: this.signals.state, ...talk, echoes: [...this.#echoes], ...flags };
  }

  /** Where the latest step stands in its turn. */
  get timing(): Timing {
    return (this.turns.current?.steps ?? 0) <= EARLY_STEPS ? "early" : "late";
  }

  /** Returns whether there is anything to score. Words that only narrate the work are scored with their step. */
  notice(happening: Happening, after: number): boolean {
    const { inputs } = this.signals;
    const idling = this.#idling;
    idling.next();
    switch (happening.type) {
      case "prompt": {
        const { text, brief = false } = happening;
        this.#prompted = true;
        this.requested = this.turns.prompt(text, after, brief) && !idling.justCompacted;
        if (this.requested) this.signals.request();
        idling.prompt(text, this.requested, brief);
        return true;
      }
      case "words": {
        const { text, thinking = false } = happening;
        const repeating = inputs[SIGNAL.sameReplies]!;
        this.#narrated = true;
        idling.say(text, thinking);
        const answers = !thinking && this.turns.say(text);
        return answers || inputs[SIGNAL.chant]! > 0 || (!thinking && repeating + inputs[SIGNAL.sameReplies]! > 0);
      }
      case "interrupt":
        this.turns.state.lead.interrupted = true;
        return false;
      case "model-error":
        idling.modelError(happening.text, happening.retried ?? false);
        return true;
      case "compaction":
        idling.compaction();
        return inputs[SIGNAL.quickCompactions]! > 0;
      case "delegation":
        idling.delegation(happening.text);
        return inputs[SIGNAL.handedDown]! > 0;
      case "opinion":
        inputs[SIGNAL.opinion] = Math.max(0, Math.min(1, happening.stuck)) || 0;
        return true;
    }
  }

  sense(step: Step): Footprint {
    const hawkes = this.#hawkes;
    const echoes = this.#echoes;
    const errorRate = intensity(hawkes, echoes, ERROR);
    const fromErrors = hawkes.excitation[ERROR]![ERROR]! * echoes[ERROR]!;
    this.intensities = [
      intensity(hawkes, echoes, 0),
      errorRate,
      intensity(hawkes, echoes, USER),
      intensity(hawkes, echoes, 3),
    ];
    excite(hawkes, echoes, marksOf(step, this.#prompted));
    this.#prompted = false;
    const footprint = this.signals.read(step, fromErrors / errorRate);
    if (!this.#narrated && step.said !== "") this.turns.say(step.said);
    this.turns.step(step);
    this.#idling.next();
    this.#idling.step(footprint.changed);
    return footprint;
  }
}
