import { describe, expect, it } from "vitest";
import { runTask } from "../../src/review/loop.ts";
import { scriptedModel } from "../../src/review/model.ts";
import { askReviewer } from "../../src/review/reviewers.ts";
import { detailsOf, resultOf } from "../../src/review/run.ts";
import { DATA, dataJson } from "../support/data.ts";

/** In the reference files "*" stands for any wording. */
const loosely = (value) => JSON.parse(JSON.stringify(value), (_, item) => (item === "*" ? expect.any(String) : item));
const steps = (result) => result.trace.map((stage) => stage.step).join(" ");

describe.skipIf(!DATA)("reference runs", () => {
  const single = DATA ? dataJson("reference/review/single-reviewer.json") : { runs: [], critiques: [] };
  const dual = DATA ? dataJson("reference/review/dual-reviewer.json") : { runs: [] };

  it.each(single.critiques)("reads the reply $reply", async ({ reply, original, fault }) => {
    const critique = await askReviewer("quality", {}, { model: scriptedModel([reply]) });
    expect(critique).toMatchObject(fault ? { passed: false } : loosely(original));
  });

  /** Where the original has a fault, what happens here instead. */
  const singleChanges = {
    reroute_pass: (expected) => {
      expected.outcome = expected.metrics.outcome = "awaiting_signoff";
      expected.metrics.auto_completed = false;
      expected.final_output = "*";
    },
    escalate: (expected) => {
      expected.route = expected.trace[0].detail.route = "mixed";
    },
    human_only: (expected) => {
      expected.trace[0].detail.reasoning = "No model saw this task.";
    },
  };
  const singleFaults = {
    reviewer_down: ["escalated_to_human", "route draft review review escalate"],
    reviewer_down_once: ["escalated_to_human", "route draft review review escalate"],
    fault_agent_down: ["escalated_to_human", "route escalate"],
    fault_high_exposure_unattended: ["human_only", "route human"],
  };

  it.each(single.runs)("one reviewer: $name", async ({ name, task, responses, expected }) => {
    const result = resultOf(await runTask(task, { model: scriptedModel(responses), reviewers: ["quality"] }));
    if (name in singleFaults) return expect([result.outcome, steps(result)]).toEqual(singleFaults[name]);
    singleChanges[name]?.(expected);
    expect(result).toMatchObject(loosely(expected));
  });

  const dualFaults = {
    reviewers_down: ["escalated_to_human", "route draft review review review review escalate"],
    fault_upper_case_high: ["escalated_to_human", "route draft review review reroute escalate"],
    fault_string_false: ["escalated_to_human", "route draft review review review escalate"],
    fault_risk_10_unattended: ["human_only", "route human"],
    fault_null_reply: ["escalated_to_human", "route draft review review review escalate"],
  };

  it.each(dual.runs)("two reviewers: $name", async ({ name, responses, expected }) => {
    const result = resultOf(await runTask({ text: "task" }, { model: scriptedModel(responses) }));
    if (name in dualFaults) return expect([result.outcome, steps(result)]).toEqual(dualFaults[name]);
    const stepsOf = (kind) => loosely(expected.steps).filter((step) => step.step === kind);
    const [{ route, reasoning, fallback, riskScore, riskCategory }] = stepsOf("router");
    const risk = fallback ? {} : { risk_score: riskScore, risk_category: riskCategory };
    expect(detailsOf(result.trace, "route")).toEqual([{ route, reasoning, fallback, ...risk }]);
    expect(detailsOf(result.trace, "draft")).toEqual(
      stepsOf("agent")
        .filter((step) => !step.fallback)
        .map(({ attempt, output, approach }) => ({ attempt: attempt - 1, output, approach })),
    );
    expect(detailsOf(result.trace, "review")).toMatchObject(
      stepsOf("reviewer").map((step) => ({
        reviewer: step.reviewType,
        passed: step.pass,
        confidence: step.confidence,
        issues: step.issues,
        verdict_reason: step.summary,
        ...(step.riskFlags?.length && { risk_flags: step.riskFlags }),
      })),
    );
    const outcome = { agent_only: "auto_completed", mixed: "awaiting_signoff" }[expected.finalRoute];
    expect(result).toMatchObject({
      outcome: outcome ?? expected.finalRoute,
      waiting: expected.needsHuman,
      retries: expected.retries ?? 0,
    });
  });
});
