import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { driftwatch, scratch } from "../support/cli.ts";
import { DATA, dataPath } from "../support/data.ts";
import { SAMPLES } from "../support/samples.ts";

async function analyze(path) {
  const { stdout, stderr, code } = await driftwatch(["analyze", path, "--json"]);
  const reports = stdout
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  const sum = (pick) => reports.reduce((total, report) => total + pick(report), 0);
  return { reports, sum, stderr, code };
}

describe.skipIf(!DATA)("third-party samples, through the CLI", () => {
  test.each(SAMPLES)("$file, under another name", async ({ file, path, steps, failed, note }) => {
    const copy = join(scratch(), "unnamed");
    copyFileSync(path, copy);
    const { reports, sum, stderr, code } = await analyze(copy);
    if (note.startsWith("sidecar")) {
      expect([code, reports]).toEqual([2, []]);
      return;
    }
    expect([code, stderr]).toEqual([0, ""]);
    expect(reports[0].format).toBe(file.includes("v0.72-stream") ? "gemini-stream-json" : file.split("/")[0]);
    expect(sum((report) => report.steps)).toBe(steps ?? 0);
    if (failed === undefined) expect(sum((report) => report.unknownSteps)).toBe(steps ?? 0);
    else expect(sum((report) => report.failedSteps + report.refusedSteps)).toBe(failed);
    for (const [, figure, kind] of note.matchAll(/(\d+) (input|output|total)\b/g)) {
      expect(sum((report) => report.tokens[kind])).toBe(Number(figure));
    }
    const runs = /(\d+) (?:conversation|samples)/.exec(note)?.[1];
    expect(reports).toHaveLength(Number(runs ?? 1));
  });

  test("a session's folder gives one session with its sub-agent's steps", async () => {
    const { reports, code } = await analyze(dataPath("formats/samples/claude-code/v2.1.358"));
    expect(code).toBe(0);
    expect(reports).toMatchObject([{ steps: 12, failedSteps: 4, refusedSteps: 3, warnings: [] }]);
  });
});
