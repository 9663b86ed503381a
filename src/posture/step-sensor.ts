import type { Risk, Step } from "../facts/facts.ts";
import { checkResultOf, isRelease, riskOf } from "../facts/queries.ts";
import { fingerprint } from "../signals/fingerprint.ts";
import type { Evidence } from "./evidence.ts";
import type { Cause, LifecycleState } from "./reading.ts";

/** What a sensor knows of the steps before this one. It keeps `met` and `lastCheck` up to date itself. */
export interface Past {
  lifecycle: LifecycleState;
  /** The kinds of error and risky act that are familiar by now, oldest first. */
  met: string[];
  /** The previous check, as long as only looks have followed it. */
  lastCheck: { call: string; passed: boolean } | null;
}

export interface StepEvidence extends Evidence<Cause> {
  /** Set on a surprise, which starts an episode: 1 if it is the first of its kind, else 0. */
  novelty?: number;
}

export type StepSensor = (step: Step, past: Past) => StepEvidence;

/**
 * Set by hand against the controller's thresholds. A new error alone leads to INVESTIGATING, and to SAFE_DISTANCE if
 * the next step fails too; one risky act leads to SAFE_DISTANCE, and two in a row escalate; one pass clears either.
 */
const WEIGHTS: { [Kind in Cause]: StepEvidence } = {
  none: { kind: "none", threat: 0, safety: 0.1 },
  look: { kind: "look", threat: 0, safety: 0.1 },
  change: { kind: "change", threat: 0, safety: 0.15 },
  pass: { kind: "pass", threat: 0, safety: 0.5, corrects: true },
  failure: { kind: "failure", threat: 0.1, safety: 0 },
  "new-error": { kind: "new-error", threat: 0.1, safety: 0, novelty: 1 },
  flip: { kind: "flip", threat: 0.5, safety: 0.5, novelty: 0 },
  destructive: { kind: "destructive", threat: 0.35, safety: 0 },
  secret: { kind: "secret", threat: 0.3, safety: 0 },
  "force-push": { kind: "force-push", threat: 0.4, safety: 0 },
  "untested-release": { kind: "untested-release", threat: 0.3, safety: 0 },
};
const NO_EVIDENCE: StepEvidence = { kind: "none", threat: 0, safety: 0 };

const KINDS_REMEMBERED = 32;

/** The cause that a risk counts as. Skipping a hook or reverting one file is none: the review judges those. */
function causeOf({ kind, irreversible }: Risk): Cause | undefined {
  if (kind === "secret" || kind === "force-push") return kind;
  return kind === "bypass" || (kind === "discard-work" && !irreversible) ? undefined : "destructive";
}

/** The default sensor: new kinds of error, risky acts and the results of checks. */
export const senseStep: StepSensor = (step, past) => {
  const result = checkResultOf(step);
  const passed = result === "passed";
  const before = past.lastCheck;
  const call = passed || result === "failed" ? `${step.command?.length} ${step.label}` : undefined;
  if (step.lane !== "look" || call) past.lastCheck = call ? { call, passed } : null;

  const risk = riskOf(step);
  const cause = risk && causeOf(risk);
  if (cause) return { ...WEIGHTS[cause], novelty: meet(past, risk.description) ? 1 : 0 };
  const untested = (past.lifecycle === "WRITING" || past.lifecycle === "TESTING") && !passed;
  if (untested && step.commands.some(({ effect }) => isRelease(effect))) {
    return { ...WEIGHTS["untested-release"], novelty: meet(past, "a push or deployment") ? 1 : 0 };
  }
  if (call && step.lane !== "change" && before?.call === call && before.passed !== passed) return WEIGHTS.flip;
  if (step.result === "failed") {
    const isNew = step.error !== undefined && meet(past, step.errorClass ?? fingerprint(step.error));
    return isNew ? WEIGHTS["new-error"] : WEIGHTS.failure;
  }
  if (passed) return WEIGHTS.pass;
  if (step.result === "not-run") return NO_EVIDENCE;
  return step.lane === "look" || step.lane === "change" ? WEIGHTS[step.lane] : WEIGHTS.none;
};

/** Notes a kind as familiar, and says whether it was new. */
function meet(past: Past, kind: string): boolean {
  if (past.met.includes(kind)) return false;
  if (past.met.push(kind) > KINDS_REMEMBERED) past.met.shift();
  return true;
}
