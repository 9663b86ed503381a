// With --full: a million stored sessions, which take up to 7 GB in each database. Without: 50,000.
// DRIFTWATCH_TEST_POSTGRES=1 repeats it on PostgreSQL, and ONLY=postgres runs that alone.
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import pg from "pg";
import { Client, configOf } from "../../src/node/store/postgres/client.ts";
import { Connection } from "../../src/node/store/sqlite/connection.ts";
import { dayOf } from "../../src/runs/history/session-row.ts";
import { scratch } from "../support/cli.ts";
import { startPostgres, withoutPostgres } from "../support/postgres.ts";
import { serve } from "../support/server.ts";
import { median, time } from "./measure.ts";
import { ORIGINALS, originals, seed } from "./seed.ts";

const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).setHours(0, 0, 0, 0);
const search = (q) => [`search ${q}`, `/api/search?${new URLSearchParams({ q })}`];

const REQUESTS = [
  ["History", "/api/history"],
  ["History of 30 days", `/api/history?since=${daysAgo(30)}`],
  ["History of a project", "/api/history?project=project7"],
  ["its list", "/api/history/sessions"],
  ["its list of a day and model", `/api/history/sessions?tags=spent-day:${dayOf(daysAgo(9))}&tags=by-model:gpt-5`],
  ["its list of a rare verdict", "/api/history/sessions?tags=has:pushback&tags=by-model:gpt-5"],
  ...["src", '"pip install"', "nowhere", "file:module-77.ts", "npm failed: project:project7"].map(search),
  ...[`src before:${dayOf(daysAgo(9))}`, "src session:copy9x9", "outcome:ok project:project7"].map(search),
  // The word is common and the project is large, and they never meet.
  search("team8 project:project7"),
];

/** Milliseconds that a process's main thread and its children have spent on a core. Only Linux tells. */
function effortOf(pid) {
  if (pid === undefined) return 0;
  const read = (name) => readFileSync(`/proc/${pid}/task/${pid}/${name}`, "utf8");
  const children = read("children").split(" ").filter(Boolean);
  return children.reduce((sum, child) => sum + effortOf(child), Number.parseInt(read("schedstat"), 10) / 1e6);
}

async function firstMessage(server) {
  const stream = (await server.fetch("/api/stream")).body.pipeThrough(new TextDecoderStream()).getReader();
  for (let seen = ""; !seen.includes('"keys":'); ) seen = seen.slice(-9) + (await stream.read()).value;
  await stream.cancel();
}

async function measure(report, count, { name, args, home, connect, pid }) {
  let server = await serve(args, { home });
  const json = async (path) => {
    const response = await server.fetch(path);
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return response.json();
  };
  await server.post("/api/events", originals());
  while ((await json("/api/history")).sessions < ORIGINALS);
  await server.stop();
  await connect((sql) => seed(sql, count / ORIGINALS - 1));
  const start = await time(async () => {
    server = await serve(args, { home });
    await firstMessage(server);
  });
  try {
    const stored = (await json("/api/history")).sessions.toLocaleString("en");
    report({ name: `${stored} sessions on ${name}: from launch to the wall`, value: start, unit: "ms" });
    for (const [what, path] of [["the wall"], ...REQUESTS]) {
      const effort = () => effortOf(server.child.pid) + effortOf(pid);
      const [waits, before] = [[], effort()];
      for (let round = 0; round < 5; round++) waits.push(await time(() => (path ? json(path) : firstMessage(server))));
      report({
        name: `  ${what} (CPU ${Math.round((effort() - before) / 5)} ms)`,
        value: median(waits),
        unit: "ms",
        atMost: 1000,
      });
    }
    const memory = /^process_resident_memory_bytes (.*)/m.exec(await (await server.fetch("/metrics")).text())[1];
    report({ name: "  the server's memory", value: memory / 1e6, unit: "MB", atMost: 400 });
  } finally {
    await server.stop();
  }
}

async function onSqlite(report, count, home) {
  const connect = async (work) => {
    const connection = new Connection(join(home, ".driftwatch/store.db"), 0);
    connection.script("PRAGMA synchronous = OFF; PRAGMA cache_size = -1000000");
    await work(connection.shared);
    connection.script("PRAGMA wal_checkpoint(TRUNCATE)");
    connection.close();
  };
  await measure(report, count, { name: "SQLite", args: [], home, connect });
}

async function onPostgres(report, count, home) {
  const postgres = await startPostgres();
  const url = await postgres.database();
  const connect = async (work) => {
    const client = new pg.Client(configOf(url));
    await client.connect();
    await client.query("SET search_path = driftwatch; SET synchronous_commit = off; SET jit = off; ANALYZE");
    await work(new Client(client));
    // As autovacuum would have, had the sessions come over a year.
    await client.query("VACUUM ANALYZE");
    await client.end();
  };
  await measure(report, count, {
    name: "PostgreSQL",
    args: ["--database", url],
    home,
    connect,
    pid: postgres.pid(),
  }).finally(postgres.remove);
}

export default async function ({ report, full }) {
  const databases = { sqlite: onSqlite, ...(!withoutPostgres && { postgres: onPostgres }) };
  for (const [name, run] of Object.entries(databases)) {
    if ((process.env.ONLY ?? name) !== name) continue;
    const home = scratch();
    await run(report, full ? 1_000_000 : 50_000, home).finally(() => rmSync(home, { recursive: true }));
  }
}
