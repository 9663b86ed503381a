import { readFileSync } from "node:fs";
import { analysed, expect, openFiles, openSample, region, test, traceFile } from "./support/index.ts";

const openLab = (page) => page.getByRole("link", { name: "Lab", exact: true }).click();
const runRow = (page, text) => page.getByRole("table", { name: "Runs" }).getByRole("row").filter({ hasText: text });
const escalations = (page, text) => runRow(page, text).getByRole("cell").nth(5);

test("costs redraw the policy and judge the open session anew, until they are reset", async ({ page }) => {
  await openSample(page, "Cascade");
  await openLab(page);
  const session = escalations(page, "The open session");
  const regions = region(page, "Policy").locator("path[data-tone=good]");
  await expect(session).toHaveText(/^[1-9]/);
  const [count, shape] = [await session.textContent(), await regions.getAttribute("d")];
  await expect(page.getByRole("table", { name: "Values of the actions" })).toBeVisible();

  await page.getByRole("radio", { name: "Conservative" }).check();
  await expect(regions).not.toHaveAttribute("d", shape);
  await page.getByLabel("Escalate: call a person").fill("30");
  await expect(session).toHaveText("0");
  await expect(escalations(page, "80% failures from")).toHaveText("0");

  await page.getByRole("button", { name: "Reset costs and budget" }).click();
  await expect(session).toHaveText(count);
  await expect(regions).toHaveAttribute("d", shape);
});

test("a larger budget lowers the threshold", async ({ page }) => {
  await page.goto("./");
  await openLab(page);
  const panel = region(page, "False-alarm budget");
  const threshold = async () => Number(await panel.getByRole("definition").first().textContent());
  const before = await threshold();
  await panel.getByRole("slider").press("End");
  await expect.poll(threshold).toBeLessThan(before);
});

test("until a budget is chosen, the Lab shows the threshold that the model itself applies", async ({ page }) => {
  const model = JSON.parse(readFileSync("src/health/default-model.json", "utf8"));
  const settings = JSON.stringify({
    state: { model: { ...model, cusum: { ...model.cusum, threshold: 7.5 } } },
    version: 1,
  });
  await page.addInitScript((text) => localStorage.setItem("driftwatch-settings", text), settings);
  await openSample(page, "Loop");
  await expect(region(page, "CUSUM")).toContainText("Threshold7.5");
  await openLab(page);
  await expect(region(page, "False-alarm budget").getByRole("definition").first()).toHaveText("7.50");
});

test("POMCP ends near the grid's values", async ({ page }) => {
  await page.goto("./");
  await openLab(page);
  const cells = page.getByRole("table", { name: "Values of the actions" }).locator("td[data-numeric]");
  await expect(cells).toHaveCount(8);
  const values = (await cells.allTextContents()).map((text) => Number(text.replace("best", "").replace("−", "-")));
  for (let at = 0; at < 8; at += 2) expect(Math.abs(values[at + 1] / values[at] - 1)).toBeLessThan(0.05);
});

test("a simulated pattern opens as a session, and is not trained on", async ({ page }) => {
  await page.goto("./");
  await openLab(page);
  await page.getByRole("button", { name: "Open Loop" }).click();
  await expect(region(page, "Incidents")).toContainText("npm test -- checkout");
  await expect(page.getByRole("main")).toContainText("Simulated: loop");
  await openLab(page);
  await expect(page.getByRole("button", { name: "Train on 0 open runs" })).toBeDisabled();
});

test("trains on dropped runs, then saves and uses the model", async ({ page }) => {
  const ids = Array.from({ length: 24 }, (_, run) => `run-${run}`);
  const steps = ids.flatMap((session, run) =>
    Array.from({ length: 8 }, (_, at) => ({
      type: "tool",
      session,
      name: "bash",
      input: { command: `cat ${"abcdefgh"[at]}.ts` },
      output: "text",
      ok: at >= run % 3,
    })),
  );
  await page.goto("./");
  await openLab(page);
  await openFiles(page, [traceFile("runs.jsonl", steps)]);
  const panel = region(page, "Train");
  const train = panel.getByRole("button", { name: "Train on 24 open runs" });
  await panel.getByRole("radio", { name: "2%" }).check();
  await train.click();
  await expect(panel.getByRole("alert")).toContainText("at least 49 clean runs");

  const outcomes = (rows) =>
    panel
      .locator("input[type=file]")
      .first()
      .setInputFiles({
        name: "outcomes.csv",
        mimeType: "text/csv",
        buffer: Buffer.from(`session,outcome\n${rows.join("\n")}`),
      });
  await panel.getByRole("radio", { name: "10%" }).check();
  await outcomes(["other,pass"]);
  await train.click();
  await expect(panel.getByRole("alert")).toContainText("not open, such as other");

  await outcomes(ids.map((id, run) => `${id},${run < 20 ? "pass" : "fail"}`));
  await train.click();
  await expect(panel.getByRole("status")).toContainText("20 runs that passed");
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    panel.getByRole("button", { name: "Save the model" }).click(),
  ]);
  expect(JSON.parse(readFileSync(await download.path(), "utf8")).calibration.peaks).toHaveLength(20);

  await panel.getByRole("button", { name: "Use this model" }).click();
  await analysed(page);
  await expect(region(page, "False-alarm budget")).toContainText("of the 20 clean runs");
  await panel.getByRole("button", { name: "Back to the built-in model" }).click();
  await expect(region(page, "False-alarm budget")).not.toContainText("of the 20 clean runs");
});
