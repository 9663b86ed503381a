import type { Step } from "../facts/facts.ts";
import type { Happening } from "../facts/happenings.ts";
import { type StepReport, toStep } from "../facts/step.ts";
import type { PostureReading } from "../posture/reading.ts";
import { PostureTracker } from "../posture/tracker.ts";
import { InvariantMonitor, type Violation } from "../rules/invariant-monitor.ts";
import { InputError } from "../trace/input-error.ts";
import type { Health, Incident } from "./assessment.ts";
import { Detector, type DetectorState } from "./detector.ts";
import { ruleIncident } from "./rule-incident.ts";
import { DEFAULT_SETTINGS, policyOf, type Settings } from "./settings.ts";
import { type FirstDetectorState, upgradeDetector, upgradeIncident, withPresentSignals } from "./upgrade-state.ts";

export interface Assessment extends Health {
  /** The step that was assessed or, between steps, the latest one. */
  step: number;
  posture: PostureReading;
  /** The state of the rules after this step, as an index into their `states`; 0 without rules. */
  ruleState: number;
}

/** A Monitor's memory as plain JSON. Restore it with the settings that it was saved under. */
export interface MonitorState {
  version: 3;
  steps: number;
  detector: DetectorState;
  posture: PostureTracker["state"];
  ruleState: number | undefined;
  ruleAwaits?: InvariantMonitor["awaited"] | undefined;
  brokenRules: Incident[];
}

type EarlierState = Omit<MonitorState, "version" | "detector"> &
  ({ version: 1; detector: FirstDetectorState } | { version: 2; detector: DetectorState });

function upgraded(state: MonitorState | EarlierState | undefined): MonitorState | undefined {
  if (!state || state.version === 3) return state;
  if (state.version === 2) return { ...state, version: 3, detector: withPresentSignals(state.detector) };
  if (state.version !== 1) {
    const { version } = state as { version: unknown };
    throw new InputError(`This Monitor state has version ${version}; this Driftwatch reads versions 1 to 3`);
  }
  const detector = upgradeDetector(state.detector, state.steps);
  return { ...state, version: 3, detector, brokenRules: state.brokenRules.map(upgradeIncident) };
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
  readonly #settings: Settings;
  readonly #detector: Detector;
  readonly #posture: PostureTracker;
  readonly #brokenRules: Incident[];
  #invariants: InvariantMonitor | undefined;
  #steps: number;

  constructor(settings: Settings = DEFAULT_SETTINGS, saved?: MonitorState | EarlierState) {
    const state = upgraded(saved);
    this.#settings = settings;
    this.#steps = state?.steps ?? 0;
    this.#detector = new Detector(policyOf(settings), state?.detector);
    this.#posture = new PostureTracker(state?.posture);
    this.#invariants = settings.rules && new InvariantMonitor(settings.rules, state?.ruleState, state?.ruleAwaits);
    this.#brokenRules = [...(state?.brokenRules ?? [])];
  }

  /** In the order in which they were raised. */
  get incidents(): readonly Incident[] {
    const { incidents } = this.#detector;
    if (this.#brokenRules.length === 0) return incidents;
    return [...incidents, ...this.#brokenRules].sort((a, b) => a.raisedAt - b.raisedAt);
  }

  /** How many of the person's prompts pushed back on the agent's work. */
  get pushback(): number {
    return this.#detector.pushback;
  }

  /** A Monitor for an agent that this one's has started. They share the rules: its edit voids the other's test run. */
  subAgent(): Monitor {
    const monitor = new Monitor(this.#settings);
    monitor.shareRules(this);
    return monitor;
  }

  /** Makes this a sub-agent of `main` again, after either was restored from its state. */
  shareRules(main: Monitor): void {
    this.#invariants = main.#invariants;
  }

  /** A person has spoken. Short for `notice({ type: "prompt", text })`. */
  prompt(text: string): Assessment | undefined {
    return this.notice({ type: "prompt", text });
  }

  /**
   * Takes in something that is not a step: a prompt, the agent's words, an interrupt, a model error. It returns how the
   * agent now stands, or nothing if this was no evidence either way.
   */
  notice(happening: Happening): Assessment | undefined {
    if (happening.type === "prompt") this.#posture.prompt();
    const health = this.#detector.notice(happening);
    return (
      health && {
        ...health,
        step: this.#steps,
        posture: this.#posture.standing(),
        ruleState: this.#invariants?.state ?? 0,
      }
    );
  }

  /** The rule that a call would break, if any. Ask before the tool runs; it changes nothing. */
  check(call: { name: string; input?: unknown }): Violation | undefined {
    return this.#invariants?.check(call);
  }

  /** Assesses the agent's next completed tool call. */
  observe(report: StepReport): Assessment {
    return this.assess(toStep(this.#steps + 1, report));
  }

  /** As `observe`, for a step that already has its number in a session. */
  assess(step: Step): Assessment {
    this.#steps = Math.max(this.#steps, step.number);
    const violation = this.#invariants?.observe(step);
    if (violation) this.#brokenRules.push(ruleIncident(violation, step));
    const assessment = this.#detector.observe(step) as Assessment;
    assessment.step = step.number;
    assessment.posture = this.#posture.observe(step);
    assessment.ruleState = this.#invariants?.state ?? 0;
    return assessment;
  }

  save(): MonitorState {
    return {
      version: 3,
      steps: this.#steps,
      detector: this.#detector.state,
      posture: structuredClone(this.#posture.state),
      ruleState: this.#invariants?.state,
      ruleAwaits: this.#invariants?.awaited,
      brokenRules: [...this.#brokenRules],
    };
  }
}
