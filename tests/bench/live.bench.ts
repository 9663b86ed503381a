import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "@playwright/test";
import { launchOptions } from "../e2e/support/browser.ts";
import { append, fine, jsonl, prompt, times } from "../support/agents.ts";
import { scratch } from "../support/cli.ts";
import { serve } from "../support/server.ts";
import { line, percentile, poster, STEPS, withServer } from "./load.ts";
import { median, time } from "./measure.ts";

const SESSIONS = 200;
const STEPS_PER_SECOND = 10;

/** From the write to the first frame that holds the step's row, in a session of 2,000 steps. */
async function appendToScreen({ report }) {
  const file = join(scratch(), "trace.jsonl");
  append(file, [prompt("Benchmark"), ...times(2000, line)]);
  await withServer([file], async (server) => {
    const browser = await chromium.launch(launchOptions());
    try {
      const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
      await page.goto(server.url);
      await page.getByRole("listbox").waitFor();
      await sleep(2000);
      const delays = [];
      for (let n = 1; n <= 40; n++) {
        await page.evaluate(`void (window.seen = new Promise((resolve) => {
          const look = () => document.querySelector("[role=listbox]").textContent.includes("module-${n}.ts")
            ? setTimeout(() => resolve(Date.now())) : requestAnimationFrame(look);
          look();
        }))`);
        const written = Date.now();
        append(file, [fine(n)]);
        delays.push((await page.evaluate("window.seen")) - written);
        await sleep(300);
      }
      report({ name: "append to screen, median", value: median(delays), unit: "ms" });
      report({ name: "append to screen, 95th percentile", value: percentile(delays, 0.95), unit: "ms", atMost: 150 });
    } finally {
      await browser.close();
    }
  });
}

async function hookTimes(send) {
  const delays = [];
  for (const [n, { name, input, output, status }] of STEPS.entries()) {
    const call = { session_id: "s", cwd: "/project", tool_name: name, tool_input: input, tool_use_id: `call-${n}` };
    const after =
      status === "failed"
        ? { hook_event_name: "PostToolUseFailure", error: output }
        : { hook_event_name: "PostToolUse", tool_response: output };
    for (const hook of [{ hook_event_name: "PreToolUse" }, after]) {
      delays.push(await time(() => send("/api/driftwatch-hook/guard", { ...call, ...hook })));
    }
  }
  return delays;
}

const BARE_SERVER = `require("node:http").createServer((q, s) => q.resume().on("end", () => s.end("{}")))
  .listen(0, "127.0.0.1", function () { console.log(String(this.address().port)) })`;

async function hooks({ report }) {
  const bare = spawn(process.execPath, ["-e", BARE_SERVER], { env: {} });
  const floor = await hookTimes(poster(Number(await once(bare.stdout, "data")), "")).finally(() => bare.kill());
  await withServer([], async ({ send }) => {
    const delays = await hookTimes(send);
    const baseline = { name: "an empty server", value: median(floor) };
    report({ name: "hook answered, median", value: median(delays), unit: "ms", baseline });
    report({ name: "hook answered, 99th percentile", value: percentile(delays, 0.99), unit: "ms", atMost: 10 });
  });
}

/** Holds the load with the wall's stream open. Sessions keep to their timetable, so a slow server shows as lag. */
async function hold({ report, full }, how, server, step) {
  const seconds = full ? 120 : 10;
  const count = seconds * STEPS_PER_SECOND;
  const streaming = (await server.fetch("/api/stream")).body.pipeTo(new WritableStream());
  streaming.catch(() => "it ends with the server");
  const cpu = await server.metric("process_cpu_seconds_total");
  const start = performance.now();
  const agents = times(SESSIONS, async (session) => {
    for (let n = 0; n < count; n++) {
      const wait = start + ((n + session / SESSIONS) * 1000) / STEPS_PER_SECOND - performance.now();
      if (wait > 0) await sleep(wait);
      await step(session, n);
    }
  });
  const memory = [];
  while (memory.length < seconds) {
    await sleep(Math.max(0, start + 1000 * (memory.length + 1) - performance.now()));
    memory.push((await server.metric("process_resident_memory_bytes")) / 1e6);
  }
  await Promise.all(agents);
  while ((await server.metric("driftwatch_steps")) < SESSIONS * count) await sleep(20);
  const elapsed = (performance.now() - start) / 1000;
  const quarter = (which) => median(memory.slice(((which - 1) * seconds) / 4, (which * seconds) / 4));
  const name = `${SESSIONS} ${how} sessions × ${STEPS_PER_SECOND}/s for ${seconds} s`;
  const busy = ((await server.metric("process_cpu_seconds_total")) - cpu) / elapsed;
  report({ name: `${name}: lag at the end`, value: elapsed - seconds, unit: "s", atMost: 1 });
  report({ name: `${name}: CPU`, value: 100 * busy, unit: "% of a core" });
  const baseline = { name: "the second quarter", value: quarter(2) };
  // Ten seconds are too few for the heap to reach its working size.
  report({
    name: `${name}: memory, last quarter`,
    value: quarter(4),
    unit: "MB",
    baseline,
    atMost: full ? 1.1 : undefined,
  });
}

async function oldSessions({ report }) {
  const folder = scratch();
  const text = jsonl([prompt("Old"), ...times(50, line)]);
  for (let n = 0; n < 3000; n++) {
    append(join(folder, `${n % 50}/${n}.jsonl`), text);
    utimesSync(join(folder, `${n % 50}/${n}.jsonl`), 1e9 + n, 1e9 + n);
  }
  const home = scratch();
  for (const which of ["first start", "restart"]) {
    const start = performance.now();
    const server = await serve([folder], { home });
    report({ name: `3,000 old sessions, ${which}: serving after`, value: performance.now() - start, unit: "ms" });
    while (!(await (await server.fetch("/metrics")).text()).includes("\ndriftwatch_unread_files 0\n")) await sleep(100);
    report({ name: `3,000 old sessions, ${which}: all listed after`, value: performance.now() - start, unit: "ms" });
    await server.stop();
  }
  for (const made of [folder, home]) rmSync(made, { recursive: true });
}

export default async function (context) {
  await appendToScreen(context);
  await hooks(context);
  await withServer([], (server) =>
    hold(context, "pushed", server, (session, n) => server.send("/api/events", line(n, { session }))),
  );
  const folder = scratch();
  await withServer([folder], (server) =>
    hold(context, "followed", server, (session, n) =>
      appendFileSync(join(folder, `${session}.jsonl`), jsonl([line(n)])),
    ),
  );
  rmSync(folder, { recursive: true });
  await oldSessions(context);
}
