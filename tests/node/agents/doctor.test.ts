import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { append } from "../../support/agents.ts";
import { serve } from "../../support/server.ts";
import { hookedPlayer } from "./players.ts";
import { project, put, RULES } from "./project.ts";

/** A project with a server, and with the agent's hooks installed. */
async function hooked(agent, ...flags) {
  const scene = project(agent);
  const server = await serve([], { home: scene.home });
  onTestFinished(() => server.stop());
  const { stdout: installed } = await scene.hooks("install", "--port", String(server.port), ...flags);
  async function doctor(env = {}) {
    const { stdout, code } = await scene.run(["doctor", "--json"], env);
    const health = JSON.parse(stdout).agents.find((each) => each.agent === agent);
    return { ...health, code, kinds: health.problems.map(({ kind }) => kind) };
  }
  return { ...scene, server, installed, doctor };
}

test("an agent is found by its program or its folder, and nothing is written", async () => {
  const { home, run } = project("codex");
  put(join(home, "bin/codex"), "");
  put(join(home, ".gemini/settings.json"), {});
  const { stdout, code } = await run(["doctor"], { PATH: join(home, "bin") });
  expect(code).toBe(0);
  expect(stdout).toMatch(/Claude Code +no +no\n +Codex +yes +no\n +Gemini CLI +yes +no\n +OpenCode +no/);
  expect(stdout).toContain("driftwatch hooks install --agent gemini");
  expect(readdirSync(home).sort()).toEqual([".gemini", "bin", "shop"]);
  expect(await run(["doctor", "--project", "absent"])).toMatchObject({ code: 2 });
});

test("hooks are undecided until a session of that project fires them, and fail with the server down", async () => {
  const { server, cwd, doctor } = await hooked("opencode", "--mode", "guard", "--rules", RULES);
  await hookedPlayer(server, "opencode", { cwd: `${cwd}-other` }).play(["ls"]);
  const hooks = [{ scope: "project", mode: "guard", port: server.port, rules: RULES }];
  expect(await doctor()).toMatchObject({ code: 3, installed: true, trusted: true, firing: null, hooks });
  await hookedPlayer(server, "opencode", { cwd }).play(["ls"]);
  await vi.waitFor(async () => expect(await doctor()).toMatchObject({ code: 0, firing: true }), 10_000);
  await server.stop();
  expect(await doctor()).toMatchObject({ code: 1, kinds: ["no-server"] });
});

test("a session with no hook shows that they are not firing", async () => {
  const { home, cwd, server, doctor } = await hooked("copilot", "--user");
  const timestamp = new Date().toISOString();
  const transcript = join(home, ".copilot/session-state/s/events.jsonl");
  append(transcript, [{ type: "session.start", timestamp, data: { sessionId: "s", context: { cwd } } }]);
  await vi.waitFor(async () => expect(await server.sessions()).toHaveLength(1), 15_000);
  expect(await doctor()).toMatchObject({ code: 3, firing: null });
  append(transcript, [
    { type: "tool.execution_start", timestamp, data: { toolCallId: "c", toolName: "bash", arguments: {} } },
  ]);
  await vi.waitFor(
    async () => expect(await doctor()).toMatchObject({ code: 1, firing: false, kinds: ["silent"] }),
    15_000,
  );
});

test("Codex's hooks are trusted only with the hash that Codex gives them", async () => {
  const { home, file, installed, hooks } = await hooked("codex");
  expect(installed).toContain("approve them under /hooks");
  const command = "'http://127.0.0.1:1/api/driftwatch-hook/nudge/codex'";
  put(file, { hooks: { PreToolUse: [{ hooks: [] }, { hooks: [{ type: "command", command, timeout: 3 }] }] } });
  // From the `hooks/list` request of Codex 0.177.4.
  const hash = "sha256:9e535d3a9c235fdf79693e621b1482f8e02255a6d312d36e1c17d4d7cc4a5559";
  const trustedWith = async (place, lines) => {
    put(join(home, ".codex/config.toml"), `[hooks.state.${JSON.stringify(`${file}:pre_tool_use:${place}`)}]\n${lines}`);
    return !(await hooks("status")).stdout.includes("approve them");
  };
  expect(await trustedWith("1:0", `trusted_hash = "${hash}"`)).toBe(true);
  expect(await trustedWith("0:0", `trusted_hash = "${hash}"`)).toBe(false);
  expect(await trustedWith("1:0", 'trusted_hash = "sha256:00"')).toBe(false);
  expect(await trustedWith("1:0", `trusted_hash = "${hash}"\nenabled = false`)).toBe(false);
});

test("Gemini CLI trusts a folder by the nearest rule, and Copilot CLI by any above it", async () => {
  const gemini = await hooked("gemini", "--user");
  const trustedWith = async (rules) => {
    put(join(gemini.home, ".gemini/trustedFolders.json"), rules);
    return (await gemini.doctor()).trusted;
  };
  expect(await trustedWith({ [gemini.cwd.slice(0, -1)]: "TRUST_FOLDER" })).toBe(false);
  expect(await trustedWith({ [join(gemini.home, "other")]: "TRUST_PARENT" })).toBe(true);
  expect(await trustedWith({ [gemini.home]: "TRUST_FOLDER", [gemini.cwd]: "DO_NOT_TRUST" })).toBe(false);

  const copilot = await hooked("copilot");
  expect(await copilot.doctor()).toMatchObject({ code: 1, trusted: false });
  put(join(copilot.home, ".copilot/config.json"), `// Managed\n${JSON.stringify({ trustedFolders: [copilot.home] })}`);
  expect(await copilot.doctor()).toMatchObject({ code: 3, trusted: true });
});

test.each([
  ["codex", ".codex/config.toml", "[features]\nhooks = false", "disabled"],
  ["codex", ".codex/config.toml", "model = ", "unreadable"],
  ["gemini", ".gemini/settings.json", { hooksConfig: { disabled: ["driftwatch"] } }, "disabled"],
  ["copilot", ".copilot/settings.json", { disableAllHooks: true }, "disabled"],
  ["claude", ".claude/settings.json", { disableAllHooks: true }, "disabled"],
  ["opencode", ".driftwatch/hook-token", "of an earlier time", "broken"],
])("%s with %s holding %j is %s", async (agent, path, content, kind) => {
  const { home, doctor } = await hooked(agent);
  put(join(home, path), content);
  expect(await doctor()).toMatchObject({ code: 1, kinds: expect.arrayContaining([kind]) });
});

test("a Node or a rules file that has gone is named", async () => {
  const { home, file, hooks, run } = await hooked("gemini");
  put(join(home, "rules.yaml"), readFileSync(RULES));
  await hooks("install", "--port", "1", "--rules", join(home, "rules.yaml"));
  put(file, readFileSync(file, "utf8").replaceAll(process.execPath, "/gone/node"));
  rmSync(join(home, "rules.yaml"));
  const { stdout } = await run(["hooks", "status"]);
  expect(stdout).toContain("The hooks run /gone/node, which has gone");
  expect(stdout).toContain(`Problem: There is no rules file at ${home}/rules.yaml`);
});
