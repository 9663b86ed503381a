import { spawnSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { serve } from "../support/server.ts";
import { race } from "./measure.ts";

const RELAY = fileURLToPath(new URL("../../dist/relay/relay.cjs", import.meta.url));
const RULES_HOOK = fileURLToPath(new URL("../../dist/relay/rules.cjs", import.meta.url));
const RULES = fileURLToPath(new URL("../../examples/rules/test-before-push.yaml", import.meta.url));

export default async function ({ report, full }) {
  const server = await serve();
  const [token, empty] = [join(server.home, "token"), join(server.home, "empty.cjs")];
  writeFileSync(token, server.token);
  writeFileSync(empty, "");
  let calls = 0;
  const hook =
    (expected, ...args) =>
    () => {
      const call = { tool_name: "Bash", tool_input: { command: "git push" }, tool_use_id: `call-${++calls}` };
      const input = JSON.stringify({ hook_event_name: "PreToolUse", session_id: "bench", ...call });
      const { stdout } = spawnSync(process.execPath, args, { input, env: { HOME: server.home }, encoding: "utf8" });
      if (!expected.test(stdout)) throw new Error(`node ${args.join(" ")} printed "${stdout}"`);
    };
  const relay = [RELAY, `${server.origin}/api/driftwatch-hook/nudge`, token];
  const measure = async (works, atMost) => {
    const { bare, ...times } = await race({ bare: hook(/^$/, empty), ...works }, full ? 101 : 31);
    const baseline = { name: "a bare Node start", value: bare };
    for (const [name, value] of Object.entries(times)) report({ name, value, unit: "ms", baseline, atMost });
  };
  await measure({ "the command hook": hook(/^{}$/, ...relay) }, 1.5);
  await server.stop();
  await measure({ "the command hook, with the server down": hook(/^$/, ...relay) }, 1.5);
  await measure({ "the rules hook": hook(/deny/, RULES_HOOK, "--tools", "*", "--agent", "claude", RULES) });
  rmSync(server.home, { recursive: true });
}
