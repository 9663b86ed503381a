// What it costs to go on with a pushed session or a followed file after a restart.
import { appendFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { times } from "../support/agents.ts";
import { driftwatch, scratch } from "../support/cli.ts";
import { serve } from "../support/server.ts";
import { generate } from "./generate.ts";
import { line } from "./load.ts";
import { median, time, tracesIn } from "./measure.ts";

const SESSIONS = 5;

async function followedFile(report) {
  const [home, whole] = [scratch(), readFileSync(tracesIn(generate("typical", 100))[0])];
  const [path, cut] = [join(home, "session.jsonl"), whole.lastIndexOf("\n", whole.length - 10_000) + 1];
  const search = () => time(() => driftwatch(["search", "checkout part 1", path], { home }));
  writeFileSync(path, whole.subarray(0, cut));
  const baseline = { name: "its first index", value: await search() };
  appendFileSync(path, whole.subarray(cut));
  report({ name: "searching a file of 100 MB that has gained a step", value: await search(), unit: "ms", baseline });
  report({ name: "  and when it has gained nothing", value: await search(), unit: "ms" });
  rmSync(home, { recursive: true });
}

export default async function ({ report }) {
  await followedFile(report);
  for (const steps of [300, 10_000]) {
    const home = scratch();
    const first = await serve([], { home });
    const pushAll = async (server, lines) => {
      const delays = [];
      for (let at = 0; at < SESSIONS; at++)
        delays.push(await time(() => server.post(`/api/events?session=${at}`, lines)));
      return median(delays);
    };
    const baseline = { name: "pushing it whole", value: await pushAll(first, times(steps, line)) };
    await first.fetch("/metrics");
    await first.stop();
    const second = await serve([], { home });
    const value = await pushAll(second, [line(steps + 1)]);
    report({ name: `step ${steps + 1} of a session, after a restart`, value, unit: "ms", baseline });
    await second.stop();
    rmSync(home, { recursive: true });
  }
}
