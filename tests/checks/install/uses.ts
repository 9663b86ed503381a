// What a user does with an installation. Each use has a HOME of its own, and fails on any warning.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import manifest from "../../../package.json";

const ENTRIES = Object.keys(manifest.exports).map((path) => `driftwatch${path.slice(1)}`);
const LOOP = resolve("public/samples/loop.jsonl");

function run({ PATH, home }, [program, ...args], { cwd = home, input = "" } = {}) {
  const options = { cwd, input, env: { PATH, HOME: home }, encoding: "utf8" };
  const { status, stdout, stderr, error } = spawnSync(program, args, options);
  assert.ifError(error);
  assert.deepEqual({ status, stderr }, { status: 0, stderr: "" }, `exit ${status}: ${stdout}${stderr}`);
  return stdout;
}

const driftwatch = (installed, ...args) => run(installed, [installed.command, ...args]);

async function fetched(url, headers) {
  const response = await fetch(url, { headers });
  assert.equal(response.status, 200, String(url));
  return response.text();
}

export const USES = {
  analyze: (installed) =>
    assert.equal(JSON.parse(driftwatch(installed, "analyze", LOOP, "--json")).incidents.length, 1),

  report(installed) {
    const file = join(installed.home, "run.jsonl");
    writeFileSync(file, `${JSON.stringify({ type: "tool", name: "bash", input: { command: "ls" }, ok: true })}\n`);
    assert.equal(JSON.parse(driftwatch(installed, "report", file, "--json")).sessions, 1);
  },

  search: (installed) => assert.match(driftwatch(installed, "search", "failed:", LOOP, "--json"), /"step":\d+/),

  async "the server and its page"({ command, PATH, home }) {
    const server = spawn(command, [LOOP, "--port", "0", "--no-open"], { cwd: home, env: { PATH, HOME: home } });
    const [closed, warnings] = [once(server, "close"), text(server.stderr)];
    try {
      const [line = ""] = await Promise.race([once(createInterface(server.stdout), "line"), closed.then(() => [])]);
      const url = new URL(/http\S+/.exec(line)?.[0] ?? assert.fail(line || (await warnings)));
      const headers = { Authorization: `Bearer ${url.searchParams.get("token")}` };
      const assets = [...(await fetched(url.origin, headers)).matchAll(/"(\.\/assets\/[^"]+)"/g)];
      assert.ok(assets.length > 0, "the page names no script");
      for (const [, path] of assets) await fetched(new URL(path, url), headers);
      assert.match(await fetched(new URL("/api/sessions", url), headers), /"sessions":/);
    } finally {
      server.kill();
      await closed;
    }
    assert.equal(await warnings, "");
  },

  "hooks install"(installed) {
    const rules = join(installed.project, "node_modules/driftwatch/examples/rules/test-before-push.yaml");
    for (const agent of ["claude", "codex", "gemini", "opencode", "copilot"]) {
      driftwatch(installed, "hooks", "install", "--user", "--agent", agent, "--rules", rules);
    }
    const { hooks } = JSON.parse(readFileSync(join(installed.home, ".claude/settings.json"), "utf8"));
    const { command, args } = hooks.PreToolUse.flatMap((group) => group.hooks).find((hook) => hook.args);
    const push = { hook_event_name: "PreToolUse", session_id: "s", tool_name: "Bash" };
    const input = JSON.stringify({ ...push, tool_input: { command: "git push" } });
    assert.match(run(installed, [command, ...args], { input }), /"permissionDecision":"deny"/);
  },

  "every entry"(installed) {
    const code = ENTRIES.map((entry) => `import "${entry}";`).join("");
    run(installed, ["node", "--input-type=module", "--eval", code], { cwd: installed.project });
  },

  "every entry's types"(installed) {
    const imports = ENTRIES.map((entry, n) => `export * as entry${n} from "${entry}";`);
    const misuse = "// @ts-expect-error\nnew Monitor().observe({ name: 1 });";
    const file = join(installed.project, "use.mts");
    writeFileSync(file, ['import { Monitor } from "driftwatch";', ...imports, misuse].join("\n"));
    const types = ["--typeRoots", resolve("node_modules/@types"), "--types", "node"];
    const options = ["--strict", "--noEmit", "--module", "nodenext", ...types];
    run(installed, ["node", resolve("node_modules/typescript/bin/tsc"), ...options, file]);
  },
};
