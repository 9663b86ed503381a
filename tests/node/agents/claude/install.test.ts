import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { withoutHooks } from "../../../../src/node/agents/hook-settings.ts";
import { driftwatch, scratch } from "../../../support/cli.ts";

const env = { PATH: process.env.PATH };

function project(settings?: string) {
  const [home, cwd] = [scratch(), scratch()];
  const file = join(cwd, ".claude/settings.local.json");
  mkdirSync(join(cwd, ".claude"));
  if (settings !== undefined) writeFileSync(file, settings);
  return {
    home,
    hooks: (...args) => driftwatch(["hooks", ...args], { home, cwd, env }),
    git: (...args) => execFileSync("git", args, { cwd, env: { ...env, HOME: home }, stdio: "pipe" }).toString(),
    write: (text) => writeFileSync(file, text),
    read: () => readFileSync(file, "utf8"),
  };
}

const THEIRS = `{
\t"model": "opus",
\t"hooks": {
\t\t"Stop": [
\t\t\t{
\t\t\t\t"hooks": [
\t\t\t\t\t{
\t\t\t\t\t\t"type": "command",
\t\t\t\t\t\t"command": "say done"
\t\t\t\t\t}
\t\t\t\t]
\t\t\t}
\t\t]
\t}
}
`.replaceAll("\n", "\r\n");

test("installing twice changes the mode, and uninstalling gives the file back", async () => {
  const { hooks, read } = project(THEIRS);
  await hooks("install");
  expect(read()).toContain("/nudge");
  await hooks("install", "--mode", "guard", "--port", "9001");
  expect(read()).not.toContain("/nudge");
  expect(read().match(/:9001\/api\/driftwatch-hook\/guard/g)).toHaveLength(10);
  expect(read()).toContain("say done");
  await hooks("uninstall");
  expect(read()).toBe(THEIRS);
});

test.each([
  '{"model":"opus"}',
  '\ufeff{\n  "hooks": {},\n  "permissions": { "allow": ["Bash(ls:*)"] }\n}',
  '{ "hooks": { "Stop": [] } }\n',
  "",
])("uninstalling gives back the very bytes of %j", async (settings) => {
  const { hooks, read } = project(settings);
  await hooks("install");
  await hooks("uninstall");
  expect(read()).toBe(settings);
});

test("uninstalling leaves no file where there was none", async () => {
  const { hooks, read } = project();
  await hooks("install");
  await hooks("uninstall");
  expect(read).toThrow("ENOENT");
});

test.each([false, true])("an edit made while installed is kept (installed again since: %s)", async (again) => {
  const { hooks, read, write } = project(THEIRS);
  await hooks("install");
  write(read().replace("opus", "haiku"));
  if (again) await hooks("install", "--mode", "watch");
  await hooks("uninstall");
  expect(read()).toBe(THEIRS.replace("opus", "haiku"));
});

test("the settings hold a token that cannot read sessions, and git does not see them", async () => {
  const { hooks, git, read, home } = project();
  await hooks("install");
  expect(read()).toMatch(/Bearer \w{64}/);
  expect(read()).not.toContain(readFileSync(join(home, ".driftwatch/token"), "utf8").trim());
  git("init");
  expect(git("status", "--porcelain", "-uall")).not.toContain("settings");
});

test("a file that git tracks gets a variable in place of the token", async () => {
  const { hooks, git, read } = project("{}");
  git("init");
  git("add", ".");
  const { stdout } = await hooks("install");
  expect(read()).toContain("Bearer $DRIFTWATCH_HOOK_TOKEN");
  expect(read()).not.toMatch(/\w{64}/);
  expect(stdout).toContain("export DRIFTWATCH_HOOK_TOKEN=");
});

test("rules outlast a change of mode, and go with the rest", async () => {
  const { hooks, read, home } = project("{}\n");
  const rules = join(home, "rules.json");
  writeFileSync(rules, JSON.stringify({ states: ["a"], initial_state: "a", transitions: [["a", "Read", "a"]] }));
  for (const args of [
    ["--rules", rules],
    ["--rules", rules],
    ["--mode", "watch"],
  ]) {
    expect(await hooks("install", ...args)).toMatchObject({ code: 0 });
    expect(read().match(/"--tools"/g)).toHaveLength(4);
  }
  await hooks("uninstall");
  expect(JSON.parse(read())).toEqual({});
});

test("--user edits the user's settings", async () => {
  const { hooks, home } = project();
  await hooks("install", "--user", "--mode", "watch");
  const settings = JSON.parse(readFileSync(join(home, ".claude/settings.json"), "utf8"));
  expect(settings.hooks.PreToolUse[0].hooks[0]).toMatchObject({ type: "http", timeout: 1 });
});

test.each([
  ['{\n"model": opus\n}', "line 2"],
  ['{"hooks": []}', '"hooks" is not an object'],
  ["[]", "not a JSON object"],
  ['{\n// mine\n"model": "opus"\n}', "line 2 has a comment, so Claude Code ignores the whole file"],
  ['{\n"allow": ["a",\n]}', "line 3 follows a trailing comma"],
])("damaged settings are left alone: %s", async (settings, message) => {
  const { hooks, read } = project(settings);
  expect(await hooks("install")).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  expect(read()).toBe(settings);
});

test("removal takes our hooks and no others, wherever they were moved", () => {
  const hook = fc.record({ ours: fc.boolean(), id: fc.nat() }, { noNullPrototype: true });
  const events = fc.dictionary(
    fc.constantFrom("Stop", "PreToolUse"),
    fc.array(fc.record({ hooks: fc.array(hook, { maxLength: 3 }) }), { maxLength: 3 }),
  );
  const all = (settings) => Object.values(settings.hooks ?? {}).flatMap((list) => list.flatMap((group) => group.hooks));
  const property = fc.property(events, fc.constantFrom(0, 2), (hooks, indent) => {
    const after = JSON.parse(withoutHooks("file", JSON.stringify({ hooks, model: "x" }, null, indent), (h) => h.ours));
    expect(all(after)).toEqual(all({ hooks }).filter((h) => !h.ours));
    expect(after.model).toBe("x");
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
