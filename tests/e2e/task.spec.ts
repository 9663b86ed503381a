import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { driftwatch, scratch } from "../support/cli.ts";
import { DATA, dataJson, dataPath } from "../support/data.ts";
import { serve } from "../support/server.ts";
import { planYaml } from "../support/task-plan.ts";
import { expect, expectAccessible, openFolder, region, test } from "./support/index.ts";

const PASS = { success: true, signal: "fine", surprise: 0.1 };
const FAIL = { success: false, signal: "the build breaks", surprise: 0.6 };

/** Plays the agent, through the command line. */
async function startTask(home, fuel = "12") {
  const task = async (...args) => JSON.parse((await driftwatch(["task", ...args, "--json"], { home })).stdout);
  const { workspace } = await task("init", "--goal", "Move to the new logger", "--fuel", fuel);
  async function answer({ type, work }, ...answers) {
    for (const [index, { answer }] of work.entries()) writeFileSync(answer, JSON.stringify(answers[index]));
    await task("observe", type === "PARALLEL" ? "--parallel" : "--node", work.map(({ node }) => node).join());
  }
  return {
    workspace,
    answer,
    decide: () => task("decide"),
    work: async (...answers) => answer(await task("decide"), ...answers),
    async plan(spelled) {
      writeFileSync(join(workspace, "ctrlflow/plans/current.yaml"), planYaml(spelled));
      await task("compile-plan");
    },
  };
}

async function openWorkspace(page, folder) {
  await page.goto("./");
  await openFolder(page, folder);
  await expect(region(page, "Task graph")).toBeVisible();
  await expect(page.getByRole("alert")).toHaveCount(0);
}

test("a task is followed live through a group, an escalation, a replan and its verification", async ({ page }) => {
  test.slow();
  const home = scratch();
  const agent = await startTask(home);
  await agent.plan("study api+web check");
  await agent.work({ ...PASS, profile_updates: { call_sites: 57 } });
  const server = await serve([], { home });
  try {
    await page.goto(server.url);
    const openTask = () =>
      page
        .getByRole("link", { name: /Move to the new logger/ })
        .first()
        .click();
    await openTask();
    const panel = region(page, "Task graph");
    const shows = (name) => expect(panel.getByRole("button", { name, exact: true })).toBeVisible();
    await shows("study: passed, 1 attempt");
    await expect(panel).toContainText("call_sites57");

    const group = await agent.decide();
    await shows("api: running");
    await shows("web: running");
    await agent.answer(group, PASS, FAIL);
    await shows("web: failed, 1 attempt");
    await agent.work(FAIL);
    await agent.work(FAIL);
    expect((await agent.decide()).type).toBe("ESCALATE");
    await shows("web: waiting for a person, 3 attempts");
    await expect(panel).toContainText("Drift detected: 3 consecutive failures");
    await expectAccessible(page);

    await panel.getByRole("button", { name: "Add fuel" }).click();
    await expect(page.getByRole("dialog")).toBeVisible();
    await page.keyboard.type("10\n");
    await expect(panel).toContainText("18 of 22 steps left");

    await page.getByRole("link", { name: /^Wall/ }).click();
    await expect(page.getByRole("main")).toContainText("Step web has used all its attempts");
    await page.getByRole("button", { name: "Resolve" }).click();
    await page.getByLabel("Decision").selectOption("Plan again");
    await page.getByLabel("Note").fill("Keep the old logger in the browser");
    await page.getByRole("button", { name: "Plan again" }).click();
    await expect(page.getByRole("button", { name: "Resolve" })).toBeHidden();
    expect((await agent.decide()).work).toMatchObject([{ node: "plan", attempt: 1 }]);

    await openTask();
    await agent.plan("shim");
    await shows("shim: not started");
    await agent.work(PASS);
    await agent.work(PASS);
    expect((await agent.decide()).type).toBe("DONE");
    await shows("verify: passed, 1 attempt");
    await expect(panel.getByText("Verified", { exact: true })).toBeVisible();
    await panel.getByText("Plan 1").click();
    await shows("web: failed, 3 attempts");
  } finally {
    await server.stop();
  }
});

test("Try again on an empty tank adds the fuel that it needs, and is no failed attempt", async ({ page }) => {
  const home = scratch();
  const agent = await startTask(home, "3");
  await agent.plan("build ship");
  for (let attempt = 0; attempt < 3; attempt++) await agent.work(FAIL);
  expect((await agent.decide()).type).toBe("ESCALATE");
  const server = await serve([], { home });
  try {
    await page.goto(server.url);
    await page
      .getByRole("link", { name: /Move to the new logger/ })
      .first()
      .click();
    const panel = region(page, "Task graph");
    await panel.getByRole("button", { name: "Resolve" }).click();
    await expect(page.getByRole("dialog")).toContainText("0 left");
    await expect(page.getByLabel("Fuel to add")).toHaveValue("4");
    await page.getByRole("button", { name: "Try again" }).click();
    await expect(panel.getByRole("button", { name: "build: running, 3 attempts" })).toBeVisible();
    await expect(page.getByText("has used all its attempts")).toHaveCount(1);
    for (let step = 0; step < 3; step++) await agent.work(PASS);
    expect((await agent.decide()).type).toBe("DONE");
  } finally {
    await server.stop();
  }
});

test("a task's dialog outlasts its card's move", async ({ page }) => {
  const home = scratch();
  const agent = await startTask(home);
  await agent.plan("build");
  const server = await serve([], { home });
  try {
    await page.goto(`${server.url}#view=wall`);
    await region(page, "Working").getByRole("button", { name: "Add fuel" }).click();
    await page.getByRole("spinbutton").fill("37");
    for (let attempt = 0; attempt < 3; attempt++) await agent.work(FAIL);
    await agent.decide();
    await expect(page.locator('section[aria-label="Need you"]')).toContainText("has used all its attempts");
    await expect(page.getByRole("spinbutton")).toHaveValue("37");
  } finally {
    await server.stop();
  }
});

test("a dropped workspace opens, and its panel follows the cursor", async ({ page }) => {
  const agent = await startTask(scratch());
  await agent.plan("a b");
  await agent.work(FAIL);
  await agent.work(PASS);
  await openWorkspace(page, agent.workspace);
  const panel = region(page, "Task graph");
  await panel.getByRole("button", { name: "a: passed, 2 attempts" }).click();
  await panel.getByRole("button", { name: "Step 1" }).click();
  await expect(panel.getByRole("button", { name: "a: running, 1 attempt" })).toBeVisible();
  await expect(panel.getByRole("button", { name: "Add fuel" })).toBeHidden();
});

test("pymh's workspaces open with their goals and plans", async ({ page }) => {
  test.skip(!DATA);
  test.slow();
  for (const name of [
    "clean-success",
    "parallel-group",
    "retry-escalate-resume",
    "verify-replan-fuel",
    "drift-replan-defaults",
  ]) {
    const workspace = ["reference", "task-driver", name, "workspace"];
    await openWorkspace(page, dataPath(...workspace));
    await expect(region(page, "Task graph")).toContainText(dataJson(...workspace, "meta.json").goal);
    await expect(region(page, "Task graph")).not.toContainText("does not hold");
  }
});
