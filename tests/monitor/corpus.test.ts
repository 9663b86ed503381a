import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { DEFAULT_MODEL } from "../../src/health/model.ts";
import { driftwatch, scratch } from "../support/cli.ts";
import { DATA, dataPath } from "../support/data.ts";

const lines = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

describe.skipIf(!DATA)("on the shared data", { timeout: 600_000 }, () => {
  test("training makes the built-in model again, with figures close to the published ones", async () => {
    const home = scratch();
    const flags = ["--output", "model.json", "--reports", "reports.jsonl"];
    expect((await driftwatch(["train", dataPath("field"), dataPath("corpus"), ...flags], { home })).code).toBe(0);
    const score = (tool, folder) => {
      const words = [dataPath("tools", tool), dataPath(folder), join(home, "reports.jsonl"), "--json"];
      return JSON.parse(execFileSync(process.execPath, words, { encoding: "utf8" }));
    };

    // These guard against a fall from docs/method/accuracy.md, with room for the episodes that any refit moves.
    const field = score("score-field.mjs", "field");
    expect(field.clearCaught.percent).toBeGreaterThanOrEqual(45);
    expect(field.cleanAlerted.percent).toBeLessThanOrEqual(5.5);
    expect(field.incidentsWarranted.percent).toBeGreaterThanOrEqual(52);
    const { derailment, escalatedPercent } = score("score.mjs", "corpus");
    expect(derailment.report.caughtPercent).toBeGreaterThanOrEqual(69);
    expect(derailment.report.cleanAlertedPercent).toBeLessThanOrEqual(4.5);
    expect(escalatedPercent.passing).toBeLessThanOrEqual(3);

    // If this fails, the facts, the signals or the training have changed: remake the model, as
    // docs/development/contributing.md says.
    const { cusum, scorer } = JSON.parse(readFileSync(join(home, "model.json"), "utf8"));
    const built = DEFAULT_MODEL.scorer;
    const gaps = [
      ...Object.entries(built.forest.linear).map(([name, weight]) => weight - (scorer.forest.linear[name] ?? 0)),
      ...built.units.rework.weights.map((weight, at) => weight - scorer.units.rework.weights[at]),
    ];
    expect(Math.max(...gaps.map(Math.abs))).toBeLessThan(0.15);
    expect(Math.abs(cusum.threshold - DEFAULT_MODEL.cusum.threshold)).toBeLessThan(1);
  });

  test("every case about incidents holds", async () => {
    const cases = lines(readFileSync(dataPath("cases/traces.jsonl"), "utf8")).filter((it) => "incident" in it.expect);
    const wrong = [];
    for (const {
      file,
      expect: { incident, raisedBy = Infinity },
    } of cases) {
      const { stdout } = await driftwatch(["analyze", dataPath("cases/traces", file), "--json"]);
      const raised = lines(stdout).flatMap(({ incidents }) => incidents.map(({ raisedAt }) => raisedAt));
      if (incident ? !raised.some((step) => step <= raisedBy) : raised.length > 0) wrong.push({ file, raised });
    }
    expect(cases.length).toBeGreaterThan(20);
    expect(wrong).toEqual([]);
  });
});
