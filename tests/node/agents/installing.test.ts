import { execFile, execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { serve } from "../../support/server.ts";
import { DIALECTS } from "./dialects.ts";
import { FILES, project, put, RULES } from "./project.ts";

const THEIRS = { hooks: [{ type: "command", command: "./lint.sh" }] };
const GEMINI = `{\r\n\t// Mine\r\n\t"ui": { "theme": "Größe" },\r\n\t"hooks": { "enabled": true, "AfterTool": [${JSON.stringify(THEIRS)}] }\r\n}`;

test.each([
  ["gemini", "with comments, tabs and an old switch", GEMINI],
  ["gemini", "with a byte order mark", `\ufeff{ "ui": {} }`],
  ["codex", "on one line", JSON.stringify({ description: "Mine", hooks: { PreToolUse: [THEIRS] } })],
  ["codex", "in UTF-16", Buffer.from('\ufeff{ "hooks": {} }', "utf16le")],
  ["codex", "that are empty", ""],
])("%s: settings %s come back byte for byte", async (agent, _, settings) => {
  const { hooks, file } = project(agent);
  put(file, settings);
  expect(await hooks("install", "--rules", RULES)).toMatchObject({ code: 0 });
  // Neither agent reads anything but plain UTF-8.
  expect(readFileSync(file, "utf8")).toMatch(/^\{.*driftwatch-hook/s);
  await hooks("uninstall");
  expect(readFileSync(file)).toEqual(Buffer.from(settings));
});

test("what was changed after installing outlasts uninstalling", async () => {
  const { hooks, file } = project("gemini");
  put(file, GEMINI);
  await hooks("install");
  put(file, readFileSync(file, "utf8").replace("Größe", "Dark"));
  await hooks("uninstall");
  expect(JSON.parse(readFileSync(file, "utf8").replace("// Mine", ""))).toEqual({
    ui: { theme: "Dark" },
    hooks: { enabled: true, AfterTool: [THEIRS] },
  });
});

test.each([
  ["codex", "// Mine\n{}", "line 1 has a comment, so Codex ignores the whole file"],
  ["codex", '{ "$schema": "hooks.json" }', 'has the field "$schema", so Codex ignores'],
  ["codex", '{ "hooks": { "Stop": [{ "hooks": [{ "type": "http" }] }] } }', 'has a hook of the type "http"'],
  ["gemini", '{ "ui": {},\n}', "line 2 follows a trailing comma"],
  ["opencode", "export const Mine = async () => ({});", "was not written by Driftwatch"],
])("%s: a file that cannot take the hooks is left alone", async (agent, content, message) => {
  const { hooks, file } = project(agent);
  put(file, content);
  expect(await hooks("install")).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  await hooks("uninstall");
  expect(readFileSync(file, "utf8")).toBe(content);
});

test.each(Object.keys(FILES))(
  "%s: git ignores a file that is ours alone, and no file holds the token",
  async (agent) => {
    const { hooks, home, cwd, file } = project(agent);
    const git = (...args) =>
      execFileSync("git", args, { cwd, env: { HOME: home, PATH: process.env.PATH }, stdio: "pipe" });
    git("init");
    const { stdout } = await hooks("install");
    const isShared = agent === "codex" || agent === "gemini";
    expect([git("status", "--porcelain").length > 0, stdout.includes("Do not commit")]).toEqual([isShared, isShared]);
    expect(readFileSync(file, "utf8")).not.toContain(readFileSync(`${home}/.driftwatch/hook-token`, "utf8").trim());
  },
);

/** DRIFTWATCH_TEST_PWSH names a PowerShell with which to try the lines for Windows too. */
const POWERSHELL = process.env.DRIFTWATCH_TEST_PWSH;
const SHELLS = [
  ["codex", "PreToolUse", "command", ["/bin/sh", "-c"]],
  ["gemini", "BeforeTool", "command", ["/bin/bash", "--norc", "-c"]],
  ["copilot", "preToolUse", "bash", ["/bin/bash", "--norc", "-c"]],
  ...(POWERSHELL ? [["copilot", "preToolUse", "powershell", [POWERSHELL, "-NoProfile", "-Command"]]] : []),
];

describe.each(SHELLS)("the installed lines of %s (%s, %s)", (agent, event, field, [shell, ...flags]) => {
  async function installed(...more) {
    const { hooks, home, cwd, file } = project(agent);
    put(`${home}/rules.yaml`, readFileSync(RULES));
    await hooks("install", "--rules", `${home}/rules.yaml`, ...more);
    const [rules, report] = JSON.parse(readFileSync(file, "utf8")).hooks[event].map(({ hooks }) => hooks[0][field]);
    const env = {
      HOME: home,
      POWERSHELL_TELEMETRY_OPTOUT: "1",
      POWERSHELL_UPDATECHECK: "Off",
      DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: "1",
    };
    const fire = (line, command) =>
      new Promise((resolve) => {
        const child = execFile(shell, [...flags, line], { cwd, env }, (error, stdout, stderr) =>
          resolve({ code: error?.code ?? 0, stdout, stderr }),
        );
        const payload = DIALECTS[agent].call({ session: "s", cwd, home }, { id: "1", command });
        child.stdin.on("error", () => {}).end(JSON.stringify(payload));
      });
    return { home, hooks, rules, report, fire };
  }

  test("report a call, and are silent with the server down or Node gone", async () => {
    const { home, hooks, report: first, fire } = await installed("--port", "1");
    const server = await serve([], { home });
    onTestFinished(() => server.stop());
    const report = first.replace(":1/", `:${server.port}/`);
    expect(await fire(report, "ls")).toMatchObject({ code: 0, stdout: expect.stringContaining("{}") });
    expect(await server.sessions()).toMatchObject([{ id: "s", steps: 1 }]);
    expect((await hooks("status")).stdout).toContain(`This project: nudge mode, port 1, rules from ${home}/rules.yaml`);
    await server.stop();
    for (const line of [report, report.replace(process.execPath, "/gone/node")]) {
      expect(await fire(line, "ls")).toEqual({ code: 0, stdout: "", stderr: "" });
    }
  });

  test("keep the rules, and block a call with a reason if they cannot", async () => {
    const { home, rules, fire } = await installed();
    expect(await fire(rules, "ls")).toEqual({ code: 0, stdout: "", stderr: "" });
    expect(await fire(rules, "git push")).toMatchObject({ code: 0, stdout: expect.stringContaining('"deny"') });
    const blocked = { code: 2, stdout: "", stderr: expect.stringContaining("could not check its rules") };
    for (const node of ["/gone/node", "/bin/false"]) {
      expect(await fire(rules.replace(process.execPath, node), "ls")).toEqual(blocked);
    }
    rmSync(`${home}/rules.yaml`);
    expect(await fire(rules, "ls")).toEqual(blocked);
  });
});
