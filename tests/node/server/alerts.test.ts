import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { append, failing, jsonl, prompt, times } from "../../support/agents.ts";
import { scratch } from "../../support/cli.ts";
import { serve } from "../../support/server.ts";
import { listen } from "../../support/webhook.ts";

const PATIENCE = { timeout: 40_000, interval: 50 };
/** Long enough for two more checks, which would repeat an alert. */
const QUIET_MS = 1200;
const LONG_AGO = Date.UTC(2025, 0, 1);

const loop = (session, more = {}) => times(12, () => failing({ session, ...more }));

async function setUp(paths = []) {
  const [hook, home] = [await listen(), scratch()];
  onTestFinished(hook.close);
  const start = async () => {
    const server = await serve([...paths, ...hook.args], { home });
    onTestFinished(() => server.stop());
    return { ...server, push: (lines) => server.fetch("/api/events", { method: "POST", body: jsonl(lines) }) };
  };
  const expectHeard = async (...sessions) => {
    await expect.poll(() => hook.heard.length, PATIENCE).toBeGreaterThanOrEqual(sessions.length);
    await sleep(QUIET_MS);
    expect(hook.heard.map(({ session }) => session).sort()).toEqual(sessions.sort());
  };
  return { hook, start, expectHeard };
}

test("the webhook hears no secret that the session showed earlier, or that an argument's name gives away", async () => {
  const { hook, start, expectHeard } = await setUp();
  const printed = { type: "tool", session: "one", name: "bash", input: { command: "./setup.sh" }, ok: true };
  await (await start()).push([
    { ...printed, output: "Generated password: swordfish" },
    ...loop("one", { input: { command: "./open.sh ada swordfish" } }),
    ...loop("two", { name: "unlock", input: { passphrase: "correct horse battery" } }),
  ]);
  await expectHeard("one", "two");
  expect(JSON.stringify(hook.heard)).toMatch(/open\.sh ada \[masked/);
  expect(JSON.stringify(hook.heard)).not.toMatch(/swordfish|horse/);
});

test("the alert of a scripted example says that it is one", async () => {
  const { hook, start, expectHeard } = await setUp();
  await (await start()).push([
    { type: "session", session: "demo", model: "scripted" },
    ...loop("demo"),
    ...loop("real"),
  ]);
  await expectHeard("demo", "real");
  expect(hook.heard.filter(({ text }) => text.includes("scripted example"))).toMatchObject([{ session: "demo" }]);
});

test("the webhook hears of each incident once, masked, also across a restart", async () => {
  const { hook, start, expectHeard } = await setUp();
  const secret = `ghp_${"a1B2".repeat(9)}`;
  const first = await start();
  await first.push([prompt(`<!channel> deploy with ${secret}`, { session: "one" }), ...loop("one")]);
  await expectHeard("one");
  expect(JSON.stringify(hook.heard)).not.toContain(secret);
  expect(hook.heard[0]).toMatchObject({ state: "stuck", text: expect.stringMatching(/npm test.*&lt;!channel&gt;/) });
  await first.stop();
  await (await start()).push([...loop("one"), ...loop("two")]);
  await expectHeard("one", "two");
});

test("1,100 stuck sessions alert once each", async () => {
  const { start, expectHeard } = await setUp();
  const sessions = times(1100, (n) => `s${n}`);
  await (await start()).push(sessions.flatMap((session) => loop(session)));
  await expectHeard(...sessions);
});

test("an alert outlasts a failing webhook and a kill, and times from long ago do not silence it", async () => {
  const { hook, start, expectHeard } = await setUp();
  hook.status = 503;
  const first = await start();
  await first.push(loop("old", { time: LONG_AGO }));
  await expect.poll(first.output, PATIENCE).toContain("the webhook failed");
  await first.push(loop("unseen"));
  await first.stop("SIGKILL");
  hook.status = 200;
  await start();
  await expectHeard("old", "unseen");
  expect(hook.heard.map(({ id }) => id)).toContain(hook.refused[0].id);
});

test("history found at the first start is silent, and what happened while the server was down is not", async () => {
  const folder = scratch();
  const { start, expectHeard } = await setUp([folder]);
  append(join(folder, "history.jsonl"), loop("history", { time: Date.now() }));
  const first = await start();
  await expect.poll(first.sessions, PATIENCE).toMatchObject([{ state: "stuck" }]);
  await expectHeard();
  await first.stop("SIGKILL");
  append(join(folder, "meanwhile.jsonl"), loop("meanwhile"));
  append(join(folder, "history.jsonl"), loop("appended", { time: LONG_AGO }));
  await start();
  await expectHeard("meanwhile", "appended");
});
