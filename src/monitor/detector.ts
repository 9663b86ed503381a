import type { Step } from "../facts/facts.ts";
import type { Happening } from "../facts/happenings.ts";
import { isAlarm, nextCusum } from "../health/cusum.ts";
import { filterStep } from "../health/hmm.ts";
import { type Model, observationOf } from "../health/model.ts";
import { addWork, NO_WORK, riskOf, WORK_KEPT } from "../health/risk.ts";
import { MomentScorer, type ScoreWeights, UNITS } from "../health/scorer.ts";
import { type SensorState, SignalSensor } from "../health/sensor.ts";
import { CONTINUE, type Decision, decide, ESCALATE, GATHER, UNDISTURBED } from "../policy/decide.ts";
import { ACTIONS, type Planner } from "../policy/pomdp.ts";
import type { Footprint } from "../signals/footprint.ts";
import { SIGNAL, SIGNALS } from "../signals/signals.ts";
import { type Belief, type Health, type Incident, REASONS_KEPT, type Reason } from "./assessment.ts";
import { IncidentLog, type IncidentLogState } from "./incident-log.ts";

export interface DetectorSettings {
  model: Model;
  planner: Planner;
}

interface Judgement {
  /** The number of the latest step. */
  step: number;
  sum: number;
  changePoint: number;
  /** Whether the next moment starts a new stretch of the CUSUM. */
  atZero: boolean;
  belief: number[] | null;
  decision: Decision;
  work: number[];
  /** What is wrong shows between steps, so what happens there can also show that it is over. */
  talking: boolean;
}

/** Plain data: it survives `JSON.stringify` and `JSON.parse`. */
export interface DetectorState {
  sensor: Partial<SensorState>;
  judgement: Judgement;
  log: IncidentLogState;
}

/** How far a new request moves the belief back towards the prior, unless it is a complaint. */
const SOFTENING = 0.5;
/** In log-odds. A signal that adds less is no reason, and a step that scores less needs none. */
const LEAST_REASON = 0.25;
const LEAST_EXPLAINED = -2;

const scorers = new WeakMap<ScoreWeights, MomentScorer>();
const shares = new Float64Array(SIGNALS.length);

/** Judges one agent's moments, in the order in which they come: signals → score → CUSUM → belief → action. */
export class Detector {
  readonly #model: Model;
  readonly #planner: Planner;
  readonly #scorer: MomentScorer;
  readonly #sensor: SignalSensor;
  readonly #log: IncidentLog;
  readonly #now: Judgement;

  constructor({ model, planner }: DetectorSettings, state?: DetectorState) {
    this.#model = model;
    this.#planner = planner;
    this.#scorer = scorers.get(model.scorer) ?? new MomentScorer(model.scorer);
    scorers.set(model.scorer, this.#scorer);
    this.#sensor = new SignalSensor(model.hawkes, model.scorer, state?.sensor);
    this.#log = new IncidentLog(state?.log);
    this.#now = (state && structuredClone(state.judgement)) ?? {
      step: 0,
      sum: 0,
      changePoint: 0,
      atZero: true,
      belief: null,
      decision: UNDISTURBED,
      work: [...NO_WORK],
      talking: false,
    };
  }

  /** An open incident is updated in place. */
  get incidents(): Incident[] {
    return this.#log.state.incidents;
  }

  /** A copy, made on each call. */
  get state(): DetectorState {
    return { sensor: this.#sensor.state, ...structuredClone({ judgement: this.#now, log: this.#log.state }) };
  }

  /** Takes in something that is not a step. Most of that is no evidence either way, and then nothing is returned. */
  notice(happening: Happening): Health | undefined {
    const now = this.#now;
    const sensor = this.#sensor;
    if (!sensor.notice(happening, now.step)) return undefined;
    const score = this.#scorer.score(sensor.signals.inputs, "between");
    const suspect = score > this.#model.cusum.drift;
    if (happening.type === "prompt" && !suspect) {
      this.#log.hear(sensor.turns.current);
      if (sensor.requested) this.#soften();
    }
    return suspect || now.talking || happening.type === "opinion" ? this.#judge(score, undefined) : undefined;
  }

  get pushback(): number {
    return this.#sensor.turns.complaints;
  }

  observe(step: Step): Health {
    const sensor = this.#sensor;
    const footprint = sensor.sense(step);
    this.#log.meet(footprint);
    this.#now.step = Math.max(this.#now.step, step.number);
    return this.#judge(this.#scorer.score(sensor.signals.inputs, sensor.timing), footprint);
  }

  #soften(): void {
    const now = this.#now;
    now.belief &&= now.belief.map((chance, state) => chance + SOFTENING * (this.#model.hmm.prior[state]! - chance));
    now.work = now.work.map((total) => total * WORK_KEPT);
  }

  #judge(score: number, step: Footprint | undefined): Health {
    const model = this.#model;
    const now = this.#now;
    const { lead } = this.#scorer;
    const { inputs, recent } = this.#sensor.signals;
    if (now.atZero) now.changePoint = step?.number ?? now.step;
    now.sum = nextCusum(model.cusum, now.sum, score);
    now.atZero = now.sum === 0;
    const alarm = isAlarm(model.cusum, now.sum);
    const belief = filterStep(model.hmm, now.belief ?? undefined, observationOf(model, score, alarm));
    now.belief = belief;
    const suspect = score > model.cusum.drift;
    const personKnows = suspect ? lead === "rework" : this.#log.open?.kind === "rework";
    now.decision = decide(this.#planner.values(belief), alarm, now.decision, personKnows);
    if (step) addWork(now.work, step.written, belief[2]!, inputs[SIGNAL.hunting]!);

    const { action } = now.decision;
    now.talking = action !== CONTINUE && (suspect ? lead !== "trees" && UNITS[lead].at !== "steps" : now.talking);
    if (action === CONTINUE) this.#log.close(step);
    else {
      const { changePoint, step: after } = now;
      const scene = { step, after, recent, lead, suspect, inputs, changePoint, turns: this.#sensor.turns.state };
      if (action === GATHER) this.#log.extend(scene);
      else this.#log.intervene(scene, alarm).escalated ||= action === ESCALATE;
    }

    return {
      score,
      reasons: score < LEAST_EXPLAINED ? [] : this.#reasons(),
      intensities: this.#sensor.intensities,
      cusum: now.sum,
      alarm,
      changePoint: now.changePoint,
      belief: belief as unknown as Belief,
      action: ACTIONS[action]!,
      risk: riskOf(model.forecast, now.work, belief, action === ESCALATE),
      incident: this.#log.open,
    };
  }

  /** The signals that add most to the latest score. */
  #reasons(): Reason[] {
    this.#scorer.explain(this.#sensor.signals.inputs, shares);
    const reasons: Reason[] = [];
    for (let signal = 0; signal < shares.length; signal++) {
      if (shares[signal]! >= LEAST_REASON && !SIGNALS[signal]!.reassures)
        reasons.push({ signal, weight: shares[signal]! });
    }
    return reasons.sort((a, b) => b.weight - a.weight).slice(0, REASONS_KEPT);
  }
}
