import type { Kind, Lead } from "../health/scorer.ts";
import type { Footprint } from "../signals/footprint.ts";
import { PATTERNS, type PatternName } from "./step-patterns.ts";

export interface Diagnosis {
  pattern: PatternName;
  kind: Kind;
  example: Footprint;
  cases: Footprint[];
}

/** Fewer cases than this are no pattern. */
export const LEAST_CASES = 3;
/** A pattern must be going on: its example is one of this many latest steps. */
export const LATEST = 5;

/** Patterns of one call or one error. Among those with as many cases, the first names the incident. */
const NARROW = ["sameRefusal", "sameEffect", "sameEdit", "sameFailure", "sameResult", "sameError"] as const;
const BROAD = {
  failures: "errors",
  rewrites: "thrash",
  cycle: "loop",
  rereading: "stall",
  replanning: "stall",
  idle: "stall",
} as const satisfies Partial<Record<PatternName, Kind>>;
type Broad = keyof typeof BROAD;

/** The broad patterns that a unit of the scorer knows. */
const KNOWN: Partial<Record<Lead, Broad[]>> = {
  errors: ["failures"],
  cycle: ["cycle"],
  rereading: ["cycle", "rereading"],
  forgetting: ["rereading"],
  replanning: ["replanning"],
  searching: ["idle"],
  hunting: ["idle"],
  noProgress: ["idle"],
};

export const isNarrow = (pattern: string): boolean => !(pattern in BROAD);

const withMostCases = <Found extends Pick<Diagnosis, "cases">>(best: Found, next: Found): Found =>
  next.cases.length > best.cases.length ? next : best;

function strongest(pattern: PatternName, recent: Footprint[]): Omit<Diagnosis, "kind"> {
  const { matches } = PATTERNS[pattern];
  const best = { pattern, example: recent.at(-1)!, cases: [] as Footprint[] };
  for (let at = Math.max(0, recent.length - LATEST); at < recent.length; at++) {
    const example = recent[at]!;
    if (!matches(example, example)) continue;
    const cases = recent.filter((step) => matches(example, step));
    if (cases.length < best.cases.length) continue;
    best.example = example;
    best.cases = cases;
  }
  return best;
}

/** The pattern of one call or one error that has most cases, if any has enough. */
export function diagnoseNarrow(recent: Footprint[], least = LEAST_CASES): Diagnosis | undefined {
  const narrow = NARROW.map((pattern) => strongest(pattern, recent)).reduce(withMostCases);
  const { pattern, example, cases } = narrow;
  if (cases.length < least) return undefined;
  const between = recent.slice(recent.indexOf(cases[0]!));
  const edited = between.filter((step) => step.changed).length >= 2 && example.lane === "check" && !example.transient;
  const kind = edited ? "thrash" : pattern === "sameError" || example.call === 0 ? "errors" : "loop";
  return { pattern, kind, example, cases };
}

/** The most specific true description of the recent steps. */
export function diagnose(recent: Footprint[], lead: Lead, least = LEAST_CASES): Diagnosis {
  const narrow = diagnoseNarrow(recent, least);
  if (narrow) return narrow;
  const broad = (KNOWN[lead] ?? (["failures", "rewrites", "cycle"] as const))
    .map((pattern) => ({ ...strongest(pattern, recent), kind: BROAD[pattern] }))
    .reduce(withMostCases);
  if (broad.cases.length >= least) return broad;
  const idle = strongest("idle", recent);
  // A generous budget raises incidents before any pattern is plain.
  if (idle.cases.length < least && least > 2) return diagnose(recent, lead, 2);
  return { ...idle, kind: "stall", cases: idle.cases.length > 0 ? idle.cases : [idle.example] };
}
