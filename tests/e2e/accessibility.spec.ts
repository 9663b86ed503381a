import {
  expect,
  expectAccessible,
  expectToFit,
  openFiles,
  openSample,
  region,
  showDetails,
  test,
  traceFile,
} from "./support/index.ts";

for (const [colorScheme, width] of [
  ["light", 1280],
  ["dark", 375],
]) {
  test(`every view is accessible and fits, ${colorScheme} at ${width} px`, async ({ page }) => {
    test.slow();
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await page.setViewportSize({ width, height: 800 });
    const check = (name, sign) =>
      test.step(name, async () => {
        await expect(sign).toBeVisible();
        await expectAccessible(page);
        await expectToFit(page);
      });
    const visit = (name) => page.getByRole("navigation", { name: "Views" }).getByRole("link", { name }).click();
    const dialog = page.getByRole("dialog");

    await page.goto("./");
    await check("first screen", page.getByRole("button", { name: "Choose files" }));
    await openSample(page, "Loop");
    await showDetails(page);
    await expect(region(page, "Receipt")).toBeVisible();
    await check("session", page.getByRole("img", { name: /^Posture states/ }));
    for (const [key, words] of [
      [",", "False-alarm budget"],
      ["?", "Next incident"],
      ["e", "jwt expired"],
    ]) {
      await page.keyboard.press(key);
      await check(key, dialog.getByText(words));
      await page.keyboard.press("Escape");
      await expect(dialog).toBeHidden();
    }
    await page.getByRole("button", { name: "Export", exact: true }).click();
    await check("export", dialog.getByText("Found nothing to mask"));
    await page.keyboard.press("Escape");

    await visit("Wall");
    await check("wall", page.getByRole("heading", { level: 1, name: "Wall" }));
    await visit("Runs");
    await check("runs", region(page, "Release gate"));
    await visit("Review");
    await page.getByRole("button", { name: "Escalated" }).click();
    await expect(region(page, "Run")).toBeInViewport();
    await check("review", page.getByRole("button", { name: "Approve" }));
    await visit("Lab");
    await check("lab", page.getByRole("table", { name: "Values of the actions" }));
  });
}

test("the first Tab offers to skip the sidebar", async ({ page }) => {
  await page.goto("./");
  await expect(page.getByRole("button", { name: "Choose files" })).toBeVisible();
  await page.keyboard.press("Tab");
  await expect(page.getByRole("button", { name: "Skip to content" })).toBeInViewport();
  await page.keyboard.press("Enter");
  await page.keyboard.press("Tab");
  await expect(page.getByRole("button", { name: "Choose files" })).toBeFocused();
});

test("no name is long enough to push a view out of the window", async ({ page }) => {
  const name = "Unbroken".repeat(60);
  const call = { type: "tool", name, input: { command: name }, output: `Error: ${name}`, ok: false, tokens: 900 };
  await page.setViewportSize({ width: 375, height: 800 });
  await page.goto("./");
  await openFiles(
    page,
    traceFile("long.jsonl", [
      { type: "session", version: 1, cwd: `/code/${name}`, model: name },
      { type: "user", text: name },
      ...Array.from({ length: 12 }, () => call),
    ]),
  );
  const fits = async (sign) => {
    await expect(sign).toBeVisible();
    await expect.poll(() => page.locator("[data-scroller]").evaluate((it) => it.scrollWidth - it.clientWidth)).toBe(0);
  };
  await fits(region(page, "Incidents"));
  await page.getByRole("link", { name: "History" }).click();
  await fits(region(page, "Cost"));
  await page.getByRole("link", { name: "Runs" }).click();
  await fits(region(page, "All runs"));
  await page.getByLabel("Search all sessions").fill("Unbroken*");
  await fits(page.getByRole("list", { name: "Hits" }).getByRole("heading"));
});
