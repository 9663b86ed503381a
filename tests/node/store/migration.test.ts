// The fixture is a home folder as the first release left it when it was killed, with /home/ada for its path.
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, realpathSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gunzipSync } from "node:zlib";
import Database from "libsql";
import { expect, onTestFinished, test } from "vitest";
import { append, fine, hookedAgent, times } from "../../support/agents.ts";
import { driftwatch, scratch, start } from "../../support/cli.ts";
import { serve } from "../../support/server.ts";
import FILES from "./fixtures/home-version-1.json";

const PATIENCE = { timeout: 30_000, interval: 50 };
const pathOf = (home, part) =>
  join(
    home,
    Object.keys(FILES).find((name) => name.includes(part)),
  );

function oldHome() {
  const home = realpathSync(scratch());
  for (const [name, text] of Object.entries(FILES)) append(join(home, name), text.replaceAll("/home/ada", home));
  // A power cut took the end of this file, and its journal has it.
  truncateSync(pathOf(home, "pushed/cut"), 200);
  return home;
}

async function expectWhole(home, others = 0) {
  const server = await serve([], { home });
  onTestFinished(() => server.stop());
  await expect.poll(async () => (await server.sessions()).length, PATIENCE).toBe(6 + others);
  const sessions = new Map((await server.sessions()).map((session) => [session.id, session]));
  for (const id of ["stuck", "chat", "cut"]) {
    const original = Object.entries(FILES).find(([name]) => name.includes(`pushed/${id}`))[1];
    expect(await server.textOf(sessions.get(id).following.files[0])).toBe(original);
  }
  expect(sessions.get("stuck")).toMatchObject({ steps: 12, incidents: [{ kind: "loop" }] });
  expect(sessions.get("hooked")).toMatchObject({
    steps: 2,
    following: { files: [{}, {}], hooks: { notes: [{ text: "Keep the old name" }] } },
  });
  expect([...sessions.values()].find(({ format }) => format === "task")).toMatchObject({ steps: 1 });
  const told = JSON.stringify(await hookedAgent(server, "nudge", { id: "hooked" }).prompt("Go on"));
  expect(told).toContain("Keep the old name");
  const json = async (path) => (await server.fetch(path)).json();
  expect((await json("/api/memory?project=/work/shop")).marks).toMatchObject([
    { pattern: "flaky", store: "tolerance" },
  ]);
  expect((await json("/api/reviews")).rates).toMatchObject({ runs: 1, waiting: 1 });
  expect(readdirSync(join(home, ".driftwatch"), { recursive: true }).sort()).toEqual([
    ...["store.db", "store.db-shm", "store.db-wal", "token", "traces"],
  ]);
  return { server, sessions };
}

test("a data folder of the first release opens whole, and its sessions go on", async () => {
  const { server } = await expectWhole(oldHome());
  expect(await (await server.post("/api/events", fine(4, { session: "cut" }))).json()).toMatchObject({ step: 4 });
  const attributes = [{ key: "gen_ai.operation.name", value: { stringValue: "execute_tool" } }];
  const spans = [{ traceId: "a".repeat(32), spanId: "3".repeat(16), name: "late", attributes }];
  await server.post("/v1/traces", { resourceSpans: [{ scopeSpans: [{ spans }] }] });
  expect((await server.sessions()).filter(({ format }) => format === "otlp")).toMatchObject([{ id: "chat", steps: 3 }]);
});

test("a migration that is killed again and again loses and doubles nothing", { timeout: 120_000 }, async () => {
  const home = oldHome();
  const pushed = join(home, ".driftwatch/pushed");
  for (const n of times(400, String))
    append(
      join(pushed, `more-${n}.trace.jsonl`),
      times(2, (at) => fine(at, { session: n })),
    );
  const left = () => (existsSync(pushed) ? readdirSync(pushed).length : 0);
  const stops = [];
  for (const isDue of [
    () => existsSync(join(home, ".driftwatch/store.db")),
    ...[380, 250, 120].map((n) => () => left() < n),
  ]) {
    const child = start(["--port", "0", "--no-open"], { home });
    const closed = once(child, "close");
    while (!isDue()) await sleep(1);
    child.kill("SIGKILL");
    await closed;
    stops.push(left());
  }
  expect(stops.some((count) => count > 0 && count < 400)).toBe(true);
  const { sessions } = await expectWhole(home, 400);
  expect(times(400, (n) => sessions.get(String(n)).steps)).toEqual(Array(400).fill(2));
});

test("a damaged file is named and left, and the rest opens", async () => {
  const home = oldHome();
  writeFileSync(pathOf(home, "memory/"), '{"version":1,"marks":[');
  const { stdout, stderr } = await driftwatch(["search", "login", "--json"], { home });
  expect([JSON.parse(stdout).session, stderr]).toEqual(["stuck", expect.stringMatching(/memory.*is damaged/)]);
  expect(readFileSync(pathOf(home, "memory/"), "utf8")).toBe('{"version":1,"marks":[');
});

test("a task of the first release goes on from its failed attempt", async () => {
  const home = oldHome();
  const task = async (...args) => (await driftwatch(["task", ...args], { home })).stdout.trim();
  const workspace = join(home, ".mh/tasks", readdirSync(join(home, ".mh/tasks"))[0]);
  for (const [node, attempt, step] of [
    ["fix", 1, 2],
    ["verify", 0, 3],
  ]) {
    expect(await task("decide")).toContain(`DISPATCH:${node}:${attempt}`);
    const observation = { success: true, signal: "edited parse.ts", surprise: 0.1, evidence: { tests_passing: true } };
    append(join(workspace, `dataflow/observations/${node}-${attempt}.json`), [observation]);
    expect(await task("observe", "--node", node, "--attempt", String(attempt))).toContain(`[Step ${step}/10]`);
  }
  expect(await task("decide")).toBe("DONE");
});

// It has a pushed session, and three whose transcripts have gone since.
test("a store of version 2, which had no rows of sessions, opens whole", async () => {
  const home = realpathSync(scratch());
  const path = join(home, ".driftwatch/store.db");
  append(path, "");
  writeFileSync(path, gunzipSync(readFileSync(new URL("fixtures/store-version-2.db.gz", import.meta.url))));
  const database = new Database(path);
  const moved = (column) => `${column} = replace(${column}, '/home/ada', '${home}')`;
  database.exec(`UPDATE files SET ${moved("name")}; UPDATE parts SET ${moved("file")}, ${moved("data")}`);
  database.close();
  const server = await serve([], { home });
  onTestFinished(() => server.stop());
  const json = async (route) => (await server.fetch(route)).json();
  await expect.poll(async () => (await json("/api/sessions")).unread, PATIENCE).toBe(0);
  const files = (await server.sessions()).map(({ title, following }) => `${title}: ${following.files.length}`);
  expect(files.sort()).toEqual(["Mend the basket: 1", "Task 0: 0", "Task 1: 0", "Task 2: 0"]);
  expect(await json("/api/history")).toMatchObject({
    sessions: 4,
    steps: 18,
    bill: { tokens: 6600 },
    problems: [{ sessions: 3 }],
  });
  const { found } = await json("/api/search?q=unrecognized+project:shop");
  expect(found).toHaveLength(3);
  expect(await json(`/api/entries?${new URLSearchParams({ session: found[0].key })}`)).toHaveLength(3);
});
