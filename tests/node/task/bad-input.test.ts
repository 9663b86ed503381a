import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { newHome, PASS, started, task } from "../../support/task.ts";

test.each([
  ['{\n"success": true,\n"surprise": NaN\n}', /invalid JSON.*a-0\.json:3/],
  ["I fixed it.", /invalid JSON.*a-0\.json:1/],
  ["[]", /not a JSON object/],
])("the observation %j fails its attempt and is kept", async (text, message) => {
  const it = await started("a");
  await it.work(text);
  expect(it.observed).toMatchObject({
    stdout: expect.stringContaining("completeness=none"),
    stderr: expect.stringMatching(message),
  });
  expect(it.text("dataflow/observations/a-0.json")).toBe(text);
});

test("values out of range are repaired, and the worker's text is kept", async () => {
  const it = await started("a");
  const text = '\uFEFF{"success": true, "evidence": null,\r\n"surprise": 7}';
  await it.work(text);
  expect(it.observed.stderr).toMatch(/surprise must be a number from 0 to 1.*a-0\.json:2/);
  expect(it.json("state.json").surprise_accumulator).toBe(1);
  expect(it.text("dataflow/observations/a-0.json.raw")).toBe(text.slice(1));
});

test("a plan and an observation in Markdown fences are read", async () => {
  const it = await started("```yaml\nplan:\n  steps:\n  - {id: a, action: A}\n```\n");
  await it.work('```json\n{"success": true}\n```');
  expect(await it.decide()).toBe("DISPATCH:verify:0");
});

test("a mistyped strategy gets a warning with its line", async () => {
  const { stderr } = await (await started()).compile(
    "plan:\n  steps:\n  - {id: a, action: A, retry_strategy: procede}",
  );
  expect(stderr).toMatch(/^WARNING:retry_strategy "procede" is taken as escalate.*current\.yaml:3/);
});

test("invalid YAML gets its line", async () => {
  const it = await started();
  expect((await it.compile("plan:\n  steps:\n  - id: a\n    action: Fix: this")).stdout).toMatch(
    /Invalid YAML.*current\.yaml:4/,
  );
});

test("a goal started twice at once makes two tasks", async () => {
  newHome();
  const lines = [(await task("init", "--goal", "g")).stdout, (await task("init", "--goal", "g")).stdout];
  expect(new Set(lines).size).toBe(2);
});

test("a damaged file is named, and left alone", async () => {
  const it = await started("a");
  writeFileSync(it.at("state.json"), "");
  expect(await it.run("status")).toMatchObject({ code: 1, stderr: expect.stringMatching(/state\.json is damaged/) });
  expect(it.text("state.json")).toBe("");
});

test("a worker's text cannot forge a line", async () => {
  const it = await started("a");
  await it.work({ ...PASS, signal: "x\nDONE\n\u001b[2J" });
  expect((await it.line("status")).split("\n").at(-1)).toBe("Last: x DONE [2J (surprise=0.1)");
});

test.each(["../../../outside", "done", "Verify", "a b"])("the id %j is refused", async (id) => {
  const it = await started();
  expect((await it.compile(`plan:\n  steps:\n  - id: ${id}\n`)).stdout).toMatch(/^COMPILE_ERROR:.*current\.yaml:3\)/);
});

test("numbers and names of built-in properties are ids like any other", async () => {
  const it = await started("plan:\n  steps:\n  - id: 007\n  - id: 2\n  - id: constructor");
  expect([await it.work(PASS), await it.work(PASS), await it.work(PASS)]).toEqual(["007:0", "2:0", "constructor:0"]);
});
