import { utimesSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { append, jsonl, times } from "../../support/agents.ts";
import { scratch } from "../../support/cli.ts";
import { startPostgres } from "../../support/postgres.ts";
import { serve } from "../../support/server.ts";
import { refund } from "../../support/service.ts";
import { listen } from "../../support/webhook.ts";

const PATIENCE = { timeout: 40_000, interval: 50 };
/** Longer than a session's own alert is held. */
const HELD_MS = 12_000;
const DOWN = "HTTP 503 Service Unavailable";

async function setUp() {
  const [hook, home] = [await listen(), scratch()];
  onTestFinished(hook.close);
  const start = async (args = [], options = { home }) => {
    const server = await serve([...args, ...hook.args], options);
    onTestFinished(() => server.stop());
    const push = (sessions) => server.fetch("/api/events", { method: "POST", body: jsonl(sessions.flat()) });
    return { ...server, push, outages: async () => (await (await server.fetch("/api/sessions")).json()).outages };
  };
  const states = () => hook.heard.map(({ state }) => state);
  return { hook, start, states };
}

test("an outage is one alert and one more when it clears, across a restart; an unrelated loop keeps its own", async () => {
  const { hook, start, states } = await setUp();
  const first = await start();
  await first.push(times(60, (n) => refund(`fine-${n}`)));
  await first.push(times(8, (n) => refund(`early-${n}`, DOWN, "1.1")));
  await sleep(1500);
  for (let n = 0; n < 12; n++) await first.push([refund(`down-${n}`, DOWN, "1.1")]);
  await expect.poll(states, PATIENCE).toEqual(["outage"]);
  const [alert] = hook.heard;
  expect(alert.reason).toMatch(/^`issue_refund` has failed with 503 in \d+ sessions since \d\d:\d\d, all on 1\.1$/);
  expect(alert).toMatchObject({ service: "refunds", link: `${first.origin}/#outage=${alert.outage}` });
  await sleep(1500);
  await first.stop();

  const second = await start();
  const looping = refund("other", "KeyError: 'iban'").map((line) => ({ ...line, name: line.name && "look_up" }));
  await second.push([looping, ...times(20, (n) => refund(`late-${n}`, DOWN, "1.1"))]);
  await expect.poll(second.outages, PATIENCE).toMatchObject([{ sessions: 40 }]);
  await second.push(times(40, (n) => refund(`mended-${n}`, undefined, "1.2")));
  await expect.poll(() => states().length, PATIENCE).toBe(3);
  await sleep(2000);
  expect(hook.heard.map(({ outage, session }) => outage ?? session).sort()).toEqual(
    [alert.outage, alert.outage, "other"].sort(),
  );
  expect(hook.heard.find(({ state }) => state === "cleared").sessions).toBe(40);
}, 90_000);

test("history that is found at the first start alerts nobody, and shows what is usual", async () => {
  const { start, states } = await setUp();
  const file = join(scratch(), "old.jsonl");
  append(
    file,
    [...times(10, (n) => refund(`fine-${n}`)), ...times(200, (n) => refund(`down-${n}`, DOWN).slice(0, 2))].flat(),
  );
  utimesSync(file, new Date(Date.now() - 3_600_000), new Date(Date.now() - 3_600_000));
  const server = await start([file]);
  await expect.poll(async () => (await server.sessions()).length, PATIENCE).toBeGreaterThan(0);
  await sleep(2500);
  await server.push(times(25, (n) => refund(`as-ever-${n}`, DOWN).slice(0, 2)));
  await sleep(2500);
  expect([states(), await server.outages()]).toEqual([[], []]);
});

test("a held alert is sent also if its session has left the wall", async () => {
  const { hook, start } = await setUp();
  const server = await start();
  const silent = refund("lone", DOWN).filter(({ type }) => type !== "assistant");
  await server.push([silent.map((line) => ({ ...line, time: Date.now() - 5 * 60_000 }))]);
  await server.push(times(30, (n) => refund(`fine-${n}`)));
  await expect.poll(() => hook.heard, PATIENCE).toMatchObject([{ reason: expect.stringContaining("issue_refund") }]);
});

test.runIf(process.env.DRIFTWATCH_TEST_POSTGRES)(
  "two nodes count each session once, and give one alert",
  async () => {
    const postgres = await startPostgres();
    onTestFinished(() => postgres.remove());
    const { start, states } = await setUp();
    const args = ["--database", await postgres.database()];
    const options = { env: { DRIFTWATCH_TOKEN: "a-token-that-both-nodes-share-0123456789" } };
    const nodes = [await start(args, options), await start(args, options)];
    await Promise.all(times(30, (n) => nodes[n % 2].push([refund(`down-${n}`, DOWN)])));
    for (const node of nodes) await expect.poll(node.outages, PATIENCE).toMatchObject([{ sessions: 30 }]);
    await sleep(HELD_MS);
    expect(states()).toEqual(["outage"]);
  },
  120_000,
);
