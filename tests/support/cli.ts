import { spawn } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

export const CLI = fileURLToPath(new URL("../../dist/node/cli.js", import.meta.url));

export const scratch = () => mkdtempSync(join(process.env.DRIFTWATCH_SCRATCH ?? tmpdir(), "driftwatch-"));

/** Starts the built CLI with a scratch HOME and an otherwise empty environment. `through` is a command that runs it. */
export function start(args, { home = scratch(), cwd = home, env = {}, through = [] } = {}) {
  const [program, ...rest] = [...through, process.execPath, CLI, ...args];
  return spawn(program, rest, { cwd, env: { HOME: home, ...env } });
}

/** Runs the built CLI to its end. */
export async function driftwatch(args, { input = "", ...options } = {}) {
  const child = start(args, options);
  child.stdin.end(input);
  const exit = new Promise((resolve) => child.on("close", resolve));
  const [stdout, stderr, code] = await Promise.all([text(child.stdout), text(child.stderr), exit]);
  return { stdout, stderr, code };
}
