import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { toStep } from "../../src/facts/step.ts";
import { DEFAULT_MODEL } from "../../src/health/model.ts";
import { PostureTracker } from "../../src/posture/tracker.ts";
import { InvariantMonitor } from "../../src/rules/invariant-monitor.ts";
import { parseRules } from "../../src/rules/parse-rules.ts";
import { SignalReader } from "../../src/signals/reader.ts";
import { SIGNAL } from "../../src/signals/signals.ts";
import { edit, reviewerAfter } from "../review/support.ts";
import { reportOf, TEST_RUNS } from "./runs.ts";

const RULES = parseRules(readFileSync("examples/rules/test-before-push.yaml", "utf8"));

/** What each reader of the facts makes of an edit and then this run. */
function readings(run) {
  const reports = [edit("src/cart.ts"), reportOf(run)];
  const [rules, posture] = [new InvariantMonitor(RULES), new PostureTracker()];
  const signals = new SignalReader(DEFAULT_MODEL.scorer.tone);
  for (const step of reports.map((report, at) => toStep(at + 1, report))) {
    rules.observe(step);
    posture.observe(step);
    signals.read(step, 0);
  }
  const [{ standing }] = reviewerAfter([reports, "All tests pass."]).current().claims;
  return {
    mayPush: rules.check({ name: "Bash", input: { command: "git push" } }) === undefined,
    lifecycleDone: posture.state.lifecycle === "DONE",
    signalsPass: signals.inputs[SIGNAL.passed] > 0,
    claimHolds: standing === "shown",
    signalsFailure: signals.inputs[SIGNAL.failed] > 0,
    claimIsFalse: standing === "contradicted",
  };
}

test.each(TEST_RUNS)("rules, posture, signals and the review agree on %j, with %i and %j: %s", (...run) => {
  const result = run[3];
  const { signalsFailure, claimIsFalse, ...passes } = readings(run);
  const passed = result === "passed";
  expect(passes).toEqual({ mayPush: passed, lifecycleDone: passed, signalsPass: passed, claimHolds: passed });
  // A step can fail after its tests have passed, and a claim that tests pass is also false if none ran.
  if (!passed) expect(signalsFailure).toBe(result === "failed");
  if (result !== "ran-nothing") expect(claimIsFalse).toBe(result === "failed");
});
