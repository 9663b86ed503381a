import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { driftwatch, scratch } from "../support/cli.ts";
import { claudeSession, WRAPPED } from "../support/history.ts";

const SAMPLES = resolve("public/samples");

test("the help lists every command", async () => {
  const { stdout } = await driftwatch(["--help"]);
  for (const file of readdirSync("src/node/cli/commands")) expect(stdout).toContain(`\n  ${file.replace(".ts", "")} `);
});

test("a mistyped command is met with the right one, whatever follows it", async () => {
  const { code, stderr } = await driftwatch(["anlyze", "--json", SAMPLES]);
  expect([code, stderr]).toEqual([2, expect.stringContaining("Did you mean analyze?")]);
});

test("an empty report says why it is empty", async () => {
  expect((await driftwatch(["report"])).stdout).toContain("the usual agent folders");
  const input = claudeSession(1, WRAPPED).text;
  expect((await driftwatch(["report", "-", "--since", "2999-01"], { input })).stdout).toContain("Widen --since");
});

test("no model is trained when a named file cannot be read", async () => {
  const { code, stderr } = await driftwatch(["train", SAMPLES, "absent.jsonl"]);
  expect([code, stderr]).toEqual([2, expect.stringContaining("not every file could be read")]);
});

test("the task driver's skill goes where Claude Code is told to look", async () => {
  const folder = scratch();
  await driftwatch(["task", "setup"], { env: { CLAUDE_CONFIG_DIR: folder } });
  expect(existsSync(join(folder, "skills/mh/SKILL.md"))).toBe(true);
});

test.each([
  ["defaults:\n  template: reserch\n", "no template named reserch"],
  ["defaults:\nfuel: 50\n", /fuel is ignored.*config\.yaml:2/],
])("the task settings %j are warned of", async (settings, warning) => {
  const home = scratch();
  mkdirSync(join(home, ".mh"));
  writeFileSync(join(home, ".mh/config.yaml"), settings);
  expect((await driftwatch(["task", "init", "--goal", "g"], { home })).stderr).toMatch(warning);
});

test.each([
  [["search", "pip", "install"], "put them all in quotes"],
  [["search", "on:7d"], "write since:7d"],
  [["hooks", "install", "--port", "0"], "fixed --port"],
  [["receipt", "check", "a\u001b[2J", "b"], "a\uFFFD[2J: no such file"],
])("%j is refused with what to try", async (args, message) => {
  expect(await driftwatch(args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});

test("--model with a language model's name says where that goes", async () => {
  expect((await driftwatch(["run", "--model", "gpt-5", "Fix it"])).stderr).toContain(
    "LLM_MODEL names a language model",
  );
});
