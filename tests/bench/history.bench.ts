// With --full: 1 GB of history. CCUSAGE names the program of ccusage@20.0.24, which is installed outside the project.
// With DRIFTWATCH_DATA, it also replays the hints on the field sessions.
import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { readSessions } from "../../src/node/cli/sessions.ts";
import { summaryOf } from "../../src/session/session.ts";
import { launchOptions } from "../e2e/support/browser.ts";
import { CLI, scratch } from "../support/cli.ts";
import { replayHints } from "../support/hint-replay.ts";
import { serve } from "../support/server.ts";
import { generate } from "./generate.ts";
import { median, race, time } from "./measure.ts";

function run(home, program, ...args) {
  const env = { HOME: home, PATH: process.env.PATH };
  const { status, stderr } = spawnSync(program, args, { env, stdio: ["ignore", "ignore", "pipe"] });
  if (status !== 0) throw new Error(`${program} exited with ${status}: ${stderr}`);
}

async function view(report, home, folder) {
  const server = await serve([folder], { home });
  const browser = await chromium.launch(launchOptions());
  try {
    const page = await browser.newPage();
    const shown = () => page.waitForFunction(() => document.querySelector('[data-panel="Recurring problems"]'));
    await page.goto(`${server.url}#view=lab`);
    await page.waitForTimeout(2000);
    const [clicks, loads] = [[], []];
    for (let round = 0; round < 5; round++) {
      await page.evaluate(() => (location.hash = "view=lab"));
      await page.getByRole("heading", { name: "Lab", exact: true }).waitFor();
      clicks.push(await time(() => page.evaluate(() => (location.hash = "view=history")).then(shown)));
    }
    for (let round = 0; round < 5; round++)
      loads.push(await time(() => page.reload({ waitUntil: "commit" }).then(shown)));
    report({ name: "  the view, from the first click", value: clicks[0], unit: "ms", atMost: 500 });
    report({ name: "  the view, from a load of the page", value: median(loads), unit: "ms", atMost: 500 });
  } finally {
    await browser.close();
    await server.stop();
  }
}

async function hints(report, folder) {
  const files = readdirSync(folder).flatMap((name) => (name.endsWith(".jsonl.gz") ? join(folder, name) : []));
  const digests = [];
  for await (const session of readSessions(files, { keep: "text" })) {
    digests.push({ summary: summaryOf(session), setbacks: session.setbacks });
  }
  const { failures, hinted, hints, right } = replayHints(digests);
  report({
    name: `hints that name the recovery (${right} of ${hints})`,
    value: (100 * right) / hints,
    unit: "%",
    atLeast: 60,
  });
  report({ name: `failed steps with a hint (${hinted} of ${failures})`, value: (100 * hinted) / failures, unit: "%" });
}

export default async function ({ report, full }) {
  const { CCUSAGE, DRIFTWATCH_DATA } = process.env;
  const megabytes = full ? 1000 : 100;
  const folder = generate("sessions", megabytes);
  const home = scratch();
  mkdirSync(join(home, ".claude"));
  symlinkSync(folder, join(home, ".claude/projects"));
  const ours = () => run(home, process.execPath, CLI, "report", folder, "--json");
  ours();
  const times = await race({
    ours,
    ...(CCUSAGE && { peer: () => run(home, CCUSAGE, "daily", "--offline", "--json") }),
  });
  const against = CCUSAGE && { baseline: { name: "ccusage", value: times.peer }, atMost: 1 / 3 };
  report({ name: `report on ${megabytes} MB, indexed, in 2,000 files`, value: times.ours, unit: "ms", ...against });
  await view(report, home, folder);
  rmSync(home, { recursive: true });
  if (DRIFTWATCH_DATA) await hints(report, join(DRIFTWATCH_DATA, "field"));
}
