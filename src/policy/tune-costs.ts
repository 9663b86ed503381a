import type { Costs, Model } from "../health/model.ts";
import { pomdpOf } from "./costs.ts";
import { CORRECT, decide, ESCALATE, UNDISTURBED } from "./decide.ts";
import { solveGrid } from "./value-iteration.ts";

/** What the filter made of a run. It does not depend on the costs. */
export interface Filtered {
  /** Three a step. */
  beliefs: Float64Array;
  alarms: boolean[];
  /** The person knows of the trouble, so it is not escalated. */
  known: boolean[];
  /** The run did its task, or showed nothing wrong. */
  good: boolean;
}

/** The share of good runs in which the policy may want `correct` although the CUSUM never alarms. */
const HELD_RUNS = 0.04;
/** The share of first alarms that must bring advice. */
const ALARMS_ACTED_ON = 0.97;
/** The share of good runs that may be escalated. */
const ESCALATED_RUNS = 0.018;

/** The presets differ in what a wasted step is worth. */
const CAUTION = { general: 1, conservative: 1.5, permissive: 0.6 };

/** At this belief, `escalate` must beat `correct` by `CLEARLY`. */
const SURELY_BROKEN = [0, 0.05, 0.95];
const CLEARLY = 0.02;

const HALVINGS = 9;
/** The highest cost that is tried, in steps of lost work. */
const DEAREST = 12;

function actionsUnder(model: Model, costs: Costs, runs: Filtered[]): Uint8Array[] {
  const planner = solveGrid(pomdpOf(model, costs));
  const belief = [0, 0];
  return runs.map(({ beliefs, alarms, known }) => {
    let decision = UNDISTURBED;
    return new Uint8Array(alarms.length).map((_, step) => {
      belief[0] = beliefs[3 * step]!;
      belief[1] = beliefs[3 * step + 1]!;
      decision = decide(planner.values(belief), alarms[step]!, decision, known[step]);
      return decision.action;
    });
  });
}

/** Brackets the value at which `holds`, true of low values, turns false. */
export function bisect(low: number, high: number, holds: (value: number) => boolean): [number, number] {
  for (let halving = 0; halving < HALVINGS; halving++) {
    const middle = (low + high) / 2;
    if (holds(middle)) low = middle;
    else high = middle;
  }
  return [low, high];
}

const share = <T>(items: T[], holds: (item: T, at: number) => boolean): number =>
  items.filter(holds).length / (items.length || 1);

/**
 * Sets what `correct` and `escalate` cost from how they would have been used on real runs. `correct` is as cheap as it
 * can be while the policy seldom wants it before the CUSUM allows it, and `escalate` as cheap as it can be while good
 * runs are left alone.
 */
export function tuneCosts(model: Model, runs: Filtered[]): Model["costs"] {
  const good = runs.filter((run) => run.good);
  const alarmed = runs.filter((run) => run.alarms.includes(true));
  const firstAlarms = alarmed.map((run) => run.alarms.indexOf(true));
  const quiet = good.filter((run) => !run.alarms.includes(true));
  const unheld = quiet.map((run) => ({ ...run, alarms: run.alarms.map(() => true) }));
  const costs = { ...model.costs.general, escalate: DEAREST };
  const preset = (caution: number): Costs => ({
    ...costs,
    degraded: caution * costs.degraded,
    broken: caution * costs.broken,
  });
  const tried = (change: Partial<Costs>, on: Filtered[]): Uint8Array[] =>
    actionsUnder(model, { ...costs, ...change }, on);

  // Any nearer to the cost of `gather`, and `correct` would always be preferred to it.
  costs.correct = bisect(3 * costs.gather, DEAREST / 2, (correct) => {
    const actedOn = share(tried({ correct }, alarmed), (actions, run) => actions[firstAlarms[run]!]! >= CORRECT);
    return (
      actedOn >= ALARMS_ACTED_ON &&
      share(tried({ correct }, unheld), (actions) => actions.includes(CORRECT)) > HELD_RUNS
    );
  })[0];
  costs.escalate = bisect(costs.correct, DEAREST, (escalate) => {
    const actions = tried({ escalate }, alarmed);
    const escalated = actions.filter((run, at) => alarmed[at]!.good && run.includes(ESCALATE)).length;
    return escalated > ESCALATED_RUNS * good.length;
  })[1];

  // Whatever the runs say, an agent that is surely broken must reach a person under the most lenient preset.
  const dearest = bisect(costs.correct, DEAREST, (escalate) => {
    const values = solveGrid(pomdpOf(model, { ...preset(CAUTION.permissive), escalate })).values(SURELY_BROKEN);
    return values[ESCALATE]! > values[CORRECT]! + CLEARLY;
  })[0];
  costs.escalate = Math.min(costs.escalate, dearest);
  return {
    general: preset(CAUTION.general),
    conservative: preset(CAUTION.conservative),
    permissive: preset(CAUTION.permissive),
  };
}
