import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { Monitor } from "../../../src/monitor/monitor.ts";
import { failing, fine, jsonl, times } from "../../support/agents.ts";
import { driftwatch } from "../../support/cli.ts";
import { serve } from "../../support/server.ts";

async function start(args = [], options?) {
  const server = await serve(args, options);
  onTestFinished(() => server.stop());
  const push = (body, headers = {}) => fetch(`${server.origin}/api/events`, { method: "POST", body, headers });
  return { ...server, push };
}

test("each step is answered with the Monitor's own assessment", async () => {
  const server = await start();
  const monitor = new Monitor();
  let answer = {};
  for (const line of [...times(3, fine), ...times(12, () => failing())]) {
    answer = await (await server.post("/api/events", { ...line, session: "../a b" })).json();
    const { step, action, risk, belief, cusum } = monitor.observe(line);
    expect(answer).toMatchObject({ session: "../a b", step, action, risk, belief, cusum });
  }
  expect(answer).toMatchObject({ incident: { kind: "loop" }, advice: monitor.incidents[0].advice.text });
  expect(await server.sessions()).toMatchObject([{ id: "../a b", steps: 15, state: "stuck" }]);
  const metrics = await (await server.fetch("/metrics")).text();
  expect(metrics).toContain('driftwatch_sessions{state="stuck"} 1\n');
  expect(metrics).toContain('driftwatch_steps{status="failed"} 12\n');
});

test("a push that is sent again under its key counts once, also after a restart", async () => {
  const first = await start();
  const send = (server, line) => server.push(JSON.stringify(line), { "Idempotency-Key": "1" });
  const stepOf = async (server, line) => (await (await send(server, line)).json()).step;
  const [a, b] = [fine(1, { session: "a" }), fine(1, { session: "b" })];
  expect(await Promise.all([a, a, b, a].map((line) => stepOf(first, line)))).toEqual([1, 1, 1, 1]);
  await first.stop();
  expect(first.child.exitCode).toBe(0);
  const second = await start([], { home: first.home });
  expect([await stepOf(second, a), (await send(second, fine(2, { session: "a" }))).status]).toEqual([1, 422]);
  expect((await second.sessions()).map(({ steps }) => steps)).toEqual([1, 1]);
});

test("without the token the answer is only the action and numbers", async () => {
  const server = await start();
  const body = gzipSync(`\uFEFF${jsonl(times(12, () => failing())).replaceAll("\n", "\r\n")}`);
  const { action, ...rest } = await (await server.push(body, { "Content-Encoding": "gzip" })).json();
  expect(["correct", "escalate"]).toContain(action);
  expect(
    Object.values(rest)
      .flat()
      .map((value) => typeof value),
  ).toEqual(Array(6).fill("number"));
});

test("the documented example is answered as documented", async () => {
  const page = readFileSync(new URL("../../../docs/monitor-your-own-agent.md", import.meta.url), "utf8");
  const [, body, shown] = /--data-binary '(.*?)'\n```.*?```json\n(.*?)```/s.exec(page);
  const answer = await (await (await start()).push(body)).json();
  expect(Object.keys(answer)).toEqual(Object.keys(JSON.parse(shown)));
  expect(answer).toMatchObject({ step: 1, action: JSON.parse(shown).action });
});

test("a bad request stores nothing, and says why", async () => {
  const server = await start();
  const refusal = async (...args) => {
    const response = await server.push(...args);
    return `${response.status} ${(await response.json()).error}`;
  };
  expect(await refusal(`${jsonl([fine(1)])}\n{"type":`)).toMatch(/^400 Line 3/);
  expect(await refusal("")).toMatch(/^400 The body is empty/);
  expect(await refusal(`{"type":"tool","input":${"[".repeat(300)}${"]".repeat(300)}}`)).toMatch(/^400 .*nests/);
  expect(await refusal("plain", { "Content-Encoding": "gzip" })).toMatch(/^400 .*not gzip/);
  expect(await refusal(gzipSync(Buffer.alloc(65 << 20)), { "Content-Encoding": "gzip" })).toMatch(/^413/);
  expect(await refusal(jsonl(times(20_001, (n) => fine(n, { session: n }))))).toMatch(/^413/);
  expect(await server.sessions()).toEqual([]);
});

test("a request with 1,500 new sessions is taken whole", async () => {
  const server = await start();
  expect((await server.push(jsonl(times(1500, (n) => fine(n, { session: n }))))).status).toBe(200);
  expect(await server.sessions()).toHaveLength(1500);
  expect((await server.push(jsonl([fine(2, { session: 7 })]))).status).toBe(200);
});

test("a second launch on the same port fails, and the first loses nothing", async () => {
  const server = await start();
  await server.push(jsonl(times(3, fine)));
  const { code, stderr } = await driftwatch(["--no-open", "--port", String(server.port)], { home: server.home });
  expect([code, stderr]).toEqual([2, expect.stringContaining("is in use")]);
  expect(await (await server.push(jsonl([fine(4)]))).json()).toMatchObject({ step: 4 });
});

test("two servers on one data folder count each other's events, in one order", async () => {
  const first = await start();
  const second = await start([], { home: first.home });
  const answers = await Promise.all(times(40, (n) => (n % 2 ? first : second).push(jsonl([fine(n)]))));
  expect(answers.map(({ status }) => status)).toEqual(Array(40).fill(200));
  for (const server of [first, second])
    await expect.poll(server.sessions, { timeout: 10_000 }).toMatchObject([{ steps: 40 }]);
});
