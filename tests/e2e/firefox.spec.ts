import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "@playwright/test";
import { FIREFOX, openInFirefox } from "./support/firefox.ts";
import { hostPage } from "./support/host.ts";

test.skip(!FIREFOX, "Firefox is not installed");

test("in Firefox, a folder's files open, and a stuck session gets its verdict and charts", async () => {
  const host = await hostPage();
  const page = await openInFirefox(host.url);
  try {
    const textOf = (selector) => () => page.evaluate(`document.querySelector("${selector}")?.textContent`);
    await expect.poll(textOf("main[aria-busy=false]")).toBeTruthy();
    // Firefox lets a program pick files, but no folder.
    const files = readdirSync("public/samples").map((name) => resolve("public/samples", name));
    await page.pick("input[type=file]", files);
    for (const name of ["Healthy", "Loop", "Cascade", "Recovery"]) {
      await expect.poll(textOf("nav[aria-label=Sessions]")).toContain(`${name} sample`);
    }
    await page.evaluate(`[...document.links].find((link) => link.textContent.includes("Loop sample")).click()`);
    await expect.poll(textOf("main[aria-busy=false]")).toMatch(/ since step \d+: npm test failed/);
    await expect
      .poll(() => page.evaluate(`document.querySelectorAll(".recharts-surface path").length`))
      .toBeGreaterThan(0);
    expect(page.errors).toEqual([]);
  } finally {
    await page.close();
    host.close();
  }
});
