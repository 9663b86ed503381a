import { readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inflateSync } from "node:zlib";
import Database from "libsql";
import { expect, onTestFinished, test } from "vitest";
import { append, times } from "../../support/agents.ts";
import { driftwatch, scratch } from "../../support/cli.ts";
import { serve } from "../../support/server.ts";

const [SECRET, LATE_SECRET] = ["walrus-tango-41", "otter-polka-52"];
const FILLER = "a line of the module that was printed\n".repeat(90);

/** Writes a Claude Code session, and looks into the store that indexes it. */
function setUp(steps = 650) {
  const home = scratch();
  onTestFinished(() => rmSync(home, { recursive: true }));
  const folder = join(home, ".claude/projects/-shop");
  const path = join(folder, "s.jsonl");
  let count = 0;
  const run = (command, output, failed = false, agentId = undefined) => {
    const id = `call-${++count}`;
    const line = (type, block) => ({
      ...{ type, sessionId: "s", agentId, isSidechain: Boolean(agentId), cwd: "/shop", uuid: `${type}-${id}` },
      ...{ timestamp: new Date(1.7e12 + 1000 * count).toISOString(), message: { role: type, content: [block] } },
    });
    append(agentId ? join(folder, `s/subagents/agent-${agentId}.jsonl`) : path, [
      line("assistant", { type: "tool_use", id, name: "Bash", input: { command } }),
      line("user", { type: "tool_result", tool_use_id: id, content: output, is_error: failed }),
    ]);
  };
  const sql = (statement) => {
    const database = new Database(join(home, ".driftwatch/store.db"));
    const prepared = database.prepare(statement);
    const result = prepared.reader ? prepared.raw().all().flat() : prepared.run();
    database.close();
    return result;
  };
  run(`./unlock ${LATE_SECRET}`, "");
  run("cat .env", `DB_PASSWORD=${SECRET}`);
  times(steps, (n) => run(`cat src/module-${n}.ts`, FILLER + n));
  return {
    ...{ home, path, run, sql },
    fail: (count) => times(count, () => run("npm test", "Exit code 1\nTypeError: cart is undefined", true)),
    index: async () => expect((await driftwatch(["report"], { home })).stderr).toBe(""),
    snapshots: () => sql("SELECT count(*) FROM snapshots")[0],
    /** Only a reading from the start takes the mark away. */
    mark: () => sql("UPDATE entries SET tool = 'marked' WHERE step = 3"),
    isMarked: () => sql("SELECT count(*) FROM entries WHERE tool = 'marked'")[0] === 1,
    storedBytes: () =>
      Buffer.concat(
        readdirSync(join(home, ".driftwatch")).map((name) => readFileSync(join(home, ".driftwatch", name))),
      ),
  };
}

test.each(["a command", "a server"])("%s goes on from a file's snapshot, as if it had read it whole", async (who) => {
  const { home, path, fail, index, mark, isMarked, sql } = setUp();
  fail(3);
  await index();
  mark();
  const server = who === "a server" && (await serve([], { home }));
  while (server && (await server.sessions()).length === 0);
  fail(5);
  if (server) {
    await expect.poll(async () => (await server.sessions())[0].steps, { timeout: 20_000 }).toBe(660);
    await server.stop();
  } else await index();
  expect(isMarked()).toBe(true);
  const { steps, incidents, risk } = JSON.parse((await driftwatch(["analyze", path, "--json"])).stdout);
  expect(incidents).toHaveLength(1);
  const stored = () => JSON.parse(sql("SELECT data FROM parts")[0]).part;
  const [resumed, texts] = [stored(), sql("SELECT step, text, status FROM entries")];
  expect(resumed.summary).toMatchObject({ steps, incidents: [{ kind: incidents[0].kind }] });
  expect(resumed.summary.risk).toBeCloseTo(risk.at(-1), 5);
  rmSync(join(home, ".driftwatch"), { recursive: true });
  await index();
  expect([resumed, texts]).toEqual([stored(), sql("SELECT step, text, status FROM entries")]);
});

test("secrets stay out of the store, whichever side of the snapshot shows them", async () => {
  const { run, index, mark, isMarked, snapshots, storedBytes, sql } = setUp();
  await index();
  mark();
  run(`./unlock ${SECRET}`, "");
  run(`./open ${SECRET}`, "", false, "helper");
  await index();
  expect([snapshots(), isMarked(), storedBytes().includes(SECRET)]).toEqual([1, true, false]);
  expect(() => inflateSync(Buffer.from(sql("SELECT hex(bytes) FROM snapshots")[0], "hex"))).toThrow();
  run("cat .env.local", `API_PASSWORD=${LATE_SECRET}`);
  await index();
  expect(sql("SELECT text FROM entries WHERE text LIKE './unlock%'").join()).not.toMatch(/walrus|otter/);
});

test("a file that was changed in its middle is read from its start", async () => {
  const { home, path, fail, index, mark, isMarked } = setUp();
  await index();
  mark();
  writeFileSync(path, readFileSync(path, "utf8").replace("module-300.ts", "rubble-300.ts"));
  fail(1);
  await index();
  expect(isMarked()).toBe(false);
  expect((await driftwatch(["search", "rubble"], { home })).stdout).toContain("rubble-300.ts");
});

test.each([
  ["its file goes", ({ path }) => rmSync(path)],
  ["its file is cut short", ({ path }) => writeFileSync(path, readFileSync(path).subarray(0, 50_000))],
  ["its session is forgotten", ({ home }) => driftwatch(["forget", "s"], { home })],
  ["it expires", ({ sql }) => sql("UPDATE snapshots SET expires = 1")],
])("a snapshot is dropped when %s", async (_, change) => {
  const world = setUp();
  await world.index();
  expect(world.snapshots()).toBe(1);
  await change(world);
  await world.index();
  expect(world.snapshots()).toBe(0);
});

test("a small file and an old one get no snapshot", async () => {
  const [small, old] = [setUp(50), setUp()];
  utimesSync(old.path, new Date(), new Date(Date.now() - 8 * 24 * 3_600_000));
  await Promise.all([small.index(), old.index()]);
  expect([small.snapshots(), old.snapshots()]).toEqual([0, 0]);
});

test("a file that grew large under a server gets its snapshot when the server stops", async () => {
  const { home, run, snapshots } = setUp(1);
  const server = await serve([], { home });
  const shows = (steps) =>
    expect.poll(async () => (await server.sessions())[0]?.steps, { timeout: 20_000 }).toBe(steps);
  await shows(3);
  times(650, (n) => run(`cat src/module-${n}.ts`, FILLER));
  await shows(653);
  await server.stop();
  expect(snapshots()).toBe(1);
});
