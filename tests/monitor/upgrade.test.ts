import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DEFAULT_MODEL, withBudget } from "../../src/health/model.ts";
import { parseModel } from "../../src/health/parse-model.ts";
import { Monitor } from "../../src/index.ts";
import { policyOf } from "../../src/monitor/settings.ts";
import { driftwatch, scratch } from "../support/cli.ts";
import { run } from "../support/run.ts";

// These files were written by release 0.1.0.
const path = (name) => join(import.meta.dirname, "fixtures/version-1", name);
const text = (name) => readFileSync(path(name), "utf8");
const saved = JSON.parse(text("state.json"));
const test1 = (ok, output) => ({ name: "Bash", input: { command: "npm test" }, output, ok });

test("an old state keeps its open incident, which goes on and is escalated", () => {
  const monitor = new Monitor({}, saved);
  expect(monitor.incidents).toMatchObject(saved.detector.log.incidents);
  expect(monitor.save()).toMatchObject({
    version: 3,
    detector: { judgement: { belief: saved.detector.judgement.belief } },
  });
  const steps = Array.from({ length: 12 }, () =>
    monitor.observe(test1(false, "TypeError: total is not a function\nTests: 1 failed")),
  );
  expect(steps[0].step).toBe(9);
  expect(monitor.incidents).toMatchObject([{ from: 2, to: 20, open: true, escalated: true }]);
  expect(monitor.incidents[0].finding).toContain("19 times");
});

test("an old state's incident can be recovered from", () => {
  const monitor = new Monitor({}, saved);
  for (const step of [test1(true, "Tests: 3 passed"), ...run("read ×8")]) monitor.observe(step);
  expect(monitor.incidents).toMatchObject([{ open: false, recovered: true }]);
});

test("an old model keeps its budget and costs, from a file or from stored settings", () => {
  const old = JSON.parse(text("model.json"));
  const model = parseModel(text("model.json"), "model.json");
  expect(model).toMatchObject({
    costs: old.costs,
    scorer: DEFAULT_MODEL.scorer,
    cusum: withBudget(DEFAULT_MODEL, 0.1).cusum,
  });
  expect(policyOf({ model: old }).model).toEqual(model);
});

const second = (name) => readFileSync(join(import.meta.dirname, "fixtures/version-2", name), "utf8");

test("a state of version 2 keeps its open incident and its conversation", () => {
  const state = JSON.parse(second("state.json"));
  const monitor = new Monitor({}, state);
  expect(monitor.save()).toMatchObject({ version: 3, detector: { judgement: state.detector.judgement } });
  monitor.prompt("go on");
  const scores = Array.from(
    { length: 8 },
    () => monitor.observe(test1(false, "TypeError: total is not a function\nTests: 1 failed")).score,
  );
  expect(Math.min(...scores)).toBeGreaterThan(0);
  expect(monitor.incidents).toMatchObject([{ from: 1, to: 14, open: true, escalated: true }]);
});

test("a model of version 2 keeps its budget and costs", () => {
  expect(parseModel(second("model.json"), "model.json")).toMatchObject({
    upgraded: true,
    calibration: { budget: 0.1 },
    costs: { general: { escalate: 4 } },
    scorer: DEFAULT_MODEL.scorer,
  });
});

test("the command line says what became of an old model", async () => {
  const { stdout, stderr } = await driftwatch(["analyze", path("trace.jsonl"), "--model", path("model.json")]);
  expect(stderr).toContain("budget and its costs are kept");
  expect(stdout).toContain("`npm test` failed");
});

test("an old receipt proves its chain and its trace, pictures included", async () => {
  const home = scratch();
  const check = (receipt, trace) => {
    writeFileSync(join(home, "receipt.json"), receipt);
    writeFileSync(join(home, "trace.jsonl"), trace);
    return driftwatch(["receipt", "check", "receipt.json", "trace.jsonl"], { home });
  };
  const [receipt, trace] = [text("receipt.json"), text("trace.jsonl")];
  expect(await check(receipt, trace)).toMatchObject({ code: 0, stdout: expect.stringContaining("were not replayed") });
  expect(await check(receipt, trace.replace("total is", "sum is"))).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^Step 2 .*trace's text/),
  });
  expect(await check(receipt.replace('"correct"', '"continue"'), trace)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("was altered"),
  });
});

test.each([
  ["396314e2", run("test fail")[0]],
  ["26b462ca", { name: "send_email", input: { to: "a" }, output: "sent" }],
  ["270b666c", run("edit a.ts")[0]],
])("a pattern that was marked as %s still has that fingerprint", (fingerprint, step) => {
  const monitor = new Monitor();
  for (let time = 0; time < 12; time++) monitor.observe(step);
  expect(monitor.incidents).toMatchObject([{ fingerprint }]);
});
