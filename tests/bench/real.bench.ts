// People's own sessions, from the folder that DRIFTWATCH_DATA names: on the command line, and pushed to PostgreSQL.
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { groupBy } from "../../src/trace/group-by.ts";
import { times } from "../support/agents.ts";
import { CLI, scratch } from "../support/cli.ts";
import { DATA, dataPath } from "../support/data.ts";
import { INSTALLED, startPostgres } from "../support/postgres.ts";
import { cpuOf, withServer } from "./load.ts";
import { floor, node, race, tracesIn } from "./measure.ts";

const SESSIONS_AT_ONCE = 100;

const endsStep = ({ type }) => type === "tool" || type === "result";

/** Sends each step in a request of its own, with the lines that led to it. */
async function push(server, lines) {
  const sessions = groupBy(lines, ({ session }) => session).values();
  const agent = async () => {
    for (const session of sessions) {
      const unsent = [];
      for (const line of session) {
        unsent.push(line);
        if (endsStep(line) || line === session.at(-1)) await server.send("/api/events", unsent.splice(0));
      }
    }
  };
  await Promise.all(times(SESSIONS_AT_ONCE, agent));
}

async function pushed(report, folder) {
  const texts = tracesIn(folder).flatMap((file) => readFileSync(file, "utf8").trimEnd().split("\n"));
  const lines = texts.map((text) => JSON.parse(text));
  const steps = lines.filter(endsStep).length;
  const postgres = await startPostgres();
  try {
    const url = await postgres.database();
    const size = async () => (await postgres.query("SELECT pg_database_size(current_database()) AS n", url)).rows[0].n;
    const measure = async (server) => {
      const used = async () => [cpuOf(server.child.pid), cpuOf(postgres.pid()), (await size()) / 1000];
      const before = await used();
      await push(server, lines);
      const [atNode, atDatabase, stored] = (await used()).map((value, at) => (value - before[at]) / steps);
      report({ name: `${steps} steps pushed: CPU of the node`, value: atNode, unit: "ms/step" });
      report({ name: "  CPU of the database", value: atDatabase, unit: "ms/step" });
      report({ name: "  growth of the database", value: stored, unit: "kB/step" });
    };
    await withServer([], measure, { env: { DRIFTWATCH_DATABASE: url, DRIFTWATCH_TOKEN: "b".repeat(40) } });
  } finally {
    await postgres.remove();
  }
}

export default async function ({ report }) {
  if (!DATA) return console.log("  DRIFTWATCH_DATA is not set.");
  const folder = scratch();
  for (const name of readdirSync(dataPath("field")).filter((each) => each.endsWith(".jsonl.gz"))) {
    writeFileSync(join(folder, name.replace(/\.gz$/, "")), gunzipSync(readFileSync(dataPath("field", name))));
  }
  const took = await race({ floor: () => floor(folder), analyze: () => node(CLI, "analyze", folder, "--json") }, 3);
  const baseline = { name: "the floor", value: took.floor };
  report({ name: "analyze people's own sessions", value: took.analyze, unit: "ms", baseline });
  if (existsSync(INSTALLED)) await pushed(report, folder);
  rmSync(folder, { recursive: true });
}
