import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { pomcpPlanner } from "../../src/policy/pomcp-planner.ts";
import { type Planner, type Pomdp, PRESETS } from "../../src/policy/pomdp.ts";
import { solveGrid } from "../../src/policy/value-iteration.ts";
import { referencePomdp } from "../support/reference-model.ts";
import { best, LISTEN, OPEN_LEFT, OPEN_RIGHT, optimalValues, TIGER } from "./problems.ts";

/** `tolerance` is how far the value of the chosen action may be from the optimum. */
const PLANNERS: { name: string; plan: (problem: Pomdp) => Planner; tolerance: number }[] = [
  { name: "value iteration", plan: solveGrid, tolerance: 0.07 },
  { name: "POMCP", plan: (problem) => pomcpPlanner(problem), tolerance: 0.75 },
];

describe.each(PLANNERS)("$name", ({ plan, tolerance }) => {
  test.each(PRESETS)("is near optimal on the %s reference problem", (preset) => {
    const planner = plan(referencePomdp(preset));
    const regrets = optimalValues(preset).map(({ belief, values }) => {
      const planned = planner.values(belief);
      const action = best(planned);
      expect(Math.abs(planned[action] - values[action])).toBeLessThan(tolerance);
      return Math.max(...values) - values[action];
    });
    expect(regrets.reduce((sum, regret) => sum + regret) / regrets.length).toBeLessThanOrEqual(0.01);
  });

  test("listens for the tiger until one side leads by two", () => {
    const planner = plan(TIGER);
    const actions = [-3, -2, -1, 0, 1, 2, 3].map((lead) => {
      const left = 1 / (1 + (0.15 / 0.85) ** lead);
      return best(planner.values([left, 1 - left, 0]));
    });
    expect(actions).toEqual([OPEN_LEFT, OPEN_LEFT, LISTEN, LISTEN, LISTEN, OPEN_RIGHT, OPEN_RIGHT]);
  });

  test("gives values that depend on the belief alone", () => {
    const used = plan(referencePomdp("general"));
    used.values([0.1, 0.1, 0.8]);
    expect(used.values([0.5, 0.3, 0.2])).toEqual(plan(referencePomdp("general")).values([0.5, 0.3, 0.2]));
  });

  test("matches the closed form where rewards do not depend on the state", () => {
    const reward = fc.integer({ min: -20, max: 20 });
    fc.assert(
      fc.property(fc.tuple(reward, reward, reward, reward), (rewards) => {
        const problem = { ...referencePomdp("general"), reward: rewards.map((r) => [r, r, r]), discount: 0.9 };
        const values = plan(problem).values([0.3, 0.3, 0.4]);
        const most = Math.max(...rewards);
        expect(rewards[best(values)]).toBe(most);
        expect(Math.abs(values[best(values)] - most / (1 - 0.9))).toBeLessThan(tolerance);
      }),
      { seed: 1, numRuns: 10 },
    );
  });
});
