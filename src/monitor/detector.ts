import { accumulate, isAlarm } from "../health/cusum.ts";
import { excite, intensity } from "../health/hawkes.ts";
import { filterStep } from "../health/hmm.ts";
import { type Model, observationOf } from "../health/model.ts";
import { ACTIONS, type Planner } from "../policy/pomdp.ts";
import { fingerprint } from "../signals/fingerprint.ts";
import type { Step } from "../trace/step.ts";
import type { Belief, Health, Incident } from "./assessment.ts";

export interface DetectorSettings {
  model: Model;
  planner: Planner;
}

/** Plain data: it survives `JSON.stringify` and `JSON.parse`. */
export interface DetectorState {
  recent: string[];
  echoes: number[];
  sum: number;
  changePoint: number;
  belief: number[];
  incidents: Incident[];
}

/** Judges one agent's steps, in the order in which they complete. */
export class Detector {
  readonly #settings: DetectorSettings;
  readonly state: DetectorState;

  constructor(settings: DetectorSettings, state?: DetectorState) {
    this.#settings = settings;
    const belief = settings.model.hmm.prior;
    this.state = state ?? { recent: [], echoes: [0, 0, 0, 0], sum: 0, changePoint: 0, belief, incidents: [] };
  }

  get incidents(): Incident[] {
    return this.state.incidents;
  }

  prompt(_text: string): void {
    this.state.echoes[2]! += 1;
  }

  observe(step: Step): Health {
    const { model, planner } = this.#settings;
    const { state } = this;
    const failed = +(step.status === "failed");
    const call = fingerprint(step.name + step.label);
    const repeated = +state.recent.includes(call);
    state.recent = [...state.recent.slice(-3), call];
    const score = -4 + 3 * failed + 2 * repeated;
    const rate = (type: number): number => intensity(model.hawkes, state.echoes, type);
    const intensities = [rate(0), rate(1), rate(2), rate(3)] as const;
    excite(model.hawkes, state.echoes, [1 - failed, failed, 0, 1]);
    if (state.sum === 0) state.changePoint = step.number;
    state.sum = accumulate(model.cusum, state.sum, score);
    const alarm = isAlarm(model.cusum, state.sum);
    state.belief = filterStep(model.hmm, state.belief, observationOf(model, score, alarm));
    const values = Array.from(planner.values(state.belief));
    const action = ACTIONS[values.indexOf(Math.max(...values))]!;
    let incident = state.incidents.at(-1);
    if (incident && action === "continue") incident.open = false;
    if (!incident?.open && alarm) {
      incident = {
        kind: "errors",
        from: state.changePoint,
        to: step.number,
        raisedAt: step.number,
        open: true,
        escalated: false,
        evidence: [step.number],
        finding: `\`${step.label}\` has kept failing`,
        advice: { name: "verify", text: "Read the error and check its cause before you try again." },
        fingerprint: call,
        steps: 0,
        tokens: undefined,
      };
      state.incidents.push(incident);
    }
    if (incident?.open) {
      incident.to = step.number;
      incident.steps++;
      incident.escalated ||= action === "escalate";
    }
    return {
      score,
      reasons: [3 * failed, 2 * repeated].flatMap((weight, signal) => (weight ? [{ signal, weight }] : [])),
      intensities,
      cusum: state.sum,
      alarm,
      changePoint: state.changePoint,
      belief: state.belief as unknown as Belief,
      action,
      risk: state.belief[2]!,
      incident: incident?.open ? incident : undefined,
    };
  }
}
