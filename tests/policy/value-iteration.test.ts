import fc from "fast-check";
import { expect, test } from "vitest";
import { ACTIONS, PRESETS } from "../../src/policy/pomdp.ts";
import { solveGrid } from "../../src/policy/value-iteration.ts";
import { reference, referencePomdp } from "../support/reference-model.ts";

test.each(PRESETS)("%s: Q values are within 0.07 of the optimum", (preset) => {
  const planner = solveGrid(referencePomdp(preset));
  const errors = reference.optimalQ[preset].flatMap(({ belief, q }) =>
    ACTIONS.map((action, at) => Math.abs(planner.values(belief)[at] - q[action])),
  );
  expect(Math.max(...errors)).toBeLessThan(0.07);
});

test("with one action and fixed states, the value is the geometric series at every belief", () => {
  const identity = [0, 1, 2].map((row) => [0, 1, 2].map((column) => +(row === column)));
  const planner = solveGrid({ transition: [identity], observation: identity, reward: [[1, -2, 4]], discount: 0.9 });
  const counts = fc.tuple(fc.nat(40), fc.nat(40), fc.nat(40)).filter(([a, b, c]) => a + b + c > 0);
  fc.assert(
    fc.property(counts, ([a, b, c]) => {
      const belief = [a, b, c].map((count) => count / (a + b + c));
      expect(planner.values(belief)[0]).toBeCloseTo(10 * (belief[0] - 2 * belief[1] + 4 * belief[2]), 4);
    }),
    { seed: 1, numRuns: 500 },
  );
});
