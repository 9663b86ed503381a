import { readdirSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import Papa from "papaparse";
import { readEpisodes } from "../../src/training/labels.ts";
import { CLEAN, folderOf, many, runOf } from "../runs/support.ts";
import { driftwatch } from "../support/cli.ts";
import { serve } from "../support/server.ts";
import {
  analysed,
  expect,
  expectAccessible,
  expectToFit,
  openFiles,
  openSample,
  region,
  test,
  traceFile,
} from "./support/index.ts";

const csvFile = (text) => ({ name: "results.csv", mimeType: "text/csv", buffer: Buffer.from(text) });
const TASKS = 100;

/** The second version reads another file from its third step, and loops on its first three tasks. */
function runsOf(agentVersion) {
  const steps = (at) =>
    `sh ls, sh pwd, sh cat ${agentVersion}.txt, ${agentVersion === "2" && at < 3 ? "test fail ×30" : CLEAN}`;
  const facts = (at) => ({ agentVersion, task: at === 50 ? '=HYPERLINK("x")' : `task-${at}` });
  return traceFile(
    `v${agentVersion}.jsonl`,
    many(TASKS, (at) => runOf(`v${agentVersion}-${at}`, steps(at), facts(at))).flat(),
  );
}

const OUTCOMES = csvFile(
  ["session,outcome", ...many(TASKS, (at) => `v1-${at},pass\nv2-${at},${at < 20 ? "fail" : "pass"}`)].join("\n"),
);

async function openRuns(page) {
  // The sample was escalated, but is scripted and must not count.
  await openSample(page, "Loop");
  await openFiles(page, [runsOf("1"), runsOf("2")]);
  await openFiles(page, [OUTCOMES]);
  await expect(region(page, "Release gate")).toContainText("Rejected after 200 runs of 100 tasks");
}

test("the gate takes a dropped table, keeps it, and names what changes its verdict", async ({ page }) => {
  await openRuns(page);
  const gate = region(page, "Release gate");
  await expect(page.getByText("Left out: 1 scripted example.")).toBeVisible();
  await expect(region(page, "Causes").getByRole("listitem").filter({ hasText: "Failed task" })).toContainText("20");
  await expect(region(page, "Commonest incidents")).toContainText("3 of 200 runs");
  await expectAccessible(page);

  await page.getByLabel("Outcome", { exact: true }).selectOption("Passed");
  await expect(region(page, "All runs").getByRole("status")).toHaveText("180 of 200 runs");
  await expect(gate).toContainText("Rejected");
  await page.getByLabel("Version", { exact: true }).selectOption("1");
  await expect(gate).toContainText("Accepted after 100 runsOnly runs with the version 1.");
  await page.getByRole("checkbox", { name: "Failed task" }).uncheck();
  await page.evaluate(() => localStorage.setItem("driftwatch-settings", '{"version":1,"state":{"budget":0.07}}'));
  await expect(page).toHaveURL(/ignore=/);
  await page.reload();
  await expect(gate).toContainText("a false-alarm budget of 7%; these causes ignored: failed task");
  await expect(page.getByText("Outcomes from results.csv.")).toBeVisible();

  await openFiles(page, [csvFile("session,outcome\nv1-0,maybe")]);
  await expect(page.getByRole("alert")).toContainText('results.csv, line 2: the outcome is "maybe"');
});

test("Back returns to the table as it was, and the CSV says what it says", async ({ page }) => {
  await openRuns(page);
  const table = page.getByRole("table", { name: "Runs" });
  await page.getByLabel("Version", { exact: true }).selectOption("2");
  await table.getByRole("button", { name: "Steps" }).click();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: "Export CSV" }).click(),
  ]);
  const [header, ...rows] = Papa.parse(readFileSync(await download.path(), "utf8").trim()).data;
  expect(header.slice(0, -2).map((name) => name.replace(/ \(.*/, ""))).toEqual(
    await table.getByRole("columnheader").allTextContents(),
  );
  const shown = await table.getByRole("row").nth(1).getByRole("cell").allTextContents();
  expect([rows[0][0] + rows[0].at(-2), ...rows[0].slice(1, -2)]).toEqual(shown);
  expect([rows.length, rows[0][0]]).toEqual([TASKS, "task-0"]);
  expect(rows.map(([name]) => name)).toContain(`'=HYPERLINK("x")`);

  await page.locator("[data-scroller]").evaluate((scroller) => scroller.scrollTo(0, scroller.scrollHeight));
  const last = table.getByRole("link", { name: "task-99" });
  await last.click();
  await expect(region(page, "Steps")).toBeVisible();
  await page.goBack();
  await expect(last).toBeInViewport();
  await expect(page.getByLabel("Version", { exact: true })).toHaveValue("2");
  await expect(table.getByRole("columnheader", { name: "Steps" })).toHaveAttribute("aria-sort", "descending");

  await page.getByLabel("Group by").selectOption("outcome");
  await table.getByRole("button", { name: /Failed.*20 runs · 0% passed/ }).click();
  await expect(table).toHaveAttribute("aria-rowcount", String(1 + 2 + 20));
});

test("two versions are compared, and a task opens where its runs part", async ({ page }) => {
  await openRuns(page);
  await page.getByRole("radio", { name: "Compare" }).check();
  await expect(region(page, "Comparison")).toContainText(
    "The second is worse. The pass rate went from 100.0% to 80.0%",
  );
  await expect(page.getByRole("radio", { name: "Regressed 20" })).toBeChecked();
  await expectAccessible(page);
  await page.getByRole("link", { name: "task-1", exact: true }).click();
  const pair = region(page, "Side by side");
  await expect(pair).toContainText("They part at step 3");
  await expect(pair.getByRole("option", { selected: true })).toContainText(/cat 1\.txt.*cat 2\.txt/);
  await analysed(page);
  await expectAccessible(page);
  await page.goBack();
  await page.getByRole("button", { name: "Swap the two" }).click();
  await expect(region(page, "Comparison")).toContainText("The second is better");
});

test("side by side, a step that failed by its output has failed, as it has in its session", async ({ page }) => {
  const version = (agentVersion, output) =>
    traceFile(`v${agentVersion}.jsonl`, [
      { type: "session", version: 1, agentVersion, task: "sum" },
      { type: "tool", name: "bash", input: { command: "pytest | tail" }, output, ok: true },
    ]);
  await page.goto("./#view=runs&tab=compare");
  await openFiles(page, [version("1", "=== 2 passed in 0.1s ==="), version("2", "=== 2 failed in 0.1s ===")]);
  await page.getByRole("link", { name: "sum", exact: true }).click();
  await expect(region(page, "Side by side")).toContainText("They part at step 1: the same call went another way.");
});

test("on a phone every table fits, and the CSV still has every column", async ({ page }) => {
  await page.setViewportSize({ width: 375, height: 800 });
  await openRuns(page);
  await expect(region(page, "All runs").getByRole("columnheader")).toHaveText(["Run", "Result", "Steps"]);
  await expectToFit(page);
  const saving = page.waitForEvent("download");
  await page.getByRole("button", { name: "Export CSV" }).click();
  expect(readFileSync(await (await saving).path(), "utf8")).toContain("Run,Outcome,Verdict,Result,Version,Steps");
  for (const [tab, table] of [
    ["Compare", "Changes"],
    ["Mark", "Unmarked runs"],
  ]) {
    await page.getByRole("radio", { name: tab }).check();
    await expect(page.getByRole("table", { name: table })).toBeVisible();
    await expectToFit(page);
  }
  await page.getByRole("link", { name: "History" }).click();
  await expect(region(page, "Trends")).toBeVisible();
  await expectToFit(page);
});

test("marks leave the queue, and feed the Lab with no file", async ({ page }) => {
  await openRuns(page);
  await page.getByRole("radio", { name: "Mark" }).check();
  const queue = region(page, "Least sure");
  await expect(queue.getByRole("status")).toContainText("0 of 200 runs marked");
  await expectAccessible(page);
  const mark = async (fill) => {
    await queue.getByRole("table").getByRole("link").nth(5).click();
    await page.getByRole("button", { name: "Mark", exact: true }).click();
    await fill(page.getByRole("dialog"));
    await page.getByRole("button", { name: "Save the mark" }).click();
    await expect(page.getByRole("dialog")).toBeHidden();
    await page.goBack();
  };
  await mark((dialog) => dialog.getByRole("radio", { name: "A clean run" }).check());
  await mark(async (dialog) => {
    await dialog.getByLabel("First step").fill("2");
    await dialog.getByLabel("Last step").fill("4");
    await dialog.getByLabel("Kind").selectOption("stall");
  });
  await page.getByRole("radio", { name: "Gate" }).check();
  await region(page, "Commonest incidents").getByRole("link").first().click();
  await page.getByRole("button", { name: "Real problem" }).first().click();
  await expect(region(page, "Incidents")).toContainText("Known problem");

  await page.getByRole("link", { name: "Runs", exact: true }).click();
  await page.getByRole("radio", { name: "Mark" }).check();
  await expect(queue.getByRole("status")).toContainText("3 of 200 runs marked");
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    queue.getByRole("button", { name: "Save marks" }).click(),
  ]);
  const saved = [...readEpisodes(readFileSync(await download.path(), "utf8"), "episodes.jsonl").values()];
  expect(saved.flatMap(({ episodes }) => episodes)).toContainEqual({
    kind: "stall",
    from: 2,
    evident: 2,
    to: 4,
    severity: "clear",
  });

  await queue.getByRole("link", { name: "Train in the Lab" }).click();
  await page.getByRole("button", { name: "Train on 200 open runs" }).click();
  await expect(region(page, "Train").getByRole("status")).toContainText("It used your marks on 3 runs", {
    timeout: 30_000,
  });
});

test("followed runs open side by side, and their marks reach `driftwatch train`", async ({ page }) => {
  const folder = folderOf([], Object.fromEntries([runsOf("1"), runsOf("2")].map(({ name, buffer }) => [name, buffer])));
  // A session that grew in the last minutes is still at work, and no run yet.
  for (const name of readdirSync(folder)) utimesSync(join(folder, name), new Date(), new Date(Date.now() - 3_600_000));
  const server = await serve([folder]);
  try {
    await page.goto(`${server.url}#view=runs&tab=compare`);
    await page.getByRole("link", { name: "task-1", exact: true }).click();
    const pair = region(page, "Side by side");
    await expect(pair).toContainText("They part at step 3");
    await pair.getByRole("link", { name: "Step 3 in its session" }).last().click();
    await page.getByRole("button", { name: "Real problem" }).first().click();
    await expect
      .poll(async () => (await server.fetch("/api/labels")).json())
      .toMatchObject([{ episodes: [{ to: 33 }] }]);
    const { stderr } = await driftwatch(["train", folder], { home: server.home });
    expect(stderr).toContain("Using your marks on 1 run.");
    await page.getByRole("button", { name: "Undo" }).first().click();
    await expect.poll(async () => (await server.fetch("/api/labels")).json()).toEqual([]);
    expect((await server.post("/api/labels", { version: 1, run: 7 })).status).toBe(400);
  } finally {
    await server.stop();
  }
});
