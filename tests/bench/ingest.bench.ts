// Pushes of one step each, on SQLite and, where Debian's package is installed, on PostgreSQL with one node and two.
import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { times } from "../support/agents.ts";
import { INSTALLED, startPostgres } from "../support/postgres.ts";
import { cpuOf, line, percentile, withServer } from "./load.ts";

const SESSIONS = 200;
const WARM_UP_STEPS = 25;

/**
 * Each session sends its steps one after another, to the nodes in turn, each with an idempotency key. With a `rate` they
 * keep to a timetable and a delay counts from when the step was due, so a server that falls behind cannot hide it.
 */
async function push(nodes, name, steps, rate = Number.POSITIVE_INFINITY) {
  const [start, delays] = [performance.now(), []];
  const session = async (at) => {
    for (let n = 0; n < steps; n++) {
      const due = start + ((n * SESSIONS + at) * 1000) / rate;
      if (due > performance.now()) await sleep(due - performance.now());
      await nodes[(at + n) % nodes.length].send("/api/events", line(n, { session: `${name}-${at}` }), `step-${n}`);
      delays.push(performance.now() - due);
    }
  };
  await Promise.all(times(SESSIONS, session));
  return { delays, perSecond: (1000 * delays.length) / (performance.now() - start) };
}

async function measure({ report, full }, name, nodes, rate, database?) {
  const steps = ((full ? 60 : 10) * rate) / SESSIONS;
  await push(nodes, "warm", WARM_UP_STEPS);
  const pids = [...nodes.map(({ child }) => child.pid), ...(database ? [database] : [])];
  const before = pids.map(cpuOf);
  const { delays } = await push(nodes, "steady", steps, rate);
  const used = pids.map((pid, at) => (1000 * (cpuOf(pid) - before[at])) / delays.length);
  const steady = `${name}, ${rate} steps/s`;
  report({ name: `${steady}: median`, value: percentile(delays, 0.5), unit: "ms" });
  report({ name: `${steady}: 99th percentile`, value: percentile(delays, 0.99), unit: "ms", atMost: 50 });
  report({
    name: `${steady}: CPU of the busiest node`,
    value: Math.max(...used.slice(0, nodes.length)),
    unit: "µs/step",
  });
  if (database) report({ name: `${steady}: CPU of the database`, value: used.at(-1), unit: "µs/step" });
  report({
    name: `${name}: capacity`,
    value: (await push(nodes, "flood", steps)).perSecond,
    unit: "steps/s",
    atLeast: rate,
  });
}

export default async function (context) {
  await withServer([], (node) => measure(context, "SQLite", [node], 5000));
  if (!existsSync(INSTALLED)) return console.log("  PostgreSQL is not installed.");
  const postgres = await startPostgres();
  try {
    for (const count of [1, 2]) {
      const env = { DRIFTWATCH_DATABASE: await postgres.database(), DRIFTWATCH_TOKEN: "b".repeat(40) };
      const name = `PostgreSQL, ${count} node${count > 1 ? "s" : ""}`;
      const withNodes = (nodes) =>
        nodes.length < count
          ? withServer([], (node) => withNodes([...nodes, node]), { env })
          : measure(context, name, nodes, 2000, postgres.pid());
      await withNodes([]);
    }
  } finally {
    await postgres.remove();
  }
}
