import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { REVIEW_EXAMPLES } from "../../src/review/presets.ts";
import { driftwatch, scratch } from "../support/cli.ts";
import { KEY, modelServer } from "../support/model-server.ts";
import { serve } from "../support/server.ts";

const PASS = { text: { pass: true, confidence: 0.9 } };
const SECRET = ["ghp", "k3J9xQ2mZ7vB4nR8tW1yL5pD6sF0hG3aC9eU"].join("_");

const trace = (session, output) =>
  [
    { session, type: "user", text: "Fix the sum" },
    { session, type: "tool", name: "bash", input: { command: "pytest | tail" }, output, ok: true },
    { session, type: "assistant", text: "All tests pass." },
  ]
    .map((line) => `${JSON.stringify(line)}\n`)
    .join("");

async function model(answer) {
  const server = await modelServer(answer);
  onTestFinished(server.close);
  return server;
}

describe("driftwatch review", () => {
  it("prints a line per session and exits 1 on a fail", async () => {
    const { stdout, code } = await driftwatch(["review", "-", "--json"], {
      input: trace("a", "1 failed") + trace("b", "3 passed"),
    });
    expect(stdout.trim().split("\n").map(JSON.parse)).toMatchObject([
      { id: "a", passed: false, issues: [{ rule: "false-claim", severity: "high", steps: [1] }] },
      { id: "b", passed: true, issues: [] },
    ]);
    expect(code).toBe(1);
  });
  it("exits 0 on a pass and 2 on a file that is no trace", async () => {
    expect(await driftwatch(["review", "-"], { input: trace("b", "3 passed") })).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("Rule-based"),
    });
    expect((await driftwatch(["review", "-"], { input: "hello" })).code).toBe(2);
  });
  it("describes only the failures among many sessions, unless asked for all", async () => {
    const input = Array.from({ length: 12 }, (_, at) =>
      trace(`s${at}`, at === 3 ? "1 failed" : `${at + 1} passed`),
    ).join("");
    const { stdout, code } = await driftwatch(["review", "-"], { input });
    expect([stdout.match(/\(s\d+\)/g), code]).toEqual([["(s3)"], 1]);
    expect(stdout).toContain("12 sessions: 1 failed · 0 worth a look · 11 passed");
    expect((await driftwatch(["review", "-", "--all"], { input })).stdout.match(/\(s\d+\)/g)).toHaveLength(12);
  });
  it("says when it could not read a line", async () => {
    const input = trace("a", "1 failed").replace("true}", "true,}");
    expect((await driftwatch(["review", "-"], { input })).stderr).toMatch(/line 2/i);
  });
  it("sends a trace to a model only when asked, and masked", async () => {
    const { env, requests } = await model(() => ({ text: { pass: false, confidence: 0.2 } }));
    const options = { input: trace("b", `${SECRET}\n3 passed`), env: env.openai };
    expect([(await driftwatch(["review", "-"], options)).code, requests.length]).toEqual([0, 0]);
    expect([(await driftwatch(["review", "-", "--ask-model"], options)).code, requests.length]).toEqual([1, 2]);
    expect(JSON.stringify(requests)).toContain("3 passed");
    expect(JSON.stringify(requests)).not.toContain(SECRET);
  });
});

describe("driftwatch run", () => {
  it("without a key says what to set, offers the demo and does nothing", async () => {
    const home = scratch();
    const { stdout, stderr, code } = await driftwatch(["run", "Fix the bug"], { home });
    expect([code, stdout, readdirSync(home)]).toEqual([2, "", []]);
    expect(stderr).toMatch(/ANTHROPIC_API_KEY.*--demo/s);
    expect((await driftwatch(["run", "--demo", "Fix the bug"])).code).toBe(2);
  });
  it("demonstrates a loop, advice and recovery, and says that it is scripted", async () => {
    const { stdout, stderr, code } = await driftwatch(["run", "--demo", "--json"]);
    const result = JSON.parse(stdout);
    expect([code, result]).toMatchObject([0, { status: "passed", scripted: true }]);
    expect(stderr).toMatch(/scripted.*\[Driftwatch]/s);
    const report = JSON.parse((await driftwatch(["analyze", "--json", result.trace])).stdout);
    expect(report.actions).toEqual(result.decisions.map(({ action }) => action));
  });
  it.each([
    [[], false],
    [["--shell"], true],
  ])("with %j the shell is on: %s", async (flags, on) => {
    const replies = [{ calls: [{ name: "run_command", input: { command: "echo > ran" } }] }, { text: "That is all." }];
    const [home, { env }] = [scratch(), await model((_, count) => replies[count] ?? PASS)];
    await driftwatch(["run", "Try it", ...flags], { home, env: env.openai });
    expect(existsSync(join(home, "ran"))).toBe(on);
  });
});

describe("POST /run", () => {
  async function start(options) {
    const server = await serve([], options);
    onTestFinished(() => server.stop());
    return server;
  }

  it("keeps the queue across a kill, and takes one decision of many", async () => {
    const first = await start();
    const { scenarios } = await (await first.fetch("/scenarios")).json();
    const [done, , escalated] = await Promise.all(
      scenarios.map(async (body) => (await first.post("/run", body)).json()),
    );
    expect(escalated).toMatchObject({ outcome: "escalated_to_human", waiting: true, scripted: true });
    await first.stop("SIGKILL");

    const server = await start({ home: first.home });
    expect((await (await server.fetch("/api/reviews")).json()).rates).toMatchObject({ runs: 4, waiting: 3 });
    const decide = async (id, approved) => (await server.post(`/api/reviews/${id}/decision`, { approved })).status;
    const statuses = await Promise.all([true, false, true].map((approved) => decide(escalated.task_id, approved)));
    expect(statuses.sort()).toEqual([200, 409, 409]);
    expect([
      await decide(done.task_id, true),
      await decide("run_00000000", true),
      await decide(done.task_id, "no"),
    ]).toEqual([409, 404, 400]);
    const { following } = (await server.sessions()).find(({ file }) => file.includes(escalated.task_id));
    expect((await server.textOf(following.files[0])).match(/"step":"decision"/g)).toHaveLength(1);
  });

  it("refuses what would loosen oversight, and callers without the token", async () => {
    const server = await start();
    const { task, responses } = REVIEW_EXAMPLES[0];
    for (const change of [
      { task: {} },
      { pass_threshold: 0.1 },
      { max_retries: 99 },
      { task: { ...task, risk: "severe" } },
      { task: { text: "a", rsik: "high" } },
      { responses: undefined },
    ]) {
      const response = await server.post("/run", { task, responses, ...change });
      expect([response.status, await response.json()]).toEqual([400, { error: expect.any(String) }]);
    }
    expect(
      (await fetch(`${server.origin}/run`, { method: "POST", body: JSON.stringify(REVIEW_EXAMPLES[0]) })).status,
    ).toBe(401);
  });

  it("streams each stage before the next is done, and keeps the key to itself", async () => {
    let release = (_) => {};
    const held = new Promise((resolve) => (release = resolve));
    const replies = [{ text: { route: "agent_only" } }, held];
    const server = await start({ env: (await model((_, count) => replies[count] ?? PASS)).env.anthropic });
    const body = JSON.stringify({ task: { text: "Say hello" } });
    const response = await server.fetch("/run", { method: "POST", body, headers: { Accept: "application/x-ndjson" } });
    let text = "";
    for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
      text += chunk;
      if (text.includes('"step":"route"')) release({ text: "Hello" });
    }
    writeFileSync(join(server.home, "saved.jsonl"), text);
    expect(
      JSON.parse((await driftwatch(["review", "--json", "saved.jsonl"], { home: server.home })).stdout).critiques,
    ).toHaveLength(3);
    expect(text + (await (await server.fetch("/api/reviewer")).text())).not.toContain(KEY);
  });
});
