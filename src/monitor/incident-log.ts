import type { Kind } from "../health/scorer.ts";
import { fingerprint } from "../signals/fingerprint.ts";
import type { Footprint } from "../signals/footprint.ts";
import type { Incident } from "./assessment.ts";
import { type Diagnosis, diagnose, LEAST_CASES, PATTERNS, type PatternName } from "./incident-patterns.ts";

const EVIDENCE_KEPT = 12;
/** The pattern of an incident is looked for this far back, or as far as the CUSUM's change point. */
const LOOK_BACK = 16;
/** After this many steps without a case of its pattern, trouble of another kind is a new incident. */
const PATTERN_LAPSE = 6;

/** The pattern that the open incident counts. */
interface Tally {
  pattern: PatternName;
  example: Footprint;
  count: number;
  stepsSinceCase: number;
}

export interface IncidentLogState {
  incidents: Incident[];
  tally: Tally | null;
  /** Steps since the last incident closed, which are the only ones that a new incident may claim. */
  unclaimed: number;
}

/** Opens, extends and closes incidents as the policy decides. */
export class IncidentLog {
  readonly state: IncidentLogState;

  constructor(state?: IncidentLogState) {
    this.state = state ? structuredClone(state) : { incidents: [], tally: null, unclaimed: 0 };
  }

  get open(): Incident | undefined {
    return this.state.tally ? this.state.incidents.at(-1) : undefined;
  }

  /** The latest step needs nothing, so any open incident is over. */
  close(): void {
    const { open, state } = this;
    if (open) open.open = false;
    state.tally = null;
    state.unclaimed++;
  }

  /** The latest step needs watching. An open incident goes on, and none is raised. */
  extend(step: Footprint): void {
    const { open, state } = this;
    if (!open || !state.tally) {
      state.unclaimed++;
      return;
    }
    include(open, step);
    const { tally } = state;
    const pattern = PATTERNS[tally.pattern];
    tally.stepsSinceCase++;
    if (!pattern.matches(tally.example, step)) return;
    tally.stepsSinceCase = 0;
    open.finding = pattern.finding(tally.example, ++tally.count);
    if (open.evidence.length < EVIDENCE_KEPT) open.evidence = [...open.evidence, step.number].sort((a, b) => a - b);
  }

  /** The latest of `recent` calls for stepping in. */
  intervene(recent: Footprint[], likeliest: Kind, changePoint: number, alarm: boolean): Incident {
    const { open, state } = this;
    const step = recent.at(-1)!;
    if (!open || !state.tally) {
      const sinceChange = recent.length - recent.findIndex(({ number }) => number >= changePoint);
      const span = recent.slice(-Math.min(state.unclaimed + 1, Math.max(LOOK_BACK, sinceChange)));
      return this.#raise(diagnose(span, likeliest), span, step);
    }
    if (
      alarm &&
      state.tally.stepsSinceCase >= PATTERN_LAPSE &&
      !PATTERNS[state.tally.pattern].matches(state.tally.example, step)
    ) {
      const span = recent.slice(-Math.min(LOOK_BACK, state.tally.stepsSinceCase + 1));
      const next = diagnose(span, likeliest);
      if (next.kind !== open.kind && next.cases.length >= LEAST_CASES) {
        open.open = false;
        return this.#raise(next, span, step);
      }
    }
    this.extend(step);
    return open;
  }

  #raise({ pattern, kind, example, cases }: Diagnosis, span: Footprint[], step: Footprint): Incident {
    const rule = PATTERNS[pattern];
    const incident: Incident = {
      kind,
      from: step.number,
      to: step.number,
      raisedAt: step.number,
      open: true,
      escalated: false,
      evidence: cases
        .slice(0, EVIDENCE_KEPT)
        .map(({ number }) => number)
        .sort((a, b) => a - b),
      finding: rule.finding(example, cases.length),
      advice: rule.advice(example, kind),
      fingerprint: fingerprint(`${pattern} ${rule.identity(example)}`),
      steps: 0,
      tokens: undefined,
    };
    for (const earlier of span.slice(span.indexOf(cases[0]!))) include(incident, earlier);
    this.state.incidents.push(incident);
    this.state.tally = { pattern, example: { ...example }, count: cases.length, stepsSinceCase: 0 };
    this.state.unclaimed = 0;
    return incident;
  }
}

function include(incident: Incident, step: Footprint): void {
  incident.from = Math.min(incident.from, step.number);
  incident.to = Math.max(incident.to, step.number);
  incident.steps++;
  if (step.tokens !== null) incident.tokens = (incident.tokens ?? 0) + step.tokens;
}
