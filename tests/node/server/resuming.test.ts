import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { expect, onTestFinished, test } from "vitest";
import { Monitor } from "../../../src/monitor/monitor.ts";
import { logName } from "../../../src/node/store/logs.ts";
import { UPGRADES } from "../../../src/node/store/sqlite/schema.ts";
import { failing, fine, jsonl, times } from "../../support/agents.ts";
import { driftwatch, scratch } from "../../support/cli.ts";
import { serve } from "../../support/server.ts";

function homeWithStore() {
  const home = scratch();
  onTestFinished(() => rmSync(home, { recursive: true }));
  mkdirSync(join(home, ".driftwatch"));
  const sql = (script) => {
    const database = new Database(join(home, ".driftwatch/store.db"));
    database.exec(script);
    database.close();
  };
  return { home, sql };
}

/** Starts a server, pushes, and stops it. */
async function visit(home, lines, args = []) {
  const server = await serve(args, { home });
  const answer = await (await server.post("/api/events?session=s", lines)).json();
  await server.stop();
  return answer;
}

const FIRST = [...times(400, fine), ...times(4, () => failing())];
const LATER = times(4, () => failing());
/** The same number of bytes, and no step: only a reading from the start can see this. */
const BLANK_STEPS = `UPDATE events SET bytes = CAST(replace(CAST(bytes AS TEXT), '"type":"tool"', '"type":"none"') AS BLOB)`;

test("after a restart a pushed session goes on from its snapshot, and ends as if it had been read whole", async () => {
  const { home, sql } = homeWithStore();
  await visit(home, FIRST);
  sql(BLANK_STEPS);
  const monitor = new Monitor();
  const { step, action, risk, belief } = [...FIRST, ...LATER].map((line) => monitor.observe(line)).at(-1);
  expect(await visit(home, LATER)).toMatchObject({ step, action, risk, belief, incident: { kind: "loop" } });
  const { stdout } = await driftwatch(["search", "npm test", "--json"], { home });
  expect(stdout.match(/"step":\d+/g)).toEqual(times(8, (n) => `"step":${400 + n}`));
});

test.each([
  ["is damaged", "UPDATE snapshots SET bytes = x'00'", []],
  ["is of another build", "UPDATE snapshots SET maker = 'other'", []],
  ["is of other settings", "", ["--rules", join(process.cwd(), "examples/rules/test-before-push.yaml")]],
])("a snapshot that %s is passed over", async (_, change, args) => {
  const { home, sql } = homeWithStore();
  await visit(home, FIRST);
  sql(`${BLANK_STEPS}; ${change}`);
  expect((await visit(home, LATER, args)).step).toBe(LATER.length);
});

test("a store of the first schema opens, and its logs are read and go on", async () => {
  const { home, sql } = homeWithStore();
  const bytes = Buffer.from(
    jsonl([{ type: "session", version: 1 }, fine(1)].map((line) => ({ ...line, session: "s" }))),
  );
  sql(`PRAGMA journal_mode = WAL; ${UPGRADES[0]} PRAGMA user_version = 2;
    INSERT INTO logs VALUES (1, '${logName("trace", "s")}', ${bytes.length}, ${Date.now()});
    INSERT INTO events VALUES (1, 0, x'${bytes.toString("hex")}')`);
  expect((await driftwatch(["search", "module", "--json"], { home })).stdout).toContain("module-1.ts");
  expect((await visit(home, [fine(2)])).step).toBe(2);
});
