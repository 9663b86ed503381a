import { readFileSync } from "node:fs";
import { toolLines } from "../support/analyse.ts";
import { DATA, dataPath } from "../support/data.ts";
import {
  analysed,
  expect,
  expectAccessible,
  openFiles,
  openSample,
  region,
  showDetails,
  test,
  traceFile,
} from "./support/index.ts";
import { longTrace } from "./support/long-trace.ts";

const PANELS = ["Steps", "Belief simplex", "CUSUM", "Posture", "Incidents", "Review"];
const cursor = (page) => page.getByRole("slider", { name: "Step" });
const rows = (page) => page.getByRole("listbox").getByRole("option");
const detail = (page) => page.getByRole("article", { name: "Selected step" });
const atStep = (page, step) => expect(cursor(page)).toHaveAttribute("aria-valuenow", String(step));

async function expectEveryPanel(page, steps) {
  for (const name of PANELS) await expect(region(page, name)).toBeVisible();
  await expect(region(page, "Steps")).toContainText(`${steps} steps`);
  await expect(region(page, "Belief simplex").getByRole("img")).toHaveAccessibleName(/Healthy [\d.]+%/);
  await expect(region(page, "CUSUM").locator(".recharts-area-curve").first()).toHaveAttribute("d", /^M.+L/);
  for (const name of ["Task graph", "Why this action"]) await expect(region(page, name)).toHaveCount(0);
  await showDetails(page);
  await expect(region(page, "Hawkes intensities").locator(".recharts-area-curve")).toHaveAttribute("d", /^M.+L/);
  await expect(region(page, "Why this action").getByRole("cell", { name: /\d\.\d\d/ })).toHaveCount(8);
  await expect(page.getByRole("alert")).toHaveCount(0);
}

test("a trace shows its verdict and every panel, and asks nothing of any other host", async ({ page, baseURL }) => {
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.goto("./");
  await openFiles(page, "public/samples/loop.jsonl");
  await expectEveryPanel(page, 36);
  await expect(region(page, "Verdict")).toContainText(/since step (1[6-9]|2\d)/);
  await expect(region(page, "Tokens and time")).toContainText(/Tokens[\d.]+K/);
  expect(requests.filter((url) => !url.startsWith(baseURL))).toEqual([]);
});

test("a real Claude Code session shows its 167 steps", async ({ page }) => {
  test.skip(!DATA, "needs DRIFTWATCH_DATA");
  await page.goto("./");
  await openFiles(page, dataPath("formats/samples/claude-code/v1.0.98-long-inline-sidechains.jsonl"));
  await expectEveryPanel(page, 167);
});

for (const [sample, verdict] of [
  ["Healthy", /^On track/],
  ["Cascade", /since step/],
  ["Recovery", /^Back on track/],
]) {
  test(`the ${sample} sample is judged as its card says`, async ({ page }) => {
    await openSample(page, sample);
    await expect(region(page, "Verdict").getByRole("heading")).toHaveText(verdict);
  });
}

test("advice and the handover note can be copied", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await openSample(page, "Loop");
  const copied = () => page.evaluate(() => navigator.clipboard.readText());
  await region(page, "Verdict").getByRole("button", { name: "Copy handover note" }).click();
  await expect.poll(copied).toContain("Users are logged out after an hour");
  await region(page, "Verdict").getByRole("button", { name: "Copy advice" }).click();
  await expect.poll(copied).not.toContain("Users are logged out");
  await expect(region(page, "Verdict")).toContainText((await copied()).replaceAll("`", ""));
});

test("keys, the ribbon and replay move one cursor, which a reload keeps", async ({ page }) => {
  await openSample(page, "Loop");
  await atStep(page, 36);
  await page.keyboard.press("n");
  await atStep(page, /since step (\d+)/.exec(await region(page, "Verdict").innerText())[1]);
  for (const key of ["Home", "j", "j", "ArrowRight", "k"]) await page.keyboard.press(key);
  await expect(detail(page)).toContainText("Step 3 · Read");
  await expect(rows(page).filter({ hasText: "src/auth/session.ts" })).toHaveAttribute("aria-selected", "true");

  const { width } = await cursor(page).boundingBox();
  await cursor(page).click({ position: { x: (width * 11.5) / 36, y: 10 } });
  await expect(detail(page).locator("[data-kind=added]")).toContainText("30 * 86400");
  await expect(page).toHaveURL(/step=12$/);
  await page.reload();
  await atStep(page, 12);

  await page.getByRole("button", { name: /Replay speed/ }).dblclick();
  await page.getByRole("button", { name: "Play", exact: true }).click();
  await atStep(page, 36);
  await expect(page.getByRole("button", { name: "Play", exact: true })).toBeVisible();

  await page.keyboard.press("+");
  await expect(page.getByRole("button", { name: "Steps 19 to 36" }).first()).toBeVisible();
  await page.keyboard.press("?");
  await expect(page.getByRole("dialog")).toContainText("Next incident");
});

test("steps can be searched by their output, and filtered by status and agent", async ({ page }) => {
  await openSample(page, "Loop");
  await page.getByLabel("Search steps").fill("MAXAGE: 3600");
  await expect(rows(page)).toHaveText([/^9Read/, /^12Edit/]);
  await page.getByLabel("Search steps").fill("no such text");
  await expect(region(page, "Steps")).toContainText("No step matches");
  await page.getByLabel("Search steps").fill("");
  await page.getByLabel("Filter steps").selectOption("Failed");
  await expect(rows(page)).toHaveCount(11);
  await page.getByLabel("Filter steps").selectOption("All steps");
  await page.getByLabel("Agent", { exact: true }).selectOption("Trace how tokens reach the server");
  await expect(rows(page)).toHaveText([/^Brief/, /^8Grep/, /^9Read/, /^10Read/, /^11Read/, /^Reply/]);
  await rows(page).last().click();
  await expect(detail(page)).toContainText("Both travel as cookies");
});

test("a trace's text stays text, and a huge output is shortened but can be saved whole", async ({ page }) => {
  const markup = '<img src="picture.png"><b>bold</b>';
  const output = `${markup}${"x".repeat(3e6)}the end`;
  await page.goto("./");
  await openFiles(
    page,
    traceFile("markup.jsonl", [
      { type: "user", text: markup },
      { type: "tool", name: markup, input: { command: markup }, output, ok: true },
    ]),
  );
  await expect(detail(page)).toContainText(/<b>bold<\/b>x+\s\[… [\d,]+ characters left out …\]\sx+the end/);
  await expect(page.getByRole("main").locator('img, b:text("bold")')).toHaveCount(0);
  const saving = page.waitForEvent("download");
  await page.getByRole("button", { name: /Save the whole step/ }).click();
  expect(readFileSync(await (await saving).path(), "utf8").endsWith(output)).toBe(true);
});

test("a list taller than a browser allows reaches both its ends, and its alarms survive downsampling", async ({
  page,
}) => {
  test.slow();
  await page.goto("./");
  await page.getByLabel("Trace files").setInputFiles({
    name: "long.jsonl",
    mimeType: "text/plain",
    buffer: Buffer.from(longTrace(310_000).replace(/"time":.*?"name"/g, '"name"')),
  });
  await expect(page.getByRole("main")).toHaveAttribute("aria-busy", "false", { timeout: 200_000 });
  await expect(rows(page).last()).toHaveText(/^310000/);
  await expect(rows(page).last()).toBeInViewport({ ratio: 0.9 });
  await page.getByRole("listbox").evaluate((list) => list.scrollTo(0, 0));
  await expect(rows(page).first()).toHaveText(/^1edit/);
  await page.keyboard.press("End");
  await expect(rows(page).last()).toHaveText(/^310000/);
  await page.keyboard.press("n");
  await expect(page.getByRole("option", { selected: true }).filter({ hasText: /^250\d/ })).toBeInViewport();
  expect(await rows(page).count()).toBeLessThan(40);
  const dots = await region(page, "CUSUM").locator(".recharts-line-curve").first().getAttribute("d");
  expect(dots.match(/M/g).length).toBeGreaterThanOrEqual(310_000 / 5000);
});

test("settings judge the session anew and survive a reload", async ({ page }) => {
  await openSample(page, "Loop");
  await showDetails(page);
  const values = region(page, "Why this action").getByRole("cell").first();
  const before = await values.innerText();
  await page.getByRole("button", { name: "Settings" }).click();
  await page.getByRole("radio", { name: "Conservative" }).check();
  await expect(values).not.toHaveText(before);
  await page.getByRole("radio", { name: "POMCP" }).check();
  const choosing = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Load a model" }).click();
  await (await choosing).setFiles(traceFile("model.json", [{ version: 1 }]));
  await expect(page.getByRole("alert")).toContainText("model.json");
  await page.reload();
  await analysed(page);
  await showDetails(page);
  await expect(region(page, "Why this action")).toContainText("POMCP (decides)");
  await expect(values).not.toHaveText(before);
});

test("each planner's values are its own, whichever of them decides", async ({ page }) => {
  await openSample(page, "Loop");
  await showDetails(page);
  const why = region(page, "Why this action");
  const cells = why.getByRole("cell", { name: /\d\.\d\d/ });
  await expect(cells).toHaveCount(8);
  const underGrid = await cells.allTextContents();
  const column = (at) => underGrid.filter((_, cell) => cell % 2 === at);
  expect(column(0)).not.toEqual(column(1));
  await page.getByRole("button", { name: "Settings" }).click();
  await page.getByRole("radio", { name: "POMCP" }).check();
  await page.keyboard.press("Escape");
  await analysed(page);
  await expect(why).toContainText("POMCP (decides)");
  await expect(cells).toHaveText(underGrid);
});

test("a link or a digit goes to a panel, and Tab goes on from there", async ({ page }) => {
  await openSample(page, "Loop");
  const posture = region(page, "Posture");
  await expect(posture.getByRole("img", { name: /^Posture states/ })).toBeVisible();
  await expect(posture).not.toBeInViewport();
  await page.getByRole("navigation", { name: "Panels" }).getByRole("button", { name: "Posture" }).click();
  await expect(posture).toBeInViewport({ ratio: 0.9 });
  await page.keyboard.press("Tab");
  await expect(posture.getByRole("button").first()).toBeFocused();
  await page.keyboard.press("4");
  await expect(region(page, "CUSUM")).toBeInViewport({ ratio: 0.9 });
});

test("the charts and the simplex keep the cursor, under a zoom and with one agent chosen", async ({ page }) => {
  await openSample(page, "Loop");
  const line = (name) => region(page, name).locator("[class*=cursor]").first();
  const belief = region(page, "Belief simplex").getByRole("img");
  for (const key of ["+", "Home"]) await page.keyboard.press(key);
  await expect(page.getByRole("button", { name: "Steps 1 to 18" })).toBeVisible();
  await expect(line("CUSUM")).toBeAttached();
  for (const key of ["0", "End"]) await page.keyboard.press(key);

  await page.getByLabel("Agent", { exact: true }).selectOption("Trace how tokens reach the server");
  await atStep(page, 11);
  await cursor(page).press("End");
  await atStep(page, 36);
  await expect(detail(page)).toContainText("Step 36");
  for (const name of ["CUSUM", "Posture"]) await expect(line(name)).toBeAttached();
  await expect(belief).toHaveAccessibleName(/Healthy (9\d|100)%/);
});

test("an alarm that the costs make no incident of is not denied", async ({ page }) => {
  const costs = { degraded: 0.01, broken: 0.01, gather: 50, correct: 50, escalate: 50 };
  const settings = JSON.stringify({ state: { costs }, version: 1 });
  await page.addInitScript((text) => localStorage.setItem("driftwatch-settings", text), settings);
  await openSample(page, "Loop");
  await expect(region(page, "Incidents")).toContainText("None. The CUSUM alarmed");
  await expect(page.getByRole("main")).not.toContainText(/never crossed|no pattern that raised an alarm/);
});

test("turns lead to their prompts, reviews and steps", async ({ page }) => {
  const turn = (at) => [
    { type: "user", text: `Job ${at}` },
    ...toolLines(`edit src/part${at}.ts, test`, () => ({ tokens: 500 })),
    { type: "assistant", text: `Finished job ${at}.` },
  ];
  await page.goto("./");
  await openFiles(page, traceFile("turns.jsonl", Array.from({ length: 100 }, (_, at) => turn(at + 1)).flat()));
  await page.getByRole("radio", { name: "100 turns" }).check();
  const chosen = rows(page).and(page.locator("[aria-selected=true]"));
  await expect(chosen).toHaveText(/^100Job 1001K tokens1 file changed.*2 steps$/);
  await page.getByRole("listbox").press("Home");
  await expect(chosen).toContainText("1Job 11K");
  await page.keyboard.press("ArrowDown");
  await atStep(page, 3);
  await expect(detail(page)).toContainText("Turn 2Job 2ReplyFinished job 2.");
  await expect(region(page, "Review").getByRole("list", { name: "Files changed" })).toHaveText(/^src.part2\.ts[^s]*$/);
  await expectAccessible(page);
  await page.keyboard.press("Enter");
  await expect(rows(page).filter({ hasText: "src/part2.ts" })).toBeInViewport();
  await page.keyboard.press("End");
  await expect(region(page, "Review")).toContainText("100 files changed");
});

test("a step can be enlarged, and scrolled from the keyboard", async ({ page }) => {
  const output = Array.from({ length: 200 }, (_, line) => `line ${line}`).join("\n");
  await page.goto("./");
  await openFiles(
    page,
    traceFile(
      "long.jsonl",
      toolLines("read, sh", () => ({ output })),
    ),
  );
  const scrolled = () => page.evaluate(() => document.activeElement.scrollTop);
  await detail(page).locator("[tabindex]").press("End");
  await expect.poll(scrolled).toBeGreaterThan(2000);
  await page.keyboard.press("k");
  await expect(detail(page)).toContainText("Step 1");
  await page.keyboard.press("e");
  await expect(page.getByRole("dialog", { name: "Step 1 · Read" })).toContainText("line 199");
  await page.keyboard.press("End");
  await expect.poll(scrolled).toBeGreaterThan(2000);
  await page.keyboard.press("Escape");
  await atStep(page, 1);
});

test("on a phone a sample opens at its verdict, and a step's link shows the step", async ({ page }) => {
  await page.setViewportSize({ width: 375, height: 667 });
  await openSample(page, "Recovery");
  await expect(region(page, "Verdict").getByRole("heading")).toBeInViewport({ ratio: 1 });
  expect((await page.getByRole("main").boundingBox()).y).toBeLessThan(90);
  await expect(page.getByRole("link", { name: "Lab" })).toBeInViewport({ ratio: 1 });
  await region(page, "Verdict").getByRole("button").first().click();
  await expect(page.getByRole("listbox")).toBeInViewport({ ratio: 0.9 });

  await page.getByRole("link", { name: "Wall" }).click();
  const entry = page.getByRole("navigation", { name: "Sessions" }).getByRole("link");
  await page.getByRole("button", { name: "1 session" }).click();
  await entry.click();
  await expect(region(page, "Verdict").getByRole("heading")).toBeInViewport({ ratio: 1 });
  await expect(entry).toBeHidden();
});
