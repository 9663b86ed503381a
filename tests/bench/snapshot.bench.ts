// What it costs to go on with a pushed session after a restart.
import { rmSync } from "node:fs";
import { times } from "../support/agents.ts";
import { scratch } from "../support/cli.ts";
import { serve } from "../support/server.ts";
import { line } from "./load.ts";
import { median, time } from "./measure.ts";

const SESSIONS = 5;

export default async function ({ report }) {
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
