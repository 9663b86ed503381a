import { mkdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { onTestFinished } from "vitest";
import { driftwatch, scratch } from "../../support/cli.ts";

export const RULES = resolve("examples/rules/test-before-push.yaml");

export const FILES = {
  codex: ".codex/hooks.json",
  gemini: ".gemini/settings.json",
  opencode: ".opencode/plugins/driftwatch.js",
  copilot: ".github/hooks/driftwatch.json",
};

export function put(file, content) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content));
}

/** A scratch HOME with a project in it, for one test. Its name tries the quoting of commands. */
export function project(agent) {
  const root = realpathSync(scratch());
  onTestFinished(() => rmSync(root, { recursive: true }));
  const home = join(root, "o'hara’s $(home)");
  const cwd = join(home, "shop");
  mkdirSync(cwd, { recursive: true });
  const run = (args, env = {}) => driftwatch(args, { home, cwd, env });
  const hooks = (command, ...flags) => run(["hooks", command, "--agent", agent, ...flags], { PATH: process.env.PATH });
  return { home, cwd, file: join(cwd, FILES[agent] ?? ""), run, hooks };
}
