/** Two simpler ways than the posture controller to decide when to stop looking. Constants are MorphSAT 0.4.0's. */
import { accumulate, type Decider, type Evidence, type Scores } from "./evidence.ts";
import type { Recollection } from "./memory.ts";
import type { Judgement } from "./reading.ts";

const THRESHOLDS = { low: 0.6, medium: 0.8, high: 1 } as const;
type Complexity = keyof typeof THRESHOLDS;

const URGENCY_PER_TURN = 0.08;
/** With less than this, there is too little evidence for any verdict. */
const LEAST_EVIDENCE = 0.2;

/** Says when to stop, but gives no verdict. Pressure builds with the strength of the evidence and with every turn. */
export class PressureGate {
  pressure = 0;
  turns = 0;
  readonly threshold: number;

  constructor(complexity: Complexity = "medium") {
    this.threshold = THRESHOLDS[complexity];
  }

  get open(): boolean {
    return this.pressure >= this.threshold;
  }

  /** Adds a turn's strength of evidence, and says whether it is time for a verdict. */
  add(strength: number): boolean {
    if (!this.open) this.pressure += strength + URGENCY_PER_TURN * this.turns++;
    return this.open;
  }
}

const PATIENT_TURNS = 4;
const EXHAUSTION_PER_TURN = 0.15;
const CONTRADICTION = 0.4;
const ESCALATE = { lead: 0.5, forcedLead: 0.3, threat: 0.8 };

/** Commits once the gap between threat and safety, with the urgency of the turns spent, passes a threshold. */
export class CommitGate implements Decider {
  readonly scores: Scores = { threat: 0, safety: 0, turns: 0, seen: [] };
  readonly threshold: number;
  #verdict: Judgement | undefined;

  /** A familiar alert lowers the threshold. */
  constructor(complexity: Complexity = "medium", known?: Recollection) {
    const { exposures = 0, confidence = 0 } = known ?? {};
    const familiarity = exposures >= 3 ? Math.max(0.65, 1 - 0.25 * confidence) : Math.max(0.8, 1 - 0.12 * confidence);
    this.threshold = THRESHOLDS[complexity] * familiarity;
  }

  get pressure(): number {
    const { threat, safety, turns } = this.scores;
    const exhaustion = EXHAUSTION_PER_TURN * Math.max(0, turns - PATIENT_TURNS);
    return Math.abs(threat - safety) + URGENCY_PER_TURN * Math.max(0, turns - 1) + exhaustion;
  }

  add(evidence: Evidence): Judgement | undefined {
    if (this.#verdict) return this.#verdict;
    accumulate(this.scores, evidence);
    const { threat, safety } = this.scores;
    if (threat + safety < LEAST_EVIDENCE || this.pressure < this.threshold) return undefined;
    return this.#commit(threat - safety > ESCALATE.lead || threat > ESCALATE.threat, "benign");
  }

  force(): Judgement {
    return this.#verdict ?? this.#commit(this.scores.threat - this.scores.safety > ESCALATE.forcedLead, "suspicious");
  }

  #commit(grave: boolean, onTie: Judgement): Judgement {
    const { threat, safety } = this.scores;
    if (Math.min(threat, safety) >= CONTRADICTION) this.#verdict = "abstain";
    else if (threat > safety) this.#verdict = grave ? "escalate" : "suspicious";
    else this.#verdict = threat < safety ? "benign" : onTie;
    return this.#verdict;
  }
}
