// How smoothly the session screen follows a drag along the ribbon of a long session.
import { writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { launchOptions } from "../e2e/support/browser.ts";
import { hostPage } from "../e2e/support/host.ts";
import { longTrace } from "../e2e/support/long-trace.ts";
import { scratch } from "../support/cli.ts";

const FRAMES = 240;

/** Runs in the page, with the mouse button down. Moves once a frame, and counts the frames in which the steps moved too. */
async function sweep({ frames, distance }) {
  const track = document.querySelector("[role=slider]").firstElementChild;
  const { left, top, width } = track.getBoundingClientRect();
  const start = await new Promise(requestAnimationFrame);
  let [now, shown, followed] = [start, "", 0];
  for (let frame = 0; frame < frames; frame++) {
    const clientX = left + (distance * width * frame) / frames;
    track.dispatchEvent(new PointerEvent("pointermove", { bubbles: true, pointerId: 1, clientX, clientY: top }));
    now = await new Promise(requestAnimationFrame);
    const chosen = document.querySelector("[role=listbox]").getAttribute("aria-activedescendant");
    if (chosen !== shown) followed += 1;
    shown = chosen;
  }
  return { rate: (1000 * frames) / (now - start), followed: (1000 * followed) / (now - start) };
}

export default async function ({ report, full }) {
  const [host, browser, folder] = [await hostPage(), await chromium.launch(launchOptions()), scratch()];
  try {
    for (const steps of full ? [100_000, 1_000_000] : [100_000]) {
      const path = join(folder, "long.jsonl");
      writeFileSync(path, longTrace(steps));
      const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
      await page.goto(host.url);
      await page.getByLabel("Trace files").setInputFiles(path);
      await page.locator("main[aria-busy=false] [role=slider]").hover({ timeout: 600_000 });
      await page.mouse.down();
      const still = await page.evaluate(sweep, { frames: FRAMES / 4, distance: 0 });
      const { rate, followed } = await page.evaluate(sweep, { frames: FRAMES, distance: 1 });
      const name = `scrubbing ${steps.toLocaleString("en")} steps`;
      const baseline = { name: "a still page", value: still.rate };
      report({ name, value: rate, unit: "frames/s", baseline, atLeast: 0.95 });
      report({ name: `${name}: the list follows`, value: followed, unit: "times/s" });
      await page.close();
    }
  } finally {
    await browser.close();
    host.close();
    await rm(folder, { recursive: true });
  }
}
