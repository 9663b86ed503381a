import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { CLI, driftwatch, scratch } from "../support/cli.ts";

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
    return { home, file, send, groupOf, matcher: new RegExp(groupOf("PreToolUse").matcher) };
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

  const PASS = { tool_response: { stdout: "9 passed", stderr: "" } };

  test("drops the state of a session that has been quiet for months, and of no other", async () => {
    const { send, home } = await installed();
    const [folder, longAgo] = [join(home, ".driftwatch/rules"), new Date(Date.now() - 91 * 24 * 3_600_000)];
    for (const session_id of ["over", "active"]) send("PostToolUse", "npm test", { ...PASS, session_id });
    for (const name of readdirSync(folder)) utimesSync(join(folder, name), longAgo, longAgo);
    send("PostToolUse", "ls", { ...PASS, session_id: "active" });
    send("PostToolUse", "npm test", { ...PASS, session_id: "new" });
    expect(send("PreToolUse", "git push", { session_id: "over" }).stdout).toContain("deny");
    expect(send("PreToolUse", "git push", { session_id: "active" }).stdout).toBe("");
  });

  test("holds a skill's inline commands to the rules, and counts their edits", async () => {
    const { send, groupOf } = await installed();
    expect(groupOf("PreSkillShellCommand").hooks).toMatchObject([{ onFailure: "block" }]);
    const { hookSpecificOutput } = JSON.parse(send("PreSkillShellCommand", "git push").stdout);
    expect(hookSpecificOutput).toMatchObject({ hookEventName: "PreSkillShellCommand", permissionDecision: "deny" });
    send("PreSkillShellCommand", "npm test");
    expect(send("PreToolUse", "git push").stdout).toContain("deny");
    send("PostToolUse", "npm test", PASS);
    expect(send("PreSkillShellCommand", "git push").stdout).toBe("");
    send("PreSkillShellCommand", "sed -i s/a/b/ src/a.ts");
    expect(send("PreToolUse", "git push").stdout).toContain("deny");
  });

  test("lets no failed command of Copilot CLI, which also loads these settings, unlock a push", async () => {
    const { send } = await installed();
    const pushAfter = (text) => {
      send("PostToolUse", "npm test", { tool_result: { result_type: "success", text_result_for_llm: text } });
      return send("PreToolUse", "git push").stdout;
    };
    expect(pushAfter("\n<shellId: 0 completed with exit code 3>")).toContain("deny");
    expect(pushAfter("9 passed\n<shellId: 1 completed with exit code 0>")).toBe("");
  });

  test("blocks a call whose outcome could not be recorded", async () => {
    const { send, groupOf, home } = await installed();
    send("PostToolUse", "npm test", PASS);
    const input = JSON.stringify({ hook_event_name: "PreToolUse", session_id: "s", tool_name: "Edit" });
    // With a limit of 0 on the size of files, reading works and writing fails, even for root.
    const full = `trap '' XFSZ; ulimit -f 0; ${groupOf("PreToolUse").hooks[0].bash}`;
    expect(spawnSync("/bin/sh", ["-c", full], { input, env: { HOME: home } }).status).toBe(2);
    expect(send("PreToolUse", "git push")).toMatchObject({ status: 0, stdout: "" });
  });

  test("answers the command that the first release installed, and installing again replaces that", async () => {
    const { home, file } = await installed();
    const command = `'${process.execPath}' '${CLI}' rules hook --tools '*' '${RULES}'`;
    const input = JSON.stringify({
      hook_event_name: "PreToolUse",
      session_id: "s",
      tool_name: "Bash",
      tool_input: { command: "git push" },
    });
    expect(spawnSync("/bin/sh", ["-c", command], { input, env: { HOME: home } }).stdout.toString()).toContain("deny");
    const settings = join(home, "project/.claude/settings.local.json");
    writeFileSync(settings, JSON.stringify({ hooks: { PreToolUse: [{ hooks: [{ type: "command", command }] }] } }));
    await driftwatch(["hooks", "install", "--project", "project", "--rules", file], { home });
    expect(readFileSync(settings, "utf8")).not.toContain(RULES);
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
  const page = readFileSync("docs/enforce-rules.md", "utf8");
  expect(page).toContain(readFileSync(RULES, "utf8"));
  expect(page).toContain((await driftwatch(["rules", "check", RULES])).stdout);
});
