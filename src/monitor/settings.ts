import { type Costs, DEFAULT_MODEL, type Model, withBudget } from "../health/model.ts";
import { upgradeModel } from "../health/upgrade-model.ts";
import { pomdpOf } from "../policy/costs.ts";
import { pomcpPlanner } from "../policy/pomcp-planner.ts";
import type { Planner, Pomdp, Preset } from "../policy/pomdp.ts";
import { remembering } from "../policy/remembering.ts";
import { solveGrid } from "../policy/value-iteration.ts";
import type { Rules } from "../rules/rules.ts";

export const PLANNERS = ["grid", "pomcp"] as const;
export type PlannerName = (typeof PLANNERS)[number];

/** How a Monitor decides. Plain data, so it can be stored or sent to a worker. Treat it as immutable. */
export interface Settings {
  model?: Model | undefined;
  /** A preset, or costs of one's own. Default: `general`. */
  costs?: Preset | Costs | undefined;
  /** The share of clean runs that may raise an incident. Default: the model's own. */
  budget?: number | undefined;
  /** Which planner decides. Default: `grid`. */
  planner?: PlannerName | undefined;
  /** Hard invariants on the order of calls. Breaking one is an incident. */
  rules?: Rules | undefined;
}

/** What follows from settings, worked out once and shared by every Monitor that has them. */
export interface Policy {
  model: Model;
  pomdp: Pomdp;
  planners: Record<PlannerName, Planner>;
  /** The one that decides. */
  planner: Planner;
}

export const DEFAULT_SETTINGS: Settings = Object.freeze({});

const policies = new WeakMap<Settings, Policy>();

export function policyOf(settings: Settings = DEFAULT_SETTINGS): Policy {
  let policy = policies.get(settings);
  if (!policy) {
    const { budget, costs, planner = "grid" } = settings;
    const given = upgradeModel(settings.model ?? DEFAULT_MODEL);
    const model = budget === undefined ? given : withBudget(given, budget);
    const pomdp = pomdpOf(model, costs);
    const planners = { grid: solveGrid(pomdp), pomcp: remembering(pomcpPlanner(pomdp)) };
    policy = { model, pomdp, planners, planner: planners[planner] };
    policies.set(settings, policy);
  }
  return policy;
}
