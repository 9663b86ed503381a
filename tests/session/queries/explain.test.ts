import { expect, test } from "vitest";
import { PLANNERS, policyOf } from "../../../src/monitor/settings.ts";
import { explain } from "../../../src/session/queries/explain.ts";
import { hasAlarmed, stepOfAgent } from "../../../src/session/queries/series.ts";
import { sessionOf, toolLines } from "../../support/analyse.ts";

test.each(PLANNERS)("under %s, a step is explained by that planner's values", async (planner) => {
  const settings = { planner };
  const { planners } = policyOf(settings);
  const { belief, values } = explain(await sessionOf(toolLines("test fail ×4"), settings), 4, policyOf(settings));
  expect(PLANNERS.filter((name) => String(planners[name].values(belief)) === String(values))).toEqual([planner]);
});

test("an alarm is known even where the costs make no incident of it", async () => {
  const costs = { degraded: 0.01, broken: 0.01, gather: 50, correct: 50, escalate: 50 };
  const session = await sessionOf(toolLines("test fail ×10"), { costs });
  expect([session.incidents, hasAlarmed(session)]).toEqual([[], true]);
  expect(hasAlarmed(await sessionOf(toolLines("read, edit, test")))).toBe(false);
});

test("an agent stands as it did at its latest step, or else its first", async () => {
  const session = await sessionOf(toolLines("read ×5", (at) => (at === 1 || at === 3 ? { agent: "helper" } : {})));
  const shown = (agent) => [1, 2, 3, 4, 5].map((step) => stepOfAgent(session, step, agent));
  expect([shown(undefined), shown(0), shown(1)]).toEqual([
    [1, 2, 3, 4, 5],
    [1, 1, 3, 3, 5],
    [2, 2, 2, 4, 4],
  ]);
});
