import type { Costs, Model } from "../health/model.ts";
import { ACTIONS, type Pomdp, type Preset } from "./pomdp.ts";

/** The decision problem of a model. Its dynamics and observations are the HMM's own, so filter and planner agree. */
export function pomdpOf(model: Model, choice: Preset | Costs = "general"): Pomdp {
  const costs = typeof choice === "string" ? model.costs[choice] : choice;
  const { transition, emission } = model.hmm;
  const waste = [0, costs.degraded, costs.broken];
  const repairs = ACTIONS.map((action) => (action === "continue" ? [0, 0, 0] : model.repair[action]));
  return {
    transition: repairs.map((repair) =>
      transition.map((row, state) =>
        row.map((chance, next) => repair[state]! * transition[0]![next]! + (1 - repair[state]!) * chance),
      ),
    ),
    observation: emission,
    reward: ACTIONS.map((action) => waste.map((lost) => -lost - (action === "continue" ? 0 : costs[action]))),
    discount: model.discount,
  };
}
