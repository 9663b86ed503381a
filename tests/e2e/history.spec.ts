import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "../support/cli.ts";
import { claudeSession, passes, saveSessions, several, WRAPPED } from "../support/history.ts";
import { serve } from "../support/server.ts";
import { expect, expectAccessible, openFiles, region, test } from "./support/index.ts";

const asFile = ({ id, text }) => ({ name: `${id}.jsonl`, mimeType: "text/plain", buffer: Buffer.from(text) });
const reading = (size) => ({ ...passes(`cat ${size}.txt`), usage: { input_tokens: size } });

test("History of dropped files opens the sessions behind a figure, and keeps a mark", async ({ page }) => {
  await page.goto("./#view=history");
  await openFiles(page, several(4, WRAPPED).map(asFile));
  const problems = region(page, "Recurring problems");
  await expect(problems).toContainText("Run tests with bun run test, not rtk bun run test.");
  await expect(region(page, "Cost")).toContainText("claude-sonnet-4-5$0.04");
  await expectAccessible(page);
  await problems.getByRole("button", { name: "Mark as dealt with" }).dblclick({ delay: 200 });
  await problems.getByRole("link", { name: /4 of 4 sessions before, no session since/ }).click();
  await page.getByRole("table").getByRole("link", { name: "Task 2" }).click();
  await expect(page).toHaveURL(/view=session.*00000002.*step=1/);
});

test("History is the first screen, and adds a line once its difference was seen", async ({ page }) => {
  const home = scratch();
  const cwd = join(home, "shop");
  mkdirSync(cwd);
  writeFileSync(join(cwd, "AGENTS.md"), "- Be brief\r\n");
  saveSessions(home, several(5, WRAPPED, { cwd }));
  const server = await serve([], { home });
  try {
    await page.goto(server.url);
    await page.getByRole("button", { name: "Add to project…" }).click({ timeout: 20_000 });
    await expect(page.getByRole("dialog")).toContainText(/AGENTS\.md.*Be brief.*Run tests with/s);
    await page.getByRole("button", { name: /^Add it/ }).click();
    await expect(region(page, "Recurring problems")).toContainText("sessions before");
    expect(readFileSync(join(cwd, "AGENTS.md"), "utf8")).toMatch(/^- Be brief\r\n- Run tests .*\r\n$/);
  } finally {
    await server.stop();
  }
});

test("a figure opens its sessions, a page at a time, and Back returns from one that is not on the wall", async ({
  page,
}) => {
  const home = scratch();
  saveSessions(home, [...several(55, WRAPPED), claudeSession(60, WRAPPED, { cwd: "/work/blog" })]);
  const server = await serve([], { home });
  try {
    await page.goto(server.url);
    await region(page, "Cost").getByRole("link", { name: /^shop/ }).click({ timeout: 30_000 });
    await expect(region(page, "Sessions")).toContainText("55 sessions", { timeout: 20_000 });
    await expectAccessible(page);
    await page.getByRole("button", { name: "Older" }).click();
    const titles = page.getByRole("table").getByRole("link");
    await expect(titles).toHaveText(["Task 4", "Task 3", "Task 2", "Task 1", "Task 0"]);
    await titles.last().click();
    await expect(region(page, "Steps")).toContainText("rtk bun run test");
    await expect(page.getByRole("navigation", { name: "Sessions" })).toHaveAttribute("data-count", "1");
    await page.goBack();
    await expect(titles).toHaveCount(5);
    await page.getByRole("button", { name: /Remove the filter/ }).click();
    await expect(titles.first()).toHaveText("Task 60");
  } finally {
    await server.stop();
  }
});

test("the wall warns of a full context and a budget, and the session charts what filled it", async ({ page }) => {
  const home = scratch();
  const steps = [20_000, 30_000, 160_000, 170_000].map(reading);
  saveSessions(home, [claudeSession(0, steps, { start: Date.now() - 45_000 })]);
  const server = await serve(["--max-tokens", "300k"], { home });
  try {
    await page.goto(server.url);
    await expect(page.getByRole("main")).toContainText(/Over budget.*Context 85% full/s, { timeout: 20_000 });
    await page.getByRole("main").getByRole("link", { name: "Task 0" }).click();
    const panel = region(page, "Tokens and time");
    await expect(panel).toContainText("Context: 170K of 200K tokens (85%). About 0 more steps fit");
    await expect(panel.getByRole("listitem").first()).toContainText("+130K2Bash cat 30000.txt");
    await expect(panel).toContainText("Cost$1.15");
  } finally {
    await server.stop();
  }
});
