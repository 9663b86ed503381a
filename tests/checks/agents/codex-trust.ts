// Approves Codex's hooks as its `/hooks` screen does, with the hashes that Codex itself gives.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";

async function listCodexHooks(program, { cwd, env }) {
  const server = spawn(program, ["app-server"], { cwd, env, stdio: ["pipe", "pipe", "ignore"], timeout: 60_000 });
  const closed = once(server, "close");
  const send = (message) => server.stdin.write(`${JSON.stringify(message)}\n`);
  send({ id: 1, method: "initialize", params: { clientInfo: { name: "driftwatch-check", version: "1" } } });
  try {
    for await (const line of createInterface(server.stdout)) {
      const { id, result } = JSON.parse(line);
      if (id === 1) send({ id: 2, method: "hooks/list", params: { cwds: [cwd] } });
      if (id === 2) return result.data[0];
    }
    throw new Error("codex app-server did not list the hooks");
  } finally {
    server.stdin.end();
    server.stdout.resume();
    await closed;
  }
}

export async function trustCodexHooks(program, { cwd, env }) {
  const approve = (table, line) =>
    appendFileSync(join(env.CODEX_HOME ?? join(env.HOME, ".codex"), "config.toml"), `[${table}]\n${line}\n`);
  for (const { key, currentHash } of (await listCodexHooks(program, { cwd, env })).hooks) {
    approve(`hooks.state.${JSON.stringify(key)}`, `trusted_hash = "${currentHash}"`);
  }
}
