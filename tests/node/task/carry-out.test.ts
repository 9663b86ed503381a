import { expect, test } from "vitest";
import { carryOut } from "../../../src/node/task/carry-out.ts";
import { FAIL, PASS, started } from "../../support/task.ts";
import { planYaml } from "../../support/task-plan.ts";

test("it plans, works, replans after a failed verification, and ends verified", async () => {
  const it = await started();
  const plans = ["not a plan", `Here:\n\`\`\`yaml\n${planYaml("a+b")}\n\`\`\``, planYaml("c")];
  const verdicts = [{ ...FAIL, signal: "no tests ran", conditions: { needs_replan: true } }, PASS];
  const [asked, worked] = [[], []];
  const outcome = await carryOut(it.workspace, {
    plan: async (instruction) => plans[asked.push(instruction) - 1],
    work: async (_, { node }) => worked.push(node) && PASS,
    verify: async (_, attempt) => verdicts[attempt],
  });
  expect([outcome, worked]).toEqual([{ outcome: "done" }, ["a", "b", "c"]]);
  expect(asked[1]).toContain("refused: Invalid plan format");
  expect(asked[2]).toContain("no tests ran");
});

test("after an agent throws, it carries on without redoing what was answered", async () => {
  const it = await started("a+b");
  const worked = [];
  const agents = {
    async work(_, { node }) {
      if (worked.push(node) === 2) throw new Error("the model is down");
      return PASS;
    },
    verify: async () => PASS,
  };
  await expect(carryOut(it.workspace, agents)).rejects.toThrow("the model is down");
  expect([await carryOut(it.workspace, agents), worked]).toEqual([{ outcome: "done" }, ["a", "b", "b"]]);
});

test("a planner that gives no usable plan leads to a person", async () => {
  const it = await started();
  expect(await carryOut(it.workspace, { plan: async () => "no" })).toMatchObject({ outcome: "escalated" });
});
