// Each of these is a way in which pymh 0.1.2 goes wrong. Verification, bad input and crashes have files of their own.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { FAIL, PASS, started, write } from "../../support/task.ts";

const REPLAN = { ...FAIL, conditions: { needs_replan: true } };

describe("retries", () => {
  test("a reused id is worked on again, and no observation is overwritten", async () => {
    const it = await started("a b");
    await it.work({ ...PASS, signal: "first" });
    await it.work(REPLAN);
    await it.decide();
    await it.compile("a c");
    expect(await it.work({ ...PASS, signal: "second" })).toBe("a:1");
    expect([0, 1].map((n) => it.json(`dataflow/observations/a-${n}.json`).signal)).toEqual(["first", "second"]);
  });

  test.each([
    ["escalate", "ESCALATE:max attempts (3) reached"],
    ["replan", "REPLAN"],
    ["proceed", "DISPATCH:b:0"],
    ["stop", "ESCALATE:max attempts (3) reached"],
    ["move on with what we have", "DISPATCH:b:0"],
    ["do not proceed, stop", "ESCALATE:max attempts (3) reached"],
  ])("the last failure of a step that says %j leads to %s", async (strategy, line) => {
    const it = await started(
      `plan:\n  steps:\n  - {id: a, action: A, retry_strategy: "${strategy}"}\n  - {id: b, action: B}`,
    );
    await it.fail(3);
    expect(await it.decide()).toBe(line);
  });

  test("a step that was given up on does not count against the next", async () => {
    const it = await started("a:proceed b");
    await it.fail(4);
    expect(await it.decide()).toBe("DISPATCH:b:1");
  });

  test("skipping a step at its cap moves on", async () => {
    const it = await started("a b");
    await it.fail(3);
    await it.decide();
    expect(await it.resume({ decision: "skip_task", details: { observation: FAIL } })).toBe("RESUMED:DISPATCH:b:0");
    expect(["escalation", "resolution"].filter((name) => existsSync(it.at(`ctrlflow/${name}.json`)))).toEqual([]);
  });

  test("past the replan cap, it says that it escalates", async () => {
    const it = await started("a", { defaults: { max_replan_count: 0 } });
    await it.work(REPLAN);
    expect(await it.decide()).toBe("ESCALATE:max replans (0) reached");
    expect(await it.resume({ decision: "replan" })).toBe("RESUMED:REPLAN");
  });
});

describe("evidence and surprise", () => {
  test.each(["tests_passing", "build_success", "artifact_exists"])(
    "success with %s false fails the step",
    async (name) => {
      const it = await started("a");
      await it.work({ ...PASS, evidence: { [name]: false } });
      expect(it.observed.stderr).toMatch(/the evidence fails this step.*a-0\.json:5/);
      expect(await it.decide()).toBe("DISPATCH:a:1");
    },
  );

  test("high surprise makes the next worker re-evaluate", async () => {
    const it = await started("a b c");
    await it.work({ ...PASS, surprise: 0.9, signal: "it is a monorepo" });
    await it.work({ ...PASS, surprise: 0.5 });
    await it.decide();
    expect(it.text("dataflow/instructions/b-0.md")).toMatch(/Re-evaluate first.*it is a monorepo/s);
    expect(it.text("dataflow/instructions/c-0.md")).not.toContain("Re-evaluate");
  });

  test("surprise that adds up forces a new plan", async () => {
    const it = await started("a", { defaults: { drift_threshold: 1.5 } });
    await it.fail(2, { ...FAIL, surprise: 1 });
    expect(it.observed.stderr).toBe("INVARIANT:drift detected: surprise accumulator 2.00 exceeds threshold 1.5\n");
    expect(await it.decide()).toBe("REPLAN");
  });
});

describe("fuel", () => {
  test("drift does not hide an empty tank", async () => {
    const it = await started("a:replan", { fuel: 3 });
    await it.fail(3);
    expect(await it.decide()).toBe("ABORT");
    expect(it.json("state.json").fuel_remaining).toBe(0);
  });

  test.each([false, true])("fuel added after it ran out lets the work go on (asked first: %s)", async (asked) => {
    const it = await started("a b", { fuel: 1 });
    await it.work(PASS);
    if (asked) expect(await it.decide()).toBe("DISPATCH:verify:0");
    expect(await it.line("fuel", "--add", 10)).toBe("FUEL:10");
    expect(await it.decide()).toBe("DISPATCH:b:0");
  });

  test("the last verification is free", async () => {
    const it = await started("a", { fuel: 1 });
    await it.work(PASS);
    await it.work(PASS);
    expect([await it.decide(), it.json("state.json").fuel_remaining]).toEqual(["DONE", 0]);
  });
});

describe("parallel groups", () => {
  test("a group can come first, and can follow a group", async () => {
    const it = await started("a+b c+d");
    expect([await it.work(PASS), await it.work(PASS), await it.work(PASS)]).toEqual(["a:0,b:0", "c:0,d:0", "verify:0"]);
  });

  test("a step between members is refused, with its line", async () => {
    const it = await started();
    const { stdout, code } = await it.compile(
      "plan:\n  steps:\n  - {id: a, can_parallel_with: [b]}\n  - id: m\n  - id: b",
    );
    expect([stdout, code]).toEqual([
      expect.stringMatching(/^COMPILE_ERROR:Step 'm' is listed between.*current\.yaml:4\)/),
      1,
    ]);
  });

  test.each([
    ["escalate", "ESCALATE:condition_triggered"],
    ["needs_replan", "REPLAN"],
  ])("a successful member's %s is heeded", async (flag, line) => {
    const it = await started("a+b c");
    await it.work(PASS, { ...PASS, conditions: { [flag]: true } });
    expect(await it.decide()).toBe(line);
  });

  test("each member has its own attempts and strategy", async () => {
    const it = await started("a:proceed+b c");
    const handed = [];
    for (let round = 0; round < 5; round++) handed.push(await it.work(FAIL));
    expect(handed).toEqual(["a:0,b:0", "a:1", "a:2", "b:1", "b:2"]);
    expect(await it.decide()).toBe("ESCALATE:parallel member b max attempts");
    expect(await it.resume({ decision: "skip_task" })).toBe("RESUMED:DISPATCH:c:0");
  });
});

describe("bookkeeping", () => {
  test("observing is needed once, and charged once", async () => {
    const it = await started("a b");
    await it.decide();
    write(it.at("dataflow/observations/a-0.json"), PASS);
    expect(await it.run("decide")).toMatchObject({
      stdout: expect.stringMatching(/^DISPATCH:a:0/),
      stderr: expect.stringContaining("run observe"),
    });
    const observe = () => it.line("observe", "--node", "a", "--attempt", 0);
    const lines = [await observe(), await observe(), await it.decide(), await observe()];
    const counted = "[Step 1/30] exec:a  completeness=full | surprise=0.1";
    expect(lines).toEqual([counted, counted, "DISPATCH:b:0", counted]);
    expect(await it.run("observe", "--node", "b", "--attempt", 5)).toMatchObject({ code: 1, stdout: "" });
    expect(it.json("state.json").fuel_remaining).toBe(29);
  });

  test("compiling the same plan again loses no progress", async () => {
    const it = await started("a b");
    await it.work(PASS);
    await it.run("compile-plan");
    expect(await it.decide()).toBe("DISPATCH:b:0");
  });

  test("an aborted task stays aborted", async () => {
    const it = await started("a");
    await it.decide();
    await it.run("abort");
    write(it.at("ctrlflow/resolution.json"), { decision: "replan" });
    for (const args of [["observe", "--node", "a"], ["compile-plan"], ["resume"], ["fuel", "--add", 1]]) {
      expect((await it.run(...args)).code).toBe(1);
    }
    expect([await it.decide(), await it.line("decide", "--phase", "verify")]).toEqual(["ABORT", "ABORT"]);
  });

  test("workers get their criteria, and history and report get real values", async () => {
    const it = await started("a");
    await it.fail(3, { ...FAIL, tags: { task_attempts: 99 }, narrative: "tried the socket" });
    expect(it.text("dataflow/instructions/a-2.md")).toMatch(/a is checked.*tried the socket/s);
    await it.decide();
    await it.run("abort");
    const history = JSON.parse(readFileSync(join(process.env.HOME, ".mh/history.jsonl"), "utf8"));
    expect(history).toMatchObject({ status: "aborted", fuel_used: 3, steps: 3 });
    expect(it.text("dataflow/artifacts/task-report.md")).toContain("| 3 | escalate: max attempts (3) reached |");
  });
});
