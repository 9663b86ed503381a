import fc from "fast-check";
import { expect, test } from "vitest";
import { remembering } from "../../src/policy/remembering.ts";

test("the planner sees a belief close to the true one, whatever was asked before", () => {
  const echo = { values: (belief) => belief };
  const used = remembering(echo);
  const weights = fc.array(fc.integer({ min: 0, max: 1000 }), { minLength: 3, maxLength: 3 });
  fc.assert(
    fc.property(weights, ([a, b, c]) => {
      const belief = [a + 1, b, c].map((weight) => weight / (a + 1 + b + c));
      const seen = used.values(belief);
      expect(seen).toEqual(remembering(echo).values(belief));
      for (const state of [0, 1, 2]) expect(Math.abs(seen[state] - belief[state])).toBeLessThan(0.02);
    }),
    { seed: 1 },
  );
});

test("beliefs that are nearly the same are planned for once", () => {
  let searches = 0;
  const planner = remembering({ values: () => [++searches] });
  planner.values([0.9, 0.09, 0.01]);
  planner.values([0.9002, 0.0899, 0.0099]);
  planner.values([0.5, 0.4, 0.1]);
  expect(searches).toBe(2);
});
