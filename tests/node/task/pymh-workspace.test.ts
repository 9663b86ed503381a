import { join } from "node:path";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { compilePlan } from "../../../src/driver/plan.ts";
import { driving, FAIL, newHome, PASS, write } from "../../support/task.ts";
import { planOf } from "../../support/task-plan.ts";

/** A workspace as pymh leaves it: a YAML graph, no ledger, and only compile and observe events. */
function pymh(plan, cursor, observed, status = "running") {
  const it = driving(join(newHome(), "old"));
  const timestamp = "2026-01-01T00:00:00Z";
  const events = observed.map(([task_id, attempt, { success }], index) => ({
    ...{ timestamp, action: task_id.includes("_") ? "observe_parallel" : "observe", step: index + 1, phase: "exec" },
    ...{ task_id, attempt, fuel_remaining: 9 - index, conditions: { completeness: success ? "full" : "partial" } },
  }));
  const files = {
    "meta.json": { task_id: "1-old", goal: "Old goal", template: "general", created: timestamp, status },
    "state.json": {
      step: events.length,
      fuel_remaining: 10 - events.length,
      total_attempts: events.length,
      consecutive_failures: 0,
      surprise_accumulator: 0,
    },
    "profile.json": {},
    "ctrlflow/phase.json": { phase: "exec", replan_count: 0, phase_entered_at: timestamp },
    "ctrlflow/cursor.json": {
      task_attempts: 0,
      completed_tasks: [],
      pending_parallel: [],
      forced_transition: null,
      ...cursor,
    },
    "ctrlflow/task-graph.yaml": stringify({ tasks: compilePlan(planOf(plan), 3).graph }),
    "trace/trace.jsonl": [{ timestamp, action: "compile_plan" }, ...events]
      .map((event) => `${JSON.stringify(event)}\n`)
      .join(""),
  };
  for (const [file, content] of Object.entries(files)) write(it.at(file), content);
  for (const [node, attempt, answer] of observed) write(it.at(`dataflow/observations/${node}-${attempt}.json`), answer);
  return it;
}

test("an observed step is not done or charged again", async () => {
  const it = pymh("a b", { current_task: "a", completed_tasks: ["a"] }, [["a", 0, PASS]]);
  expect(await it.line("observe", "--node", "a", "--attempt", 0)).toMatch(/^\[Step 1\/10\]/);
  expect(await it.decide()).toBe("DISPATCH:b:0");
});

test("a look changes nothing, and steps that pymh takes later are noticed", async () => {
  const it = pymh("a b", { current_task: "a" }, []);
  await it.run("status");
  expect(it.events()).toHaveLength(1);
  await it.run("fuel", "--add", 1);
  const later = pymh("a b", { current_task: "a", completed_tasks: ["a"] }, [["a", 0, PASS]]);
  write(later.at("ctrlflow/driver.json"), it.text("ctrlflow/driver.json"));
  expect(await later.decide()).toBe("DISPATCH:b:0");
});

test("a retry that is under way can be observed", async () => {
  const it = pymh("a b", { current_task: "a", task_attempts: 1 }, [["a", 0, FAIL]]);
  write(it.at("dataflow/observations/a-1.json"), PASS);
  expect(await it.line("observe", "--node", "a", "--attempt", 1)).toMatch(/^\[Step 2\/10\].*full/);
  expect(await it.decide()).toBe("DISPATCH:b:0");
});

test("a group goes on with its failed member", async () => {
  const cursor = { current_task: "a_b_wait", completed_tasks: ["a"], pending_parallel: ["a", "b"] };
  const it = pymh("a+b c", cursor, [["a_b", 0, FAIL]]);
  write(it.at("dataflow/observations/a-0.json"), PASS);
  write(it.at("dataflow/observations/b-0.json"), FAIL);
  expect([await it.work(PASS), await it.decide()]).toEqual(["b:1", "DISPATCH:c:0"]);
});

test("a task that pymh called done before verifying is verified", async () => {
  const it = pymh("a", { current_task: null, completed_tasks: ["a"] }, [["a", 0, PASS]], "done");
  expect([await it.work(PASS), await it.decide()]).toEqual(["verify:0", "DONE"]);
});
