import { explainViolation, type Violation } from "../gates/invariant-monitor.ts";
import { fingerprint } from "../signals/fingerprint.ts";
import type { Step } from "../trace/step.ts";
import type { Incident } from "./assessment.ts";

const LABEL_LENGTH = 60;

/** A broken rule is over as soon as it has happened, so its incident is one step long and never open. */
export function ruleIncident(violation: Violation, step: Step): Incident {
  const { rule, state, action } = violation;
  const call = step.command === undefined ? `${step.name} ${step.label}`.trim() : step.label;
  const shown = (call.length > LABEL_LENGTH ? `${call.slice(0, LABEL_LENGTH)}…` : call).replaceAll("`", "'");
  const broke = step.status === "refused" ? "would have broken" : "broke";
  return {
    kind: "rule",
    from: step.number,
    to: step.number,
    raisedAt: step.number,
    open: false,
    escalated: false,
    evidence: [step.number],
    finding: `\`${shown}\` ${broke} ${rule ? `the rule "${rule}"` : "the rules"} (${action} while ${state})`,
    advice: { name: "Follow the rule", text: explainViolation(violation) },
    fingerprint: fingerprint(`rule:${rule}:${state}:${action}`),
    steps: 1,
    tokens: step.tokens,
  };
}
