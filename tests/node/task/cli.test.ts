import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { TEMPLATES } from "../../../src/driver/templates.ts";
import { CLI, driftwatch, scratch } from "../../support/cli.ts";
import { driving, newHome, started, task, write } from "../../support/task.ts";

test("the example in the manual prints what it shows", () => {
  const manual = readFileSync(new URL("../../../docs/drive-a-task.md", import.meta.url), "utf8");
  const [, script, output] = /```sh\n(workspace=.*?)```\s+```text\n(.*?)```/s.exec(manual);
  const shell = `driftwatch() { "${process.execPath}" "${CLI}" "$@"; }\n${script}`;
  const env = { HOME: scratch(), PATH: "/usr/bin:/bin" };
  expect(execFileSync("sh", ["-ec", shell], { env, encoding: "utf8", stdio: "pipe" })).toBe(output);
});

test.each([
  [["decide"], 1],
  [["decide", "--phase", "later"], 2],
  [["observe", "--node"], 2],
  [["observe", "--node", "a", "--attempt", "x"], 2],
  [["init", "--goal", " "], 2],
])("with no task, %j exits with %i", async (args, code) => {
  expect(await driftwatch(["task", ...args])).toMatchObject({
    code,
    stdout: "",
    stderr: expect.stringMatching(/error/i),
  });
});

test("nothing to observe and no fuel to add are refused", async () => {
  const it = await started("a");
  expect([(await it.run("observe")).code, (await it.run("fuel", "--add", 0)).code]).toEqual([1, 1]);
  expect(statSync(it.workspace).mode & 0o777).toBe(0o700);
});

test.each([...TEMPLATES])("the %s template compiles without warnings", async (_, plan) => {
  expect(await (await started()).compile(plan)).toMatchObject({ code: 0, stderr: "" });
});

test("setup keeps the user's files, and --force replaces only the skill", async () => {
  const home = newHome();
  const [skill, template] = [".claude/skills/mh/SKILL.md", ".mh/templates/general.yaml"].map((file) =>
    join(home, file),
  );
  for (const file of [skill, template]) write(file, "mine");
  const texts = () => [skill, template].map((file) => readFileSync(file, "utf8"));
  await task("setup");
  expect([texts(), existsSync(join(home, ".mh/templates/research.yaml"))]).toEqual([["mine", "mine"], true]);
  await task("setup", "--force");
  expect(texts()).toEqual([expect.stringContaining("driftwatch task decide"), "mine"]);
});

test("the planner is shown the user's own template", async () => {
  write(join(newHome(), ".mh/templates/release.yaml"), "# tag, then publish");
  const it = driving(
    JSON.parse((await task("init", "--goal", "g", "--template", "release", "--json")).stdout).workspace,
  );
  await it.decide();
  expect(it.text("dataflow/instructions/plan-0.md")).toContain("# tag, then publish");
});

test("settings changed during a task apply to it, and a wrong one gets its line", async () => {
  const it = await started("a");
  const config = join(process.env.HOME, ".mh/config.yaml");
  write(config, "defaults:\n  max_consecutive_failures: soon\n");
  expect((await it.run("decide")).stderr).toMatch(/max_consecutive_failures must be a whole number.*config\.yaml:2/);
  write(config, "defaults:\n  max_consecutive_failures: 1\n");
  await it.fail(1);
  expect(await it.decide()).toBe("REPLAN");
});
