import { cpSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { namedRoot } from "../../src/node/indexing/folders.ts";
import { Follower } from "../../src/node/indexing/follower.ts";
import { openSqlite } from "../../src/node/store/sqlite/sqlite-store.ts";
import { append, failing, fine, hookedAgent, jsonl, prompt, times } from "../support/agents.ts";
import { driftwatch, scratch } from "../support/cli.ts";
import { claudeReply, claudeUser, otlpRequest, span, toolResult, toolSpan, toolUse } from "../support/records.ts";
import { serve } from "../support/server.ts";

const PATIENCE = { timeout: 30_000, interval: 50 };
const DAY = 24 * 3_600_000;

/** A prompt and one command of 100 tokens, at the nth minute. */
function turn(n, command = `make target${n}`, output = "done") {
  const stamp = (name, second) => ({
    uuid: `${name}${n}`.padStart(36, "0"),
    timestamp: new Date(Date.UTC(2026, 2, 14, 12, n, second)).toISOString(),
  });
  return [
    claudeUser(`Task ${n}`, stamp("p", 0)),
    claudeReply([toolUse(`t${n}`, "Bash", { command })], {
      id: `m${n}`,
      usage: { input_tokens: 100 },
      ...stamp("a", 1),
    }),
    claudeUser([toolResult(`t${n}`, output)], stamp("r", 2)),
  ];
}
const turns = (...numbers) => numbers.flatMap((n) => turn(n));

function setUp() {
  const home = scratch();
  const projects = join(home, ".claude/projects");
  const run = (...args) => driftwatch(args, { home });
  const linesOf = async (...args) => (await run(...args, "--json")).stdout.split("\n").filter(Boolean).map(JSON.parse);
  return {
    home,
    projects,
    run,
    linesOf,
    hits: async (...args) => (await linesOf("search", ...args)).map(({ session, step }) => `${session} ${step}`),
    write(name, sessionId, lines, fields = {}) {
      append(
        join(projects, name),
        lines.map((line) => ({ ...line, cwd: "/work/shop", sessionId, ...fields })),
      );
    },
    /** Every byte of the store's files. */
    disk: () =>
      readdirSync(join(home, ".driftwatch"))
        .map((name) => (name.startsWith("store") ? readFileSync(join(home, ".driftwatch", name), "latin1") : ""))
        .join(),
    async start(...args) {
      const server = await serve(args, { home });
      onTestFinished(() => server.stop());
      const totals = async () => Object.fromEntries((await server.sessions()).map(({ id, steps }) => [id, steps]));
      return { ...server, expectTotals: (expected) => expect.poll(totals, PATIENCE).toEqual(expected) };
    },
  };
}

test("forks, side questions and copies count as in `analyze`, also live and once the original has gone", async () => {
  const { write, start, projects, linesOf, hits } = setUp();
  write("shop/z.jsonl", "z", turns(1, 2, 5));
  write("shop/a.jsonl", "a", turns(1, 2, 6));
  write("shop/z/subagents/agent-x.jsonl", "z", turns(1, 2, 3), { isSidechain: true, agentId: "aside_question-1" });
  cpSync(join(projects, "shop/z.jsonl"), join(projects, "backup/z.jsonl"));
  const server = await start();
  await server.expectTotals({ z: 4, a: 1 });
  write("shop/b.jsonl", "b", turns(1));
  // While it holds only what the others do, it is taken for their original.
  await server.expectTotals({ z: 3, a: 1, b: 1 });
  write("shop/b.jsonl", "b", turns(2, 7, 8));
  await server.expectTotals({ z: 4, a: 1, b: 2 });
  const totals = (sessions) => sessions.map(({ id, steps, tokens }) => [id, steps, tokens.total]).sort();
  expect(totals(await server.sessions())).toEqual(totals(await linesOf("analyze", projects)));
  expect([await hits("target2"), await hits("target3"), await hits("target8")]).toEqual([["z 2"], ["z 3"], ["b 2"]]);

  for (const name of ["shop/z.jsonl", "shop/z", "backup"]) rmSync(join(projects, name), { recursive: true });
  write("shop/a.jsonl", "a", turns(9));
  await server.expectTotals({ z: 4, a: 2, b: 2 });
  await server.stop();
  await (await start("--budget", "10%")).expectTotals({ z: 4, a: 2, b: 2 });
  expect(await hits("target2")).toEqual(["z 2"]);
});

test("a fork that held only copies when the server stopped is cut when it goes on", async () => {
  const { write, start } = setUp();
  write("shop/b.jsonl", "b", turns(1));
  const first = await start();
  await first.expectTotals({ b: 1 });
  write("shop/z.jsonl", "z", turns(1, 2, 5));
  await first.expectTotals({ z: 2, b: 1 });
  await first.stop();
  const second = await start();
  await second.expectTotals({ z: 2, b: 1 });
  write("shop/b.jsonl", "b", turns(2, 7, 8));
  await second.expectTotals({ z: 3, b: 2 });
});

test("shared history counts once when a fork's original goes on later, also if files have moved or gone", async () => {
  const { write, projects, hits } = setUp();
  const holders = async () => (await hits("make")).sort().join();
  write("shop/first.jsonl", "first", turns(1));
  write("shop/a.jsonl", "a", turns(1, 2));
  write("shop/b.jsonl", "b", turns(1, 2, 3));
  expect(await holders()).toBe("a 1,b 1,first 1");
  rmSync(join(projects, "shop/first.jsonl"));
  // Nothing marks a fork here, so the one that went on first is taken for the original.
  write("shop/a.jsonl", "a", turns(4));
  expect([await holders(), await hits("target2")]).toEqual(["a 1,b 1,b 2,first 1", ["b 1"]]);

  write("shop/c.jsonl", "c", turns(11));
  write("shop/d.jsonl", "d", turns(11, 12));
  expect(await hits("target11")).toEqual(["c 1"]);
  renameSync(join(projects, "shop/c.jsonl"), join(projects, "shop/moved.jsonl"));
  write("shop/moved.jsonl", "c", turns(13));
  expect([await hits("target11"), await hits("target13")]).toEqual([["d 1"], ["c 1"]]);
});

test("a fork that another file's change has put out of date is still read after a kill", async () => {
  const { write, projects, home } = setUp();
  const store = await openSqlite(join(home, "store.db"));
  onTestFinished(() => store.close());
  const follow = async (prepare = (_follower) => {}) => {
    const follower = new Follower(store, { roots: [namedRoot(projects)], logs: false });
    await follower.load();
    prepare(follower);
    await follower.scan();
    await follower.idle();
    const parts = await store.parts([...(await store.partsOfFiles()).keys()]);
    return Object.fromEntries(parts.map(({ part }) => [part.summary.id, part.summary.steps]));
  };
  write("a.jsonl", "a", turns(1, 2));
  write("b.jsonl", "b", turns(1, 2, 3));
  expect(await follow()).toEqual({ a: 2, b: 1 });
  write("a.jsonl", "a", turns(4));
  const dieBeforeSavingB = ({ files }) => {
    [...files.values()].find(({ name }) => name.endsWith("b.jsonl")).adopt = async () => {};
  };
  expect(await follow(dieBeforeSavingB)).toEqual({ a: 1, b: 1 });
  expect(await follow()).toEqual({ a: 1, b: 3 });
});

test("a restart reads what changed or is judged otherwise, and keeps a digest whose transcript has gone", async () => {
  const { home, start, run } = setUp();
  const file = (name) => join(home, `traces/${name}.jsonl`);
  const pushing = [fine(1, { name: "edit" }), fine(2, { name: "bash", input: { command: "git push" } })];
  for (const name of ["a", "b", "c"]) append(file(name), [prompt(`old ${name}`), ...pushing]);
  utimesSync(file("b"), 1e9, 1e9);
  await run("search", "old", "traces");
  writeFileSync(file("b"), jsonl([prompt("new b"), ...pushing]));
  utimesSync(file("b"), 1e9, 1e9);
  rmSync(file("c"));
  const server = await start("traces", "--rules", join(process.cwd(), "examples/rules/test-before-push.yaml"));
  await expect
    .poll(async () => (await server.sessions()).sort((a, b) => a.id.localeCompare(b.id)), PATIENCE)
    .toMatchObject([
      { title: "old a", incidents: [{ kind: "rule" }] },
      { title: "new b", incidents: [{ kind: "rule" }] },
      { title: "old c", incidents: [], following: { files: [] } },
    ]);
  append(file("a"), [fine(3)]);
  await server.expectTotals({ "a.jsonl": 3, "b.jsonl": 2, "c.jsonl": 2 });
});

test("threads index a large history, while a command and a server share the store", async () => {
  const { write, start, hits } = setUp();
  for (const n of times(30, Number))
    write(`shop/s${n}.jsonl`, `s${n}`, turn(n, "pip install x", "line\n".repeat(50_000)));
  const [server, ...found] = await Promise.all([start(), hits("pip install"), hits("pip install")]);
  expect(found).toEqual(Array(2).fill(times(30, (n) => `s${31 - n} 1`)));
  await server.expectTotals(Object.fromEntries(times(30, (n) => [`s${n}`, 1])));
  const { found: served } = await (await server.fetch("/api/search?q=pip&sessions=99")).json();
  expect(served.map(({ hits }) => hits.length)).toEqual(Array(30).fill(1));
});

test("search's filters, with worktrees as one project", async () => {
  const { home, write, hits, run, projects } = setUp();
  mkdirSync(join(home, "store/.git"), { recursive: true });
  append(join(home, "elsewhere/fix/.git"), `gitdir: ${home}/store/.git/worktrees/fix\n`);
  write("x/main.jsonl", "main", turn(1, "pip install flask"), { cwd: join(home, "store") });
  write("y/tree.jsonl", "tree", turn(2, "pip install django"), { cwd: join(home, "elsewhere/fix/src") });
  const long = { type: "assistant", text: `${"Words go on. ".repeat(500)}Then pip, and 東京.` };
  append(join(home, ".codex/sessions/run.jsonl"), [fine(1), ...times(12, () => failing()), long]);
  const expected = {
    '"pip install"': ["tree 1", "main 1"],
    "pip project:STORE": ["tree 1", "main 1"],
    "pip agent:claude dja*": ["tree 1"],
    "pip outcome:stuck 東京": ["run.jsonl 13"],
    "pip until:2026-03-15 outcome:ok": ["tree 1", "main 1"],
    "pip since:2026-03-16": ["run.jsonl 13"],
    "file:module-1.ts": ["run.jsonl 1"],
    "failed: typeerror": times(12, (n) => `run.jsonl ${n + 1}`),
    "project:store": ["tree 1", "main 1"],
    'pip" OR (x NEAR': [],
  };
  for (const [query, found] of Object.entries(expected)) expect(await hits(query), query).toEqual(found);
  expect(await hits("pip", join(projects, "x"))).toEqual(["main 1"]);
  expect((await run("search", "flask")).stdout).toMatch(/store {2}main {2}Task 1\n +1 {3}Bash +pip install flask\n/);
  const piped = await driftwatch(["search", "module", "-", "--json"], { home, input: jsonl([fine(7)]) });
  expect(JSON.parse(piped.stdout)).toMatchObject({ step: 1, text: "src/module-7.ts" });
  for (const args of [["outcome:fine"], ["since:soon"], ["on:2026-02-30"], [" "], ["pip", "nowhere"]]) {
    expect(await run("search", ...args), args[0]).toMatchObject({ code: 2, stdout: "" });
  }
});

test("the store holds no secret of a transcript, and nothing of a session that was forgotten", async () => {
  const { write, start, hits, run, disk, projects } = setUp();
  write("shop/s.jsonl", "s", [...turn(1, "./setup", "Generated password: swordfish"), ...turn(2, "./deploy zanzibar")]);
  write("shop/s/subagents/agent-x.jsonl", "s", turn(3, "./open ada swordfish"), { isSidechain: true, agentId: "x" });
  write("shop/s.jsonl", "s", [
    claudeReply([toolUse("odd", "unlock swordfish", {})], { timestamp: "2026-03-14T12:09:00Z" }),
  ]);
  write("shop/kept.jsonl", "kept", turns(4));
  expect([await hits("open ada"), await hits("swordfish")]).toEqual([["s 3"], []]);
  expect([disk().includes("zanzibar"), disk().includes("swordfish")]).toEqual([true, false]);
  const server = await start();
  await server.post("/api/events", prompt("Fly to timbuktu", { session: "pushed" }));
  await server.expectTotals({ s: 4, kept: 1, pushed: 0 });

  for (const args of [[], ["s", "unknown"], ["--project", ""]]) expect((await run("forget", ...args)).code).toBe(2);
  expect((await run("forget", "--all", "--dry-run")).stdout).toContain("3 sessions would be");
  expect((await run("forget", "s", "pushed")).stdout).toContain("Forgot 2 sessions");
  await server.expectTotals({ kept: 1 });
  expect(disk()).not.toMatch(/zanzibar|timbuktu/);
  await server.stop();
  write("shop/s.jsonl", "s", turns(5));
  expect([await hits("zanzibar"), await hits("target4")]).toEqual([[], ["kept 1"]]);
  expect(readFileSync(join(projects, "shop/s.jsonl"), "utf8")).toContain("zanzibar");
});

test("a session whose transcript goes while it is live keeps no secret on the wall", async () => {
  const { write, start, projects } = setUp();
  const server = await start();
  write("shop/s.jsonl", "s", turn(1, "./setup", "Generated password: swordfish"));
  await server.expectTotals({ s: 1 });
  write("shop/s.jsonl", "s", turn(2, "./open ada swordfish"));
  await server.expectTotals({ s: 2 });
  rmSync(projects, { recursive: true });
  const current = { label: expect.stringContaining("./open ada [masked") };
  await expect.poll(server.sessions, PATIENCE).toMatchObject([{ current, following: { files: [] } }]);
  write("shop/t.jsonl", "t", turns(3));
  await server.expectTotals({ s: 2, t: 1 });
});

test("only --retain lets old sessions go, and one that goes on comes back", async () => {
  const { home, start } = setUp();
  for (const [name, age] of [
    ["old", 40],
    ["new", 20],
  ])
    append(join(home, `traces/${name}.jsonl`), [fine(1, { time: Date.now() - age * DAY })]);
  const keeping = await start("traces");
  await keeping.expectTotals({ "old.jsonl": 1, "new.jsonl": 1 });
  await keeping.stop();
  const server = await start("traces", "--retain", "30d");
  await server.expectTotals({ "new.jsonl": 1 });
  append(join(home, "traces/old.jsonl"), [fine(2)]);
  await server.expectTotals({ "old.jsonl": 2, "new.jsonl": 1 });
});

test("an archived rollout stays one session", async () => {
  const { home, start } = setUp();
  const [live, archived] = ["sessions", "archived_sessions"].map((name) => join(home, ".codex", name, "rollout.jsonl"));
  append(live, readFileSync("tests/trace/fixtures/codex-rollout.jsonl", "utf8"));
  mkdirSync(join(archived, ".."));
  const server = await start();
  await expect.poll(server.sessions, PATIENCE).toHaveLength(1);
  renameSync(live, archived);
  await expect.poll(server.sessions, PATIENCE).toMatchObject([{ following: { files: [{ name: archived }] } }]);
});

test("a restart does not split an OTLP conversation", async () => {
  const { start } = setUp();
  const first = await start();
  await first.post(
    "/v1/traces",
    otlpRequest(span("a1", undefined, [1, 2], { ...toolSpan("ls"), "session.id": "chat" })),
  );
  await first.stop("SIGKILL");
  const second = await start();
  await second.post("/v1/traces", otlpRequest(span("a2", undefined, [3, 4], toolSpan("cat"))));
  await second.expectTotals({ chat: 2 });
});

test("a hook log is masked once it is older than its transcript can be", async () => {
  const { home, start, disk } = setUp();
  const path = join(home, ".driftwatch/hooks/old.hooks.jsonl");
  const call = { session_id: "old", tool_name: "Bash", tool_use_id: "1", tool_input: { command: "cat .env" } };
  append(path, [
    { ...call, hook_event_name: "PreToolUse" },
    { ...call, hook_event_name: "PostToolUse", tool_response: { stdout: "DB_PASSWORD=swordfish" } },
  ]);
  utimesSync(path, 1e9, 1e9);
  const server = await start();
  await hookedAgent(server, "watch", { id: "new" }).run("echo PASSWORD=bluejayfish");
  // The database and its write-ahead log may each hold a copy of a page.
  const forms = () => [...new Set(disk().match(/swordfish|DB_PASSWORD=\[masked/g))];
  await expect.poll(forms, PATIENCE).toEqual(["DB_PASSWORD=[masked"]);
  await server.expectTotals({ old: 1, new: 1 });
  expect(disk()).toContain("bluejayfish");
});
