import { cpSync, existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { holds, parseCondition } from "../../../src/driver/condition.ts";
import { repair } from "../../../src/driver/observation.ts";
import { compilePlan } from "../../../src/driver/plan.ts";
import { DATA, dataJson, dataPath } from "../../support/data.ts";
import { driving, newHome, task, write } from "../../support/task.ts";

const VERIFYING = /^DISPATCH:verify:0:/;
/** By scenario and step: what Driftwatch prints where it corrects pymh. Every other step must print the same. */
const CORRECTED = {
  "clean-success": { 10: { stdout: VERIFYING } },
  "parallel-group": { 12: { stdout: VERIFYING } },
  "retry-escalate-resume": {
    13: { stderr: /unknown decision type: wait \(.*resolution\.json:2\)/ },
    19: { stdout: /^DISPATCH:t2:4:/ },
    20: { argv: ["observe", "--node", "t2", "--attempt", "4"], rename: ["t2-0", "t2-4"] },
    23: { stdout: VERIFYING },
  },
  "verify-replan-fuel": { 7: { stdout: VERIFYING } },
  "drift-replan-defaults": {
    9: { stdout: /^ESCALATE:max attempts \(3\) reached/, state: false },
    10: { stdout: /^ESCALATE:max attempts \(3\) reached/, state: false },
    11: { state: false },
    12: { state: false },
  },
};

describe.skipIf(!DATA)("pymh's recorded behaviour", () => {
  const reference = (...parts) => dataJson("reference", "task-driver", ...parts);

  test.each(Object.keys(CORRECTED))("%s replays", async (name) => {
    const script = reference(name, "script.json");
    newHome(script.config_yaml?.defaults);
    let workspace = "";
    for (const [index, step] of script.steps.entries()) {
      const corrected = CORRECTED[name][index] ?? {};
      for (const [file, text] of Object.entries(step.write_before)) {
        write(join(workspace, corrected.rename ? file.replace(...corrected.rename) : file), text);
      }
      const result = await task(...(corrected.argv ?? step.argv));
      workspace ||= result.stdout.trim().split(":")[2];
      const ours = (text) =>
        text.replaceAll(script.workspace, workspace).replaceAll(script.task_id, basename(workspace));
      const expected = (stream) => (corrected[stream] ? expect.stringMatching(corrected[stream]) : ours(step[stream]));
      expect(result, `step ${index}`).toEqual({
        stdout: expected("stdout"),
        stderr: expected("stderr"),
        code: step.exit_code,
      });
      if (corrected.state === false) continue;
      const { json, at } = driving(workspace);
      expect(json("state.json"), `step ${index}`).toEqual(step.after.state);
      expect(json("ctrlflow/phase.json").replan_count).toBe(step.after.replan_count);
      expect(existsSync(at("ctrlflow/escalation.json"))).toBe(step.after.escalation_file);
      if (step.after.cursor) expect(json("ctrlflow/cursor.json"), `step ${index}`).toEqual(step.after.cursor);
    }
    const recorded = driving(dataPath("reference", "task-driver", name, "workspace"));
    expect(driving(workspace).json("profile.json")).toEqual(recorded.json("profile.json"));
    expect(driving(workspace).json("meta.json").status).toBe(recorded.json("meta.json").status);
    if (name !== "parallel-group") return;
    const merged = "dataflow/observations/t2a_t2b_t2c-merged.json";
    expect(driving(workspace).json(merged)).toEqual(recorded.json(merged));
  });

  test.each(Object.keys(CORRECTED))("the finished workspace of %s stays finished", async (name) => {
    const copy = join(newHome(), "workspace");
    cpSync(dataPath("reference", "task-driver", name, "workspace"), copy, { recursive: true });
    const { status } = JSON.parse(readFileSync(join(copy, "meta.json"), "utf8"));
    expect(await driving(copy).decide()).toBe(status === "done" ? "DONE" : "ABORT");
  });

  test("conditions", () => {
    const { space, cases } = reference("vectors.json").conditions;
    for (const [text, recorded] of cases) {
      const parsed = parseCondition(text);
      // A tag can no longer shadow a system value.
      expect(parsed ? holds(parsed, space) : "parse_error", text).toBe(text === "fuel_remaining < 5" || recorded);
    }
  });

  test("repairs", () => {
    for (const { input, output, warnings } of reference("vectors.json").repair) {
      const denied = output.success && warnings.some((warning) => warning.includes("contradiction"));
      const failed = { ...output, success: false, conditions: { ...output.conditions, completeness: "partial" } };
      expect(repair(input).observation).toEqual(denied ? failed : output);
      expect(repair(input).warnings).toEqual(warnings);
    }
  });

  test("compiled graphs", () => {
    for (const { name, plan_yaml, graph, error } of reference("vectors.json").compile) {
      const compile = () => compilePlan(parse(plan_yaml), 3);
      if (error) expect(compile).toThrow(error.replace(/: \{.*/, ""));
      else if (name === "fault10_gap") expect(compile).toThrow("listed between");
      else
        expect({ ...compile(), graph: compile().graph.map(({ success_criteria, ...node }) => node) }).toMatchObject({
          graph: graph.tasks,
          warnings: [],
        });
    }
  });
});
