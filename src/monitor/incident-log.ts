import type { Lead } from "../health/scorer.ts";
import { fingerprint } from "../signals/fingerprint.ts";
import { type Footprint, rehash } from "../signals/footprint.ts";
import { PERSON } from "../signals/talk/person-cues.ts";
import { chanceOf, type Exchange, type TurnsState } from "../signals/talk/turns.ts";
import type { Incident } from "./assessment.ts";
import { type Diagnosis, diagnose, diagnoseNarrow, isNarrow, LATEST, LEAST_CASES } from "./diagnose.ts";
import { PATTERNS, type PatternName } from "./step-patterns.ts";
import { isTalk, TALK_PATTERNS, type TalkPatternName } from "./talk-patterns.ts";

const EVIDENCE_KEPT = 12;
/** The pattern of an incident is looked for this far back, or as far as the CUSUM's change point. */
const LOOK_BACK = 16;
/** After this many steps without a case of its pattern, other trouble is a new incident. */
const PATTERN_LAPSE = 6;
/** One call that goes on this long within an incident of a broad pattern is a loop of its own. */
const OWN_LOOP = 6;
/** A fix may come, or the trouble may come back, this many steps after it stopped showing. */
const RECOVERY_STEPS = 30;

/** People's marks know an incident by its fingerprint, so a pattern that was split off another keeps that one's name. */
const MARKED_AS: Partial<Record<PatternName, PatternName>> = { sameEdit: "sameResult", sameEffect: "sameResult" };

/** The pattern that the latest incident counts. */
type Tally = { stepsSinceCase: number } & (
  | { pattern: PatternName; example: Footprint; count: number }
  | { pattern: TalkPatternName; example?: undefined }
);

export interface IncidentLogState {
  incidents: Incident[];
  tally: Tally | null;
  /** Steps since the last incident closed, which are the only ones that a new incident may claim. */
  unclaimed: number;
}

/** The moment that was just judged. */
export interface JudgedMoment {
  /** Unset between steps. */
  step: Footprint | undefined;
  /** The number of the latest step, or 0. */
  after: number;
  recent: Footprint[];
  lead: Lead;
  /** Its score counted against the agent. */
  suspect: boolean;
  inputs: Float64Array;
  changePoint: number;
  turns: TurnsState;
}

/** Opens, extends and closes incidents as the policy decides. */
export class IncidentLog {
  readonly state: IncidentLogState;

  constructor(state?: IncidentLogState) {
    this.state = state ? structuredClone(state) : { incidents: [], tally: null, unclaimed: 0 };
  }

  get open(): Incident | undefined {
    const last = this.state.incidents.at(-1);
    return last?.open ? last : undefined;
  }

  /** The latest moment needs nothing, so any open incident is over. */
  close(step: Footprint | undefined): void {
    const { open, state } = this;
    if (open) open.open = false;
    if (!step) return;
    if (state.unclaimed++ < RECOVERY_STEPS) this.#watchRecovery(step);
  }

  /** Call it with each step before anything else. */
  meet(step: Footprint): void {
    const example = this.state.tally?.example;
    if (example?.inherited) rehash(example, step);
  }

  /** Only the person can say that rework is over. */
  hear(exchange: Exchange | undefined): void {
    const { open } = this;
    if (open?.kind === "rework" && exchange && exchange.cues & PERSON.bit("pleased")) {
      open.recovered = chanceOf(exchange) < 0.5;
    }
  }

  /** The latest moment needs watching. An open incident goes on, and none is raised. */
  extend(scene: JudgedMoment): void {
    const { open, state } = this;
    const { tally } = state;
    const { step } = scene;
    if (!open || !tally) {
      this.close(step);
      return;
    }
    if (step) {
      include(open, step);
      tally.stepsSinceCase++;
      this.#watchRecovery(step);
    }
    if (!tally.example) {
      if (!scene.suspect || scene.lead !== tally.pattern) return;
      tally.stepsSinceCase = 0;
      open.recovered = false;
      // Within a turn, only the agent's first steps change what is told.
      if (!step) this.#tell(open, tally.pattern, scene);
    } else if (step && PATTERNS[tally.pattern].matches(tally.example, step)) {
      tally.stepsSinceCase = 0;
      open.recovered = false;
      open.finding = PATTERNS[tally.pattern].finding(tally.example, ++tally.count);
      addEvidence(open, [step.number]);
    }
  }

  /** The latest moment calls for stepping in. */
  intervene(scene: JudgedMoment, alarm: boolean): Incident {
    const { open, state } = this;
    const { recent, lead, step } = scene;
    const { tally } = state;
    // An opinion says that something is wrong, not what. It names an incident only where the steps show no pattern.
    const isOpinion = lead === "opinion";
    if (
      isTalk(lead) &&
      !isOpinion &&
      (!open || (scene.suspect && alarm && (tally?.pattern !== lead || isAnotherProblem(open, scene))))
    )
      return this.#raiseTalk(lead, scene);
    if (!open || !tally) {
      if (recent.length === 0) return this.#raiseTalk("opinion", scene);
      if (this.#resumes(scene)) return this.open!;
      const sinceChange = recent.length - recent.findIndex(({ number }) => number >= scene.changePoint);
      // The runs of a check that edits do not change can lie far apart.
      const reach = lead === "sameOutcome" ? recent.length : Math.max(LOOK_BACK, sinceChange);
      const span = recent.slice(-Math.min(state.unclaimed + 1, reach));
      const diagnosis = diagnose(span, lead);
      if (isOpinion && diagnosis.cases.length < LEAST_CASES) return this.#raiseTalk(lead, scene);
      return this.#raise(diagnosis, span, scene);
    }
    if (step && alarm && !isTalk(lead)) {
      const span = recent.filter(({ number }) => number > open.raisedAt).slice(-LOOK_BACK);
      const next = span.length >= LEAST_CASES && otherTrouble(span, lead, tally, step);
      if (next) return this.#raise(next, span, scene);
    }
    this.extend(scene);
    return open;
  }

  /** Opens the last incident again if it was never got over, and its own call or error has just come back. */
  #resumes(scene: JudgedMoment): boolean {
    const { tally, incidents, unclaimed } = this.state;
    const last = incidents.at(-1);
    if (!last || last.recovered || !tally?.example || !isNarrow(tally.pattern) || unclaimed > RECOVERY_STEPS)
      return false;
    const since = scene.recent.slice(-unclaimed - 1).filter(({ number }) => number > last.to);
    if (!since.slice(-LATEST).some((step) => PATTERNS[tally.pattern].matches(tally.example, step))) return false;
    last.open = true;
    this.state.unclaimed = 0;
    for (const step of since) this.extend({ ...scene, step });
    return true;
  }

  #watchRecovery(step: Footprint): void {
    const { tally, incidents } = this.state;
    if (!tally || step.error !== 0 || step.refused || step.repeated || tally.pattern === "rework") return;
    if (!tally.example || PATTERNS[tally.pattern].mends(tally.example, step)) incidents.at(-1)!.recovered = true;
  }

  #start(
    kind: Incident["kind"],
    identity: string,
    wording: Pick<Incident, "finding" | "advice">,
    at: number,
  ): Incident {
    const { open, state } = this;
    if (open) open.open = false;
    const incident: Incident = {
      kind,
      from: at,
      to: at,
      raisedAt: at,
      open: true,
      recovered: false,
      escalated: false,
      evidence: [],
      finding: wording.finding,
      advice: wording.advice,
      fingerprint: fingerprint(identity),
      steps: 0,
      tokens: undefined,
    };
    state.incidents.push(incident);
    state.unclaimed = 0;
    return incident;
  }

  #raise({ pattern, kind, example, cases }: Diagnosis, span: Footprint[], { step, after }: JudgedMoment): Incident {
    const rule = PATTERNS[pattern];
    const wording = { finding: rule.finding(example, cases.length), advice: rule.advice(example, kind) };
    const incident = this.#start(
      kind,
      `${MARKED_AS[pattern] ?? pattern} ${rule.identity(example)}`,
      wording,
      step?.number ?? after,
    );
    addEvidence(
      incident,
      cases.map(({ number }) => number),
    );
    for (const earlier of span.slice(span.indexOf(cases[0]!))) include(incident, earlier);
    this.state.tally = { pattern, example: { ...example }, count: cases.length, stepsSinceCase: 0 };
    return incident;
  }

  #raiseTalk(pattern: TalkPatternName, scene: JudgedMoment): Incident {
    const telling = TALK_PATTERNS[pattern](scene.inputs, scene.turns.exchanges);
    const claimed = this.state.incidents.at(-1)?.to ?? 0;
    const incident = this.#start(
      telling.kind,
      `${pattern} ${telling.identity}`,
      telling,
      scene.step?.number ?? scene.after,
    );
    this.state.tally = { pattern, stepsSinceCase: 0 };
    this.#tell(incident, pattern, scene);
    if (!telling.complaints) return incident;
    // It reaches back to the first complaint, but not into the turns that an earlier incident holds.
    const since = Math.max(telling.complaints[0]!, claimed);
    for (const { after, steps, tokens } of scene.turns.exchanges) {
      if (after < since) continue;
      incident.from = Math.min(incident.from, after + 1);
      incident.steps += steps;
      if (tokens !== null) incident.tokens = (incident.tokens ?? 0) + tokens;
    }
    return incident;
  }

  #tell(incident: Incident, pattern: TalkPatternName, { inputs, turns, after }: JudgedMoment): void {
    const { finding, tried, complaints = [] } = TALK_PATTERNS[pattern](inputs, turns.exchanges);
    incident.finding = finding;
    if (tried) incident.tried = tried;
    addEvidence(
      incident,
      complaints.filter((step) => step < after).map((step) => step + 1),
    );
  }
}

/** Whether the person now keeps coming back about something else: no complaint of this one dates from the open incident. */
function isAnotherProblem({ kind, raisedAt }: Incident, { inputs, turns }: JudgedMoment): boolean {
  return kind === "rework" && TALK_PATTERNS.rework(inputs, turns.exchanges).complaints![0]! > raisedAt;
}

/** Trouble within an open incident that is of a new pattern, and so a new incident. */
function otherTrouble(span: Footprint[], lead: Lead, tally: Tally, step: Footprint): Diagnosis | undefined {
  if (tally.example && PATTERNS[tally.pattern].matches(tally.example, step)) {
    if (isNarrow(tally.pattern) || step.call === tally.example.call) return undefined;
    const loop = diagnoseNarrow(span, OWN_LOOP);
    return loop?.cases.includes(step) && step.number - loop.cases.at(-OWN_LOOP)!.number < OWN_LOOP ? loop : undefined;
  }
  if (tally.example && tally.stepsSinceCase + 1 < PATTERN_LAPSE) return undefined;
  const next = diagnose(span, lead);
  const isNew = isNarrow(next.pattern) || next.pattern !== tally.pattern;
  return isNew && next.cases.length >= LEAST_CASES && next.cases.includes(step) ? next : undefined;
}

function addEvidence(incident: Incident, numbers: number[]): void {
  if (incident.evidence.length >= EVIDENCE_KEPT) return;
  incident.evidence = [...new Set([...incident.evidence, ...numbers])].slice(0, EVIDENCE_KEPT).sort((a, b) => a - b);
}

function include(incident: Incident, step: Footprint): void {
  incident.from = Math.min(incident.from || step.number, step.number);
  incident.to = Math.max(incident.to, step.number);
  incident.steps++;
  if (step.tokens !== null) incident.tokens = (incident.tokens ?? 0) + step.tokens;
}
