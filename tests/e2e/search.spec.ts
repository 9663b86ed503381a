import { rmSync } from "node:fs";
import { join } from "node:path";
import { append, failing, fine, prompt, times } from "../support/agents.ts";
import { scratch } from "../support/cli.ts";
import { serve } from "../support/server.ts";
import { expect, expectAccessible, openFiles, region, test, traceFile } from "./support/index.ts";

const install = failing({ input: { command: "pip install <b>flask</b>" } });
const run = (title) => [prompt(title), ...times(4, fine), install, ...times(3, (n) => fine(10 + n))];
const hits = (page) => page.getByRole("list", { name: "Hits" });

test("dropped files are searched with no server, and a hit opens at its step", async ({ page }) => {
  await page.goto("./");
  await openFiles(page, [
    traceFile("a.jsonl", run("Set up the API")),
    traceFile("b.jsonl", [prompt("Other"), fine(1)]),
  ]);
  await page.getByRole("main").focus();
  await page.keyboard.press("s");
  await page.keyboard.type("failed: pip inst");
  await expect(hits(page).getByRole("heading")).toHaveText(["Set up the API"]);
  await expectAccessible(page);
  await hits(page)
    .getByRole("link", { name: /pip install <b>flask/ })
    .click();
  await expect(region(page, "Steps")).toBeVisible();
  await expect(page).toHaveURL(/step=5/);
  await page.goBack();
  await expect(page.getByLabel("Search all sessions")).toHaveValue("failed: pip inst");
  await page.getByLabel("Search all sessions").fill("since:soon");
  await expect(page.getByRole("main")).toContainText('"soon" is not a date');
});

test("the wall finds sessions by their commands, and a hit opens after its transcript has gone", async ({ page }) => {
  const folder = scratch();
  append(join(folder, "a.jsonl"), run("Set up the API"));
  append(join(folder, "b.jsonl"), [prompt("Other"), fine(1)]);
  const server = await serve([folder]);
  try {
    await page.goto(server.url);
    const cards = page.getByRole("main").getByRole("heading", { level: 3 });
    await expect(cards).toHaveCount(2);
    await page.getByLabel("Search sessions").fill("pip install");
    await expect(cards).toHaveText(["Set up the API"]);
    await cards.getByRole("link").click();
    await page.goBack();
    await expect(page.getByLabel("Search sessions")).toHaveValue("pip install");
    rmSync(join(folder, "a.jsonl"));
    await page.getByRole("button", { name: "Show the steps that match" }).click();
    await expect(hits(page)).toContainText("Transcript gone");
    await hits(page)
      .getByRole("link", { name: /pip install/ })
      .click();
    await expect(region(page, "Steps").locator("[aria-current]")).toContainText("pip install <b>flask</b>");
    await expectAccessible(page);
  } finally {
    await server.stop();
  }
});
