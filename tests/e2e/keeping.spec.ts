/** Nothing that was typed or chosen is lost by a look at something else. */
import { claudeSession, WRAPPED } from "../support/history.ts";
import { expect, openFiles, openSample, region, test } from "./support/index.ts";

const visit = (page, name) => page.getByRole("navigation", { name: "Views" }).getByRole("link", { name }).click();

test("a reason stays with its own run, through other runs and other views", async ({ page }) => {
  await page.goto("./#view=review");
  const reason = region(page, "Run").getByLabel("Reason");
  const queue = region(page, "Queue").getByRole("button");
  await region(page, "Examples").getByRole("button", { name: "Escalated" }).click();
  await reason.fill("Ask for a breakdown");
  await region(page, "Examples").getByRole("button", { name: "For a person only" }).click();
  await expect(queue).toHaveCount(2);
  await expect(reason).toHaveValue("");
  await visit(page, "Lab");
  await visit(page, "Review");
  await queue.filter({ hasText: "invoice" }).click();
  await expect(reason).toHaveValue("Ask for a breakdown");
});

test("a search of the steps outlasts a visit to another view", async ({ page }) => {
  await openSample(page, "Loop");
  await page.getByLabel("Search steps").fill("npm");
  await page.getByLabel("Filter steps").selectOption("Failed");
  await visit(page, "Wall");
  await page.goBack();
  await expect(page.getByLabel("Search steps")).toHaveValue("npm");
  await expect(page.getByLabel("Filter steps")).toHaveValue("Failed");
});

for (const width of [1280, 390]) {
  test(`at ${width} px Back returns to a problem as it was left, and a new screen starts at its top`, async ({
    page,
  }) => {
    await page.setViewportSize({ width, height: 600 });
    await page.goto("./");
    const sessions = Array.from({ length: 30 }, (_, at) => claudeSession(at, WRAPPED, { cwd: `/work/app-${at % 10}` }));
    await openFiles(
      page,
      sessions.map(({ id, text }) => ({ name: `${id}.jsonl`, mimeType: "text/plain", buffer: Buffer.from(text) })),
    );
    await visit(page, "History");
    const problems = region(page, "Recurring problems");
    await problems.getByRole("button", { name: "4 more" }).click();
    await problems.getByRole("button", { expanded: false }).last().click();
    const example = problems.getByRole("link", { name: /^Task/ }).last();
    const name = await example.innerText();
    await example.click();
    await expect(region(page, "Verdict").getByRole("heading")).toBeInViewport({ ratio: 1 });
    await page.goBack();
    await expect(example).toHaveText(name);
    await expect(example).toBeInViewport();
    await visit(page, "History");
    await expect(page.getByRole("heading", { level: 1 })).toBeInViewport();
  });
}

test("Back changes the screen before any timer can note the old one's position in the new entry", async ({ page }) => {
  await openSample(page, "Loop");
  await visit(page, "Lab");
  await expect(page.getByRole("table", { name: "Values of the actions" })).toBeVisible();
  const scroller = page.locator("[data-scroller]");
  await scroller.evaluate((it) => {
    it.scrollTo(0, 400);
    document.querySelector<HTMLElement>("nav[aria-label=Sessions] a")!.click();
  });
  await expect(region(page, "Steps")).toBeVisible();
  const heading = await page.evaluate(() => {
    history.back();
    return new Promise((seen) => addEventListener("popstate", () => seen(document.querySelector("h1")?.textContent)));
  });
  expect(heading).toBe("Lab");
  await expect.poll(() => scroller.evaluate((it) => it.scrollTop)).toBe(400);
});
