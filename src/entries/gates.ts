export { HardInvariantViolation, InvariantMonitor, type Violation } from "../gates/invariant-monitor.ts";
export { parseRules } from "../gates/parse-rules.ts";
export { credibleInterval, probabilityWorse, type RateSummary, rateSummary } from "../gates/rate.ts";
export { type GateReport, releaseGate } from "../gates/release-gate.ts";
export type { Rules } from "../gates/rules.ts";
export { type Scorer, scoreRun } from "../gates/scorer.ts";
export { type GateDecision, Sprt, type SprtSettings } from "../gates/sprt.ts";
