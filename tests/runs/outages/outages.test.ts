import { expect, test } from "vitest";
import { describeOutage } from "../../../src/runs/outages/outage.ts";
import { clearOutages, fateOf, raiseOutages, tidy } from "../../../src/runs/outages/outages.ts";
import { count, newWatch } from "../../../src/runs/outages/service-watch.ts";
import { symptomsOf } from "../../../src/runs/outages/symptoms.ts";
import { Analysis } from "../../../src/session/analysis.ts";
import { bytesSource } from "../../../src/trace/source.ts";
import { failing, jsonl, prompt, times } from "../../support/agents.ts";
import { refund } from "../../support/service.ts";
import { OUTAGES, SHAPES, simulate, withOutage } from "./simulation.ts";

const DOWN = "HTTP 503 Service Unavailable";
const SEEDS = times(8, (n) => 20_000 + n);

async function symptoms(lines) {
  const analysis = new Analysis(bytesSource("trace.jsonl", jsonl(lines)), { keep: "text" });
  await analysis.readToEnd();
  const session = [...analysis.sessions.values()][0].session();
  return symptomsOf(session, session.setbacks);
}

const failingIn = (tool, error) => symptoms(refund("a", error).map((line) => ({ ...line, name: line.name && tool })));

/** Plays sessions, one a second, through a watch that is stored as JSON between them. */
function play(sessions, { history = [], watch = newWatch("refunds") } = {}) {
  const alerts = [];
  for (const [n, symptoms] of [...history, ...sessions].entries()) {
    const now = n * 1000;
    const seen = { key: `s${n}`, id: `s${n}`, version: "1.1", symptoms, running: false, isHistory: n < history.length };
    const counted = count(watch, seen, undefined, now);
    expect(count(watch, seen, counted, now)).toBe(counted);
    alerts.push(...[...raiseOutages(watch, now), ...clearOutages(watch, now)].map(describeOutage));
    tidy(watch, now);
    watch = JSON.parse(JSON.stringify(watch));
  }
  return { alerts, watch };
}

const healthy = (length) => times(length, () => []);

test.each(SEEDS)("a simulated healthy week gives no alert, seed %i", (seed) => {
  expect(simulate(seed, { perDay: 300 }).raised).toEqual([]);
});

test.each(SEEDS)("a simulated outage gives one alert and clears after its end, seed %i", (seed) => {
  const { raised, cleared } = withOutage(seed, OUTAGES["every session"]);
  expect([raised.length, cleared.length]).toEqual([1, 1]);
  expect(raised[0]).toBeLessThanOrEqual(20);
  expect(cleared[0]).toBeGreaterThan(0);
});

test.each([
  "batches of 100",
  "batches of 100 that fail at once",
  "batches of 40 or 250 that time out",
  "200 at a time",
])(
  "an outage that reaches sessions at work alerts within 20, and a healthy week does not: %s",
  (name) => {
    for (const seed of SEEDS) {
      const { raised, background } = withOutage(seed, OUTAGES["every session, also those at work"], SHAPES[name]);
      expect(raised).toHaveLength(1);
      // Twenty failures in a crowd are no news of a cause that always strikes three in ten.
      if (background < 0.3) expect(raised[0]).toBeLessThanOrEqual(20);
      expect(simulate(seed, { perDay: 300, shape: SHAPES[name] }).raised).toEqual([]);
    }
  },
  60_000,
);

test("a new service whose every call fails is one outage, named after the failure and not the giving up", async () => {
  const down = await symptoms(refund("a", DOWN));
  expect(play([...times(20, () => down), ...healthy(20)]).alerts).toEqual([
    expect.stringMatching(/^`issue_refund` has failed with 503 in \d+ sessions since \d\d:\d\d, all on 1.1$/),
    expect.stringMatching(/^Cleared at .* had failed with 503 in 20 sessions/),
  ]);
});

test("one fault in several tools is one outage, and so is one tool's fault in changing words", async () => {
  const tools = await Promise.all(["pay", "ship", "mail"].map((tool) => failingIn(tool, '{"status_code": 503}')));
  expect(play(times(90, (n) => tools[n % 3])).alerts).toEqual([expect.stringMatching(/^Tools have failed with 503/)]);
  const worded = await Promise.all(["Ada", "Bo", "Cy"].map((name) => failingIn("pay", `No ledger for ${name}`)));
  expect(play(times(90, (n) => worded[n % 3])).alerts).toEqual([expect.stringMatching(/^`pay` has failed in/)]);
});

test("two faults in different sessions are two outages, and one that returns is news again", async () => {
  const [pay, ship] = await Promise.all([failingIn("pay", DOWN), failingIn("ship", "KeyError: 'zip'")]);
  const both = times(60, (n) => (n % 2 ? pay : ship));
  expect(play([...healthy(100), ...both]).watch.open).toHaveLength(2);
  const spell = [...healthy(60), ...times(30, () => pay)];
  expect(play([...spell, ...spell]).alerts.map((text) => text.startsWith("Cleared"))).toEqual([false, true, false]);
});

test("a new service alerts once if half of its sessions fail, and not if a quarter do", async () => {
  const down = await symptoms(refund("a", DOWN));
  const alerts = (every) => play(times(400, (n) => (n % every ? [] : down))).alerts.length;
  expect([alerts(2), alerts(4)]).toEqual([1, 0]);
});

test("an outage counts a version's first failures, though sound sessions of another came between them", async () => {
  const down = await symptoms(refund("a", DOWN));
  const watch = newWatch("refunds");
  const sessions = [...healthy(30), down, down, ...healthy(10), ...times(18, () => down)];
  for (const [n, symptoms] of sessions.entries()) {
    const version = symptoms.length > 0 ? "1.1" : "1.0";
    count(watch, { key: `s${n}`, id: `s${n}`, version, symptoms, running: false, isHistory: false }, undefined, n);
    raiseOutages(watch, n);
  }
  expect(watch.open).toMatchObject([{ outage: { sessions: 20, versions: ["1.1"] } }]);
});

test("what has always been there is no outage", async () => {
  const down = await symptoms(refund("a", DOWN));
  const half = times(400, (n) => (n % 2 ? down : []));
  expect(play(half, { history: half }).alerts).toEqual([]);
  const always = times(200, () => down);
  expect(play(always, { history: always }).alerts).toEqual([]);
});

test("red tests are no symptom, and at a terminal only what is out of reach is one", async () => {
  const missing = failing({ input: { command: "bun test" }, output: "zsh: command not found: bun" });
  expect(await symptoms([prompt("Fix it"), failing(), missing])).toEqual([]);
  expect(await symptoms([prompt("Fix it", { service: "ci" }), failing()])).toEqual([]);
  const pull = failing({ input: { command: "git pull" }, output: "fatal: Could not read from remote repository." });
  expect(await symptoms([prompt("Fix it"), pull])).not.toEqual([]);
});

test("a session's own alert waits for a cause that is spreading, and is dropped if an outage explains it", async () => {
  const [down, other] = await Promise.all([failingIn("pay", DOWN), failingIn("ship", "KeyError: 'zip'")]);
  const after = (sessions) => play([...healthy(50), ...times(sessions, () => down)]).watch;
  expect([50_000, 61_000].map((now) => fateOf(after(1), down, 50_000, now))).toEqual(["held", "own"]);
  expect(fateOf(after(12), down, 50_000, 62_000)).toBe("held");
  expect([down, other].map((its) => fateOf(after(30), its, 50_000, 80_000))).toEqual(["explained", "own"]);
});

test("a watch stays small", () => {
  const { watch } = simulate(3, { days: 2, perDay: 2000 });
  expect(JSON.stringify(watch).length).toBeLessThan(100_000);
});
