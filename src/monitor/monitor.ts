import { InputError } from "../trace/input-error.ts";
import { type Step, type StepReport, toStep } from "../trace/step.ts";
import type { Health, Incident } from "./assessment.ts";
import { Detector, type DetectorState } from "./detector.ts";
import { DEFAULT_SETTINGS, policyOf, type Settings } from "./settings.ts";

export interface Assessment extends Health {
  step: number;
}

/** A Monitor's memory as plain JSON. Restore it with the settings that it was saved under. */
export interface MonitorState {
  version: 1;
  steps: number;
  detector: DetectorState;
}

/**
 * Watches one agent. It is deterministic, sees only the past, and costs the same at every step.
 *
 * @example
 * const monitor = new Monitor();
 * monitor.prompt("Fix the failing test");
 * const { action, incident } = monitor.observe({ name: "bash", input: { command: "npm test" }, output, ok });
 * if (incident) console.log(action, incident.advice.text);
 */
export class Monitor {
  #steps: number;
  readonly #detector: Detector;

  constructor(settings: Settings = DEFAULT_SETTINGS, state?: MonitorState) {
    if (state && state.version !== 1) {
      throw new InputError(`This Monitor state has version ${state.version}; this Driftwatch reads version 1`);
    }
    this.#steps = state?.steps ?? 0;
    this.#detector = new Detector(policyOf(settings), state?.detector);
  }

  get incidents(): readonly Incident[] {
    return this.#detector.incidents;
  }

  /** A person has spoken: a new episode starts. That softens the belief but does not wipe it. */
  prompt(text: string): void {
    this.#detector.prompt(text);
  }

  /** Assesses the agent's next completed tool call. */
  observe(report: StepReport): Assessment {
    return this.assess(toStep(this.#steps + 1, report));
  }

  /** As `observe`, for a step that already has its number in a session. */
  assess(step: Step): Assessment {
    this.#steps = Math.max(this.#steps, step.number);
    return Object.assign(this.#detector.observe(step), { step: step.number });
  }

  save(): MonitorState {
    return { version: 1, steps: this.#steps, detector: this.#detector.state };
  }
}
