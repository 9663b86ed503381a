import AxeBuilder from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";
import { launchOptions } from "./browser.ts";
import { hostPage } from "./host.ts";

export { expect };

/** `page.goto("./")` opens the built page on a static host. An uncaught error or a breach of the policy fails the test. */
export const test = base.extend({
  launchOptions: [launchOptions(), { scope: "worker" }],
  host: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const host = await hostPage();
      await use(host);
      host.close();
    },
    { scope: "worker" },
  ],
  baseURL: ({ host }, use) => use(host.url),
  page: async ({ page }, use) => {
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (line) => /Content.Security.Policy/i.test(line.text()) && faults.push(line.text()));
    await use(page);
    expect(faults).toEqual([]);
  },
});

export const region = (page, name) => page.getByRole("region", { name, exact: true });

/** A trace.jsonl of these records, for `openFiles`. */
export const traceFile = (name, records) => ({
  name,
  mimeType: "application/octet-stream",
  buffer: Buffer.from(records.map((record) => `${JSON.stringify(record)}\n`).join("")),
});

export const analysed = (page) => expect(page.getByRole("main")).toHaveAttribute("aria-busy", "false");

/** Picks files (paths, or from `traceFile`) and waits until they are analysed. */
export async function openFiles(page, files) {
  await page.getByLabel("Trace files").setInputFiles(files);
  await analysed(page);
}

export async function openFolder(page, folder) {
  const picker = page.getByLabel("Trace files");
  await picker.evaluate((input) => input.setAttribute("webkitdirectory", ""));
  await picker.setInputFiles(folder);
  await analysed(page);
  await picker.evaluate((input) => input.removeAttribute("webkitdirectory"));
}

/** Opens one of the first screen's samples: "Healthy", "Loop", "Cascade" or "Recovery". */
export async function openSample(page, name) {
  await page.goto("./");
  await page.getByRole("button", { name: new RegExp(`^${name}`) }).click();
  await expect(region(page, "Steps")).toBeVisible();
  await analysed(page);
}

export const showDetails = (page) =>
  page.getByRole("navigation", { name: "Panels" }).getByRole("button", { name: "Details" }).click();

export async function expectAccessible(page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`))).toEqual([]);
}

/** No text reaches past the window's edge, unless its line cuts it short with an ellipsis. */
export function expectToFit(page) {
  const overflowing = () =>
    [...document.querySelectorAll("main *, dialog *")]
      .filter((element) => element.textContent && !element.closest("svg"))
      .filter((element) => getComputedStyle(element.parentElement!).textOverflow !== "ellipsis")
      .filter((element) => element.getBoundingClientRect().right > innerWidth + 1)
      .map((element) => element.outerHTML.slice(0, 80));
  return expect.poll(() => page.evaluate(overflowing)).toEqual([]);
}
