// The page's other features, on a dropped folder: the field corpus if DRIFTWATCH_DATA names it, or else generated sessions.
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { launchOptions } from "../e2e/support/browser.ts";
import { hostPage } from "../e2e/support/host.ts";
import { generate } from "./generate.ts";
import { time } from "./measure.ts";

/** Playwright's own waiting backs off to half a second, so the page looks for itself. */
const until = (page, selector, text = "") =>
  page.waitForFunction(
    ([selector, text]) =>
      new RegExp(text).test(document.querySelector(selector)?.textContent ?? "") && !!document.querySelector(selector),
    [selector, text],
  );

const showView = (page, name) =>
  page.getByRole("navigation", { name: "Views" }).getByRole("link", { name }).dispatchEvent("click");

async function search(page, word) {
  await page.getByLabel("Search all sessions").fill(word);
  await until(page, "main", word);
}

const FEATURES = {
  async "another session, to its charts"(page) {
    await page.evaluate(() => document.querySelector("[data-panel=CUSUM]").setAttribute("data-old", ""));
    const others = page.locator("nav[aria-label=Sessions] a:not([aria-current])");
    await others
      .filter({ hasText: /\d\d steps/ })
      .first()
      .dispatchEvent("click");
    await until(page, "[data-panel=CUSUM]:not([data-old]) .recharts-surface path");
  },
  async "its export"(page) {
    await page.getByRole("button", { name: "Export", exact: true }).dispatchEvent("click");
    await until(page, "dialog", "Masked:|Found nothing");
    await page.keyboard.press("Escape");
  },
  async Runs(page) {
    await showView(page, "Runs");
    await until(page, "main tr, main [role=row]");
  },
  async "History, the first time"(page) {
    await showView(page, "History");
    await until(page, "[data-panel=Cost]");
  },
  "the first search that reads every session": (page) => search(page, "unheardof"),
  "the next": (page) => search(page, "neverseen"),
};

export default async function ({ report }) {
  const { DRIFTWATCH_DATA } = process.env;
  const folder = DRIFTWATCH_DATA ? join(DRIFTWATCH_DATA, "field") : generate("sessions", 100);
  const [host, browser] = [await hostPage(), await chromium.launch(launchOptions())];
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await page.goto(host.url);
    const picker = page.getByLabel("Trace files");
    await picker.evaluate((input) => Object.assign(input, { webkitdirectory: true }));
    const opening = await time(async () => {
      await picker.setInputFiles(folder);
      await until(page, "main[aria-busy=false] [data-panel=CUSUM]");
    });
    for (const [name, use] of Object.entries(FEATURES)) {
      report({ name, value: await time(() => use(page)), unit: "ms", baseline: { name: "opening", value: opening } });
    }
  } finally {
    await browser.close();
    host.close();
  }
}
