export { HardInvariantViolation, InvariantMonitor, type Violation } from "./invariant-monitor.ts";
export { parseRules } from "./parse-rules.ts";
export { credibleInterval, probabilityWorse, type RateSummary, rateSummary } from "./rate.ts";
export { type GateReport, releaseGate } from "./release-gate.ts";
export type { Rules } from "./rules.ts";
export { type Scorer, scoreRun } from "./scorer.ts";
export { type GateDecision, Sprt, type SprtSettings } from "./sprt.ts";
