import { describe, expect, test } from "vitest";
import { FAIL, PASS, started, write } from "../../support/task.ts";

test("nothing is done until it is verified", async () => {
  const it = await started("a");
  await it.work(PASS);
  expect(await it.decide()).toBe("DISPATCH:verify:0");
  expect(await it.status()).toMatchObject({ status: "running", phase: "verify" });
  await it.work(PASS);
  expect(await it.decide()).toBe("DONE");
  expect(it.json("meta.json").status).toBe("done");
});

test("the answer that the verifier is shown is the one that is read", async () => {
  const it = await started("a");
  await it.work(PASS);
  await it.decide();
  await it.work(/```json\n(.*?)```/s.exec(it.text("dataflow/instructions/verify-0.md"))[1]);
  expect([it.observed.stderr, await it.decide()]).toEqual(["", "DONE"]);
});

test("an answer in another shape is asked for again, and then a person is", async () => {
  const it = await started("a");
  await it.work(PASS);
  await it.work({ goal_met: true });
  expect(it.observed.stderr).toMatch(/success must be true or false.*verify-0\.json:1/);
  expect(await it.work("")).toBe("verify:1");
  await it.work({ ...PASS, evidence: { tests_passing: false } });
  expect(await it.decide()).toBe("ESCALATE:verification gave no usable answer");
  expect(await it.resume({ decision: "skip_task" })).toMatch(/cannot be skipped/);
  expect(await it.resume({ decision: "write_observation", details: { observation: PASS } })).toBe("RESUMED:DONE");
});

test("a failed verification is summarised, and the repair is verified afresh", async () => {
  const it = await started("a");
  await it.work(PASS);
  await it.work({ ...FAIL, conditions: { needs_replan: true }, signal: "still slow" });
  expect(await it.decide()).toBe("REPLAN");
  expect(it.json("ctrlflow/plans/failure_summary.json").failure_signals).toEqual({ verify: "still slow" });
  await it.decide();
  expect(it.text("dataflow/instructions/plan-1.md")).toContain("still slow");
  await it.compile("b");
  expect([await it.work(PASS), await it.work(PASS), await it.decide()]).toEqual(["b:0", "verify:1", "DONE"]);
});

test("an early verification says nothing of later work", async () => {
  const it = await started("a");
  await it.line("decide", "--phase", "verify");
  write(it.at("dataflow/observations/verify-0.json"), PASS);
  await it.run("observe", "--node", "verify");
  await it.work(PASS);
  expect(await it.decide()).toBe("DISPATCH:verify:1");
});

describe("a verification that speaks against itself", () => {
  const modest = { quality_score: 60, confidence: "low" };

  test.each([
    { evidence: { command_exit_codes: [0, 1] }, conditions: modest },
    { evidence: { command_exit_codes: "127" } },
    { evidence: { build_success: false }, conditions: modest },
    { evidence: { tests_passing: "failed" } },
    { evidence: { lint_ok: 0 } },
    { evidence: { tests_failed: 2 } },
    { evidence: [{ exit_code: 1 }] },
    { tests_passing: false },
    { conditions: { blocker: "the database is down" } },
    { conditions: { completeness: "partial" } },
  ])("is asked for again, and then goes to a person: %j", async (against) => {
    const it = await started("a");
    await it.work(PASS);
    for (const attempt of [0, 1, 2]) expect(await it.work({ ...PASS, ...against })).toBe(`verify:${attempt}`);
    expect(await it.decide()).toBe("ESCALATE:verification gave no usable answer");
    const details = { observation: { ...PASS, ...against } };
    expect(await it.resume({ decision: "write_observation", details })).toMatch(/^ESCALATE:driver_validation_error/);
  });

  test.each([
    [{ conditions: { escalate: true } }, "ESCALATE:verify escalation"],
    [{ conditions: { needs_replan: true } }, "REPLAN"],
    [{ conditions: { blocker: "N/A" }, evidence: { command_exit_codes: [0, "0"], tests_failed: 0 } }, "DONE"],
    [{ conditions: { blocker: "" }, evidence: { build_success: null, tests_passed: 12, failures: [] } }, "DONE"],
  ])("a success with %j leads to %s", async (rest, decision) => {
    const it = await started("a");
    await it.work(PASS);
    await it.work({ ...PASS, ...rest });
    expect(await it.decide()).toBe(decision);
  });
});
