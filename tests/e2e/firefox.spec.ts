import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { scratch } from "../support/cli.ts";
import { FIREFOX, openInFirefox } from "./support/firefox.ts";
import { hostPage } from "./support/host.ts";

test.skip(!FIREFOX, "Firefox is not installed");

test("in Firefox, a dropped folder opens, and a stuck session gets its verdict and charts", async () => {
  const host = await hostPage();
  const page = await openInFirefox(host.url);
  try {
    const textOf = (selector) => () => page.evaluate(`document.querySelector("${selector}")?.textContent`);
    await expect.poll(textOf("main[aria-busy=false]")).toBeTruthy();
    const folder = scratch();
    cpSync("public/samples", join(folder, "nested"), { recursive: true });
    await page.drop(folder);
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
