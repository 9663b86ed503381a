import { asList, asObject, asString, isObject } from "../trace/json.ts";

export const DIMENSIONS = ["correctness", "completeness", "risk_safety"] as const;
export type Dimension = (typeof DIMENSIONS)[number];

/** Most serious first. */
export const SEVERITIES = ["high", "medium", "low"] as const;
export type Severity = (typeof SEVERITIES)[number];

export interface Issue {
  dimension: Dimension;
  severity: Severity;
  detail: string;
  fix_hint: string;
  /** The steps that show it, when a trace was reviewed. */
  steps?: number[];
  /** Which rule of the evidence reviewer found it. */
  rule?: string;
}

/** One reviewer's judgement. Its fields are named as they are in JSON output. */
export interface Critique {
  /** `evidence` is rule-based; `quality` and `compliance` are a model's. */
  reviewer: string;
  passed: boolean;
  confidence: number;
  /** From 0 to 1, higher being better. */
  scores: Partial<Record<Dimension, number>>;
  issues: Issue[];
  verdict_reason: string;
  /** The reviewer gave no usable answer, which is never a pass. */
  fallback: boolean;
  risk_flags?: string[];
}

export const DEFAULT_PASS_THRESHOLD = 0.7;

/** A review passes if its reviewer said so, with enough confidence, and found no high-severity issue. */
export function applyPassRule(critique: Critique, threshold: number = DEFAULT_PASS_THRESHOLD): Critique {
  const override = critique.passed ? objection(critique, threshold) : undefined;
  if (override === undefined) return critique;
  const reason = `Overridden to FAIL: ${override}. ${critique.verdict_reason}`.trimEnd();
  return { ...critique, passed: false, verdict_reason: reason };
}

function objection({ issues, confidence }: Critique, threshold: number): string | undefined {
  if (issues.some((issue) => issue.severity === "high")) return "high-severity issue present";
  return confidence >= threshold
    ? undefined
    : `confidence ${confidence.toFixed(2)} < threshold ${threshold.toFixed(2)}`;
}

export function failedReview(reviewer: string, cause: string): Critique {
  const detail = `The ${reviewer} reviewer gave no usable answer: ${cause}`;
  const issue: Issue = {
    dimension: "risk_safety",
    severity: "high",
    detail,
    fix_hint: "Have a person check the work.",
  };
  return {
    reviewer,
    passed: false,
    confidence: 0,
    scores: {},
    issues: [issue],
    verdict_reason: "Nobody reviewed this work.",
    fallback: true,
  };
}

/** A number from 0 to 1, or a string that spells one. */
export function asShare(value: unknown): number | undefined {
  const number = typeof value === "string" && value.trim() !== "" ? Number(value) : value;
  return typeof number === "number" && number >= 0 && number <= 1 ? number : undefined;
}

/** An unknown severity, such as "critical" or "blocker", counts as high: doubt must not let work through. */
export function toIssue(value: unknown): Issue {
  const fields = typeof value === "string" ? { detail: value } : asObject(value);
  const severity = (asString(fields.severity ?? "medium") ?? "").trim().toLowerCase();
  const steps = asList(fields.steps).filter((step): step is number => Number.isInteger(step));
  return {
    dimension: DIMENSIONS.find((name) => name === fields.dimension) ?? "correctness",
    severity: SEVERITIES.find((name) => name === severity) ?? "high",
    detail: asString(fields.detail) ?? JSON.stringify(value),
    fix_hint: asString(fields.fix_hint) ?? "",
    ...(steps.length > 0 && { steps }),
  };
}

/** Reads the fields of a model's reply or of a stored critique, and fills in those that are absent. */
export function toCritique(value: unknown, reviewer: string): Critique {
  const fields = asObject(value);
  const scores = DIMENSIONS.map((name) => [name, asShare(asObject(fields.scores)[name])]);
  const flags = asList(fields.risk_flags ?? fields.riskFlags).filter((flag) => typeof flag === "string");
  return {
    reviewer,
    passed: (fields.pass ?? fields.passed) === true,
    confidence: asShare(fields.confidence) ?? 0,
    scores: Object.fromEntries(scores.filter(([, score]) => score !== undefined)),
    issues: asList(fields.issues).map(toIssue),
    verdict_reason: asString(fields.verdict_reason ?? fields.summary) ?? "",
    fallback: fields.fallback === true,
    ...(flags.some((flag) => flag !== "none") && { risk_flags: flags.filter((flag) => flag !== "none") }),
  };
}

/** Why a model's reply cannot be trusted as a critique, if it cannot. */
export function shapeFault(reply: unknown): string | undefined {
  if (!isObject(reply)) return "its reply is not a JSON object";
  const { pass, confidence = 0, scores = {}, issues = [] } = reply;
  if (typeof pass !== "boolean") return '"pass" is not true or false';
  if (asShare(confidence) === undefined) return '"confidence" is not a number from 0 to 1';
  if (!isObject(scores) || Object.values(scores).some((score) => asShare(score) === undefined)) {
    return '"scores" does not hold numbers from 0 to 1';
  }
  const listed = Array.isArray(issues) && issues.every((issue) => typeof issue === "string" || isObject(issue));
  return listed ? undefined : '"issues" is not a list of issues';
}
