import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { jsonl, toolLines } from "../support/analyse.ts";
import { driftwatch, scratch } from "../support/cli.ts";
import { serve } from "../support/server.ts";

const LOOP = jsonl([
  { type: "user", text: "Fix the \u001b]0;title\u0007 test" },
  ...toolLines("read ok, test fail ×9"),
]);

function folderWith(files) {
  const cwd = scratch();
  for (const [name, content] of Object.entries(files)) writeFileSync(join(cwd, name), content);
  return { cwd };
}

test("--json gives one line per session with a risk and an action for every step", async () => {
  const { stdout, code } = await driftwatch(["analyze", "-", "--json"], { input: LOOP });
  const report = JSON.parse(stdout);
  expect(code).toBe(0);
  expect(report).toMatchObject({ id: "stdin", steps: 10, failedSteps: 9, refusedSteps: 0, warnings: [] });
  expect([report.risk.length, report.actions.length]).toEqual([10, 10]);
  expect(report.incidents).toMatchObject([{ to: 10, summary: expect.stringMatching(/`npm test`.* since step \d/) }]);
});

test("the summary says what is wrong, and passes no control character to the terminal", async () => {
  const { stdout } = await driftwatch(["analyze", "loop.jsonl"], folderWith({ "loop.jsonl": LOOP }));
  expect(stdout).toMatch(/10 steps · 9 failed · tokens unknown\n {2}Stuck since step \d/);
  expect(stdout).not.toContain("\u001b");
});

test("a bad line is skipped and shown with its number", async () => {
  const input = LOOP.replace("\n", '\n{"type":"to\n');
  const { stdout, code } = await driftwatch(["analyze", "-", "--json"], { input });
  expect(JSON.parse(stdout)).toMatchObject({ steps: 10, warnings: [expect.stringContaining("line 2")] });
  expect(code).toBe(0);
});

test("each bad file is named with its cause, and does not stop the others", async () => {
  const where = folderWith({ "empty.jsonl": "", "other.json": '{"a":1}', "loop.jsonl": LOOP });
  mkdirSync(join(where.cwd, "bare"));
  const paths = ["empty.jsonl", "missing.jsonl", "other.json", "bare", "loop.jsonl"];
  const { stdout, stderr, code } = await driftwatch(["analyze", ...paths, "--json"], where);
  expect(code).toBe(2);
  expect(JSON.parse(stdout).id).toBe("loop.jsonl");
  expect(stderr).toMatch(/empty\.jsonl: it is empty.*Claude Code/);
  expect(stderr).toMatch(/missing\.jsonl: no such file/);
  expect(stderr).toMatch(/other\.json: its JSON is not a trace/);
  expect(stderr).toMatch(/bare: this folder holds no traces/);
});

test("what cannot be opened in a folder is named, and the rest of the folder is read", async () => {
  const where = folderWith({ "loop.jsonl": LOOP });
  symlinkSync("circle", join(where.cwd, "circle"));
  const { stdout, stderr, code } = await driftwatch(["analyze", ".", "--json"], where);
  expect([code, JSON.parse(stdout).steps, stderr]).toEqual([
    2,
    10,
    expect.stringMatching(/^driftwatch: circle: too many/),
  ]);
});

test("--memory takes a data folder other than the usual one", async () => {
  const server = await serve();
  onTestFinished(() => server.stop());
  const analyze = async (...flags) =>
    JSON.parse((await driftwatch(["analyze", "-", "--json", ...flags], { input: LOOP })).stdout).incidents[0];
  await server.post("/api/memory", { project: "", pattern: (await analyze()).fingerprint, judgement: "tolerance" });
  expect(await analyze("--memory", join(server.home, ".driftwatch"))).toMatchObject({ remembered: "tolerance" });
});

test.each([
  [["--budget", "lots"], /share of clean runs/],
  [["--model", "missing.json"], /missing\.json: no such file/],
  [["--preset", "wild"], /general, conservative, permissive/],
])("%j is refused as bad input", async (flags, message) => {
  const { stderr, code } = await driftwatch(["analyze", "loop.jsonl", ...flags], folderWith({ "loop.jsonl": LOOP }));
  expect(stderr).toMatch(message);
  expect(code).toBe(2);
});
