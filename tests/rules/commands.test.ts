import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { driftwatch, scratch } from "../support/cli.ts";

const RULES = resolve("examples/rules/test-before-push.yaml");

describe("the rules hook, as installed and with no server", () => {
  async function installed() {
    const home = scratch();
    const file = join(home, "it's rules.yaml");
    copyFileSync(RULES, file);
    mkdirSync(join(home, "project"));
    await driftwatch(["hooks", "install", "--project", "project", "--rules", file], { home });
    const { hooks } = JSON.parse(readFileSync(join(home, "project/.claude/settings.local.json"), "utf8"));
    const groupOf = (event) => hooks[event].find((group) => group.hooks[0].type === "command");
    const send = (event, command, more = {}) => {
      const input = { hook_event_name: event, session_id: "s", tool_name: "Bash", tool_input: { command }, ...more };
      const [hook] = groupOf(event).hooks;
      return spawnSync(hook.command, hook.args, {
        input: JSON.stringify(input),
        env: { HOME: home },
        encoding: "utf8",
      });
    };
    return { file, send, matcher: new RegExp(groupOf("PreToolUse").matcher) };
  }

  test("denies with the reason, never approves, and keeps one state per session", async () => {
    const { send, matcher } = await installed();
    expect(["Bash", "Edit", "Write", "Read", "TodoWrite"].map((tool) => matcher.test(tool))).toEqual([
      true,
      true,
      true,
      false,
      false,
    ]);
    const push = (more) => send("PreToolUse", "git push", more).stdout;
    expect(JSON.parse(push()).hookSpecificOutput).toEqual({
      hookEventName: "PreToolUse",
      permissionDecision: "deny",
      permissionDecisionReason: expect.stringContaining('does not allow "push" in state "untested"'),
    });
    send("PostToolUseFailure", "npm test", { error: "Exit code 1" });
    expect(push()).toContain("deny");
    send("PostToolUse", "npm test", { tool_response: { stdout: "9 passed", stderr: "" } });
    expect(push()).toBe("");
    expect(push({ session_id: "../other" })).toContain("deny");
    send("PostToolUse", "", { tool_name: "Edit", tool_input: { file_path: "a.ts" }, agent_id: "helper" });
    expect(push()).toContain("deny");
  });

  test("says when the rules have outgrown it, and blocks when they cannot be read", async () => {
    const { send, file } = await installed();
    writeFileSync(file, "states: [a]\ninitial_state: a\ntransitions: [[a, WebFetch, a]]\nignore: '*'");
    expect(send("PreToolUse", "ls").stdout).toContain("now names other tools");
    writeFileSync(file, "states: [");
    expect(send("PreToolUse", "ls")).toMatchObject({ status: 2, stderr: expect.stringContaining("line 1") });
    rmSync(file);
    expect(send("PreToolUse", "ls").status).toBe(2);
  });
});

test("the documented rules are the shipped example, and `rules check` prints what is documented", async () => {
  const page = readFileSync("docs/rules.md", "utf8");
  expect(page).toContain(readFileSync(RULES, "utf8"));
  expect(page).toContain((await driftwatch(["rules", "check", RULES])).stdout);
});
