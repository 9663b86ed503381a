import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { driftwatch, scratch } from "../../support/cli.ts";
import { modelServer } from "../../support/model-server.ts";
import { write } from "../../support/task.ts";
import { planYaml } from "../../support/task-plan.ts";

const review = (pass) => ({
  text: { pass, confidence: 0.9, verdict_reason: pass ? "Good" : "The notes lack a summary" },
});

/** A model that plans from a list, writes one file for each step, and gives the next of `verdicts` on the whole. */
async function model({ plans = [], verdicts = [], down = () => false }) {
  let judged = 0;
  const server = await modelServer(({ messages, tools }) => {
    const text = JSON.stringify(messages);
    if (text.includes("You plan a task")) return { text: planYaml(plans.shift()) };
    if (!tools) return review(text.includes("judge_the_whole_goal") ? (verdicts[judged++ >> 1] ?? true) : true);
    const [, node] = /# Step (\w+)/.exec(text);
    if (down(node)) return { status: 400 };
    if (messages.at(-1).role === "tool") return { text: `Wrote ${node}.md.` };
    return { calls: [{ name: "write_file", input: { path: `${node}.md`, content: node } }] };
  });
  onTestFinished(() => server.close());
  return server;
}

async function run(args, options) {
  const { stdout, code } = await driftwatch(["run", ...args, "--json"], options);
  return { code, ...JSON.parse(stdout) };
}

test("the harness plans, works, and replans until the reviewers verify the whole", async () => {
  const home = scratch();
  const { env, requests } = await model({ plans: ["a+b", "c"], verdicts: [false, true] });
  const result = await run(["--plan", "Write the notes"], { home, env: env.openai });
  expect(result).toMatchObject({ code: 0, outcome: "done" });
  expect(["a", "b", "c"].map((node) => readFileSync(join(home, `${node}.md`), "utf8"))).toEqual(["a", "b", "c"]);
  const sent = requests.map(({ body }) => JSON.stringify(body.messages));
  expect(sent.findLast((text) => text.includes("You plan a task"))).toContain("The notes lack a summary");
  expect(sent.at(-1)).toMatch(/Write the notes.*a\.md.*c\.md/);
  const report = JSON.parse((await driftwatch(["analyze", "--json", result.trace])).stdout);
  expect(report.steps).toBe(3);
});

test("when the model fails no fuel is spent, and the task carries on in its own folder", async () => {
  const [home, dir] = [scratch(), scratch()];
  write(join(home, "plan.yaml"), planYaml("a b"));
  const failing = await model({ down: (node) => node === "b" });
  const { code, outcome, workspace } = await run(["--plan", "plan.yaml", "--dir", dir, "--fuel", "5"], {
    home,
    env: failing.env.openai,
  });
  expect([code, outcome, JSON.parse(readFileSync(join(workspace, "state.json"), "utf8")).fuel_remaining]).toEqual([
    3,
    "stopped",
    4,
  ]);
  const { env } = await model({});
  expect(await run(["--workspace", basename(workspace)], { home, env: env.openai })).toMatchObject({
    code: 0,
    outcome: "done",
  });
  expect([dir, home].map((folder) => existsSync(join(folder, "b.md")))).toEqual([true, false]);
});

test("a wrong plan gets its line, and starts no task", async () => {
  const home = scratch();
  write(join(home, "plan.yaml"), "plan:\n  steps:\n  - id: done\n");
  const { code, stderr } = await driftwatch(["run", "Go", "--plan", "plan.yaml"], {
    home,
    env: (await model({})).env.openai,
  });
  expect([code, stderr, existsSync(join(home, ".mh"))]).toEqual([2, expect.stringContaining("plan.yaml:3"), false]);
});
