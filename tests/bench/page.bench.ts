import { existsSync, readFileSync } from "node:fs";
import { chromium } from "@playwright/test";
import { launchOptions } from "../e2e/support/browser.ts";
import { hostPage } from "../e2e/support/host.ts";
import { generate, SHAPES } from "./generate.ts";
import { floor, median, time, tracesIn } from "./measure.ts";

/** Runs in the page: milliseconds from the moment that files are picked until each thing is on screen. */
const WATCH = `window.timings = new Promise((resolve) => {
  addEventListener("change", () => {
    const start = performance.now();
    const seen = { longestTask: 0 };
    new PerformanceObserver((list) => {
      // The task that fires this event began earlier, with the browser building its list of files.
      for (const { startTime, duration } of list.getEntries()) {
        seen.longestTask = Math.max(seen.longestTask, startTime + duration - Math.max(start, startTime));
      }
    }).observe({ type: "longtask" });
    const look = () => {
      const now = performance.now() - start;
      if (document.querySelector("[role=listbox] [role=option]")) seen.firstSteps ??= now;
      const drawn = window.isList || document.querySelector(".recharts-surface path");
      if (!drawn || document.querySelector("main").ariaBusy !== "false") return requestAnimationFrame(look);
      seen.finished = now;
      setTimeout(() => resolve(seen), 300);
    };
    requestAnimationFrame(look);
  }, { capture: true, once: true });
}); undefined`;

/** The most memory that the tab's process, workers included, ever held. Only Linux tells. */
async function peakMegabytes(browser) {
  if (!existsSync("/proc/self/status")) return undefined;
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const peaks = processInfo
    .filter(({ type }) => type === "renderer")
    .map(({ id }) => Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, "utf8"))[1]) / 1024);
  return Math.max(...peaks);
}

/** Each load has a browser of its own, so that no code is warm and no memory is left over. */
async function load(url, folder, isList) {
  const browser = await chromium.launch(launchOptions());
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await page.goto(url);
    // A person moves the pointer before dropping anything, which is when the page fetches the session screen.
    await page.mouse.move(400, 400);
    await page.waitForLoadState("networkidle");
    await page.evaluate(`window.isList = ${isList}; ${WATCH}`);
    await page.getByLabel("Trace files").setInputFiles(tracesIn(folder));
    return { ...(await page.evaluate("window.timings")), memory: await peakMegabytes(browser) };
  } finally {
    await browser.close();
  }
}

async function measure(url, shape, megabytes, rounds) {
  const folder = generate(shape, megabytes);
  const runs = [];
  for (let round = 0; round < rounds; round++) {
    runs.push({ floor: await time(() => floor(folder)), ...(await load(url, folder, shape === "sessions")) });
  }
  return Object.fromEntries(Object.keys(runs[0]).map((name) => [name, median(runs.map((run) => run[name]))]));
}

export default async function ({ report, full }) {
  const host = await hostPage();
  try {
    const finished = {};
    for (const shape of Object.keys(SHAPES)) {
      const run = await measure(host.url, shape, 100, 3);
      const baseline = { name: "the floor", value: run.floor };
      finished[shape] = run.finished;
      report({ name: `100 MB, ${shape}: drop to finished`, value: run.finished, unit: "ms", baseline, atMost: 2.5 });
      if (run.firstSteps) report({ name: "  first steps", value: run.firstSteps, unit: "ms", baseline, atMost: 0.5 });
      report({ name: "  longest main-thread task (0: none over 50)", value: run.longestTask, unit: "ms", atMost: 100 });
      if (run.memory) report({ name: "  peak memory of the tab", value: run.memory, unit: "MB", atMost: 400 });
    }
    if (!full) return;
    const run = await measure(host.url, "typical", 1000, 1);
    const baseline = { name: "100 MB", value: finished.typical };
    report({ name: "1 GB, typical: drop to finished", value: run.finished, unit: "ms", baseline, atMost: 12 });
    if (run.memory) report({ name: "  peak memory of the tab", value: run.memory, unit: "MB" });
  } finally {
    host.close();
  }
}
