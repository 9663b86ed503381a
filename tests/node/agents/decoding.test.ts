// What the conformance suite's plain shell calls leave out. The shapes are those of the real programs' traffic.
import { rmSync } from "node:fs";
import { afterAll, describe, expect, test } from "vitest";
import { agentNamed } from "../../../src/node/agents/agents.ts";
import { append } from "../../support/agents.ts";
import { sessionOf } from "../../support/analyse.ts";
import { scratch } from "../../support/cli.ts";
import { DIALECTS, rolloutOf } from "./dialects.ts";

const home = scratch();
afterAll(() => rmSync(home, { recursive: true }));
const session = () => ({ session: crypto.randomUUID(), cwd: "/shop", home });

describe("Codex", () => {
  const { decode } = agentNamed("codex");
  const { call, result } = DIALECTS.codex;
  const quiet = { id: "call_1", command: "npm test", output: "Done" };

  test("a command's exit code is taken from the rollout, however long the output and whatever follows", () => {
    const at = session();
    const payload = result(at, { ...quiet, output: '"id":"call_1"\n'.repeat(70_000), failed: true });
    result(at, { ...quiet, id: "call_10", output: "x".repeat(100_000) });
    append(rolloutOf(at), '{"type":"event_msg","payload":{"type":"half a li');
    expect(decode(payload)).toMatchObject({ status: "failed", output: expect.stringMatching(/^Exit code 1\n/) });
  });

  test.each([null, "/absent/rollout-1.jsonl", home])(
    "with the rollout %s, no command is taken to have passed",
    (path) => {
      const without = (output) => decode({ ...result(session(), { ...quiet, output }), transcript_path: path });
      expect([without("Done").status, without("Error: no such module").status]).toEqual(["unknown", "failed"]);
    },
  );

  test("a patch through the shell is one step, and one that did not apply fails at the next call", async () => {
    const at = session();
    const command = "*** Begin Patch\n*** Add File: a.txt\n+a\n*** End Patch";
    const shell = (id) => call(at, { id, command: `apply_patch <<'EOF'\n${command}\nEOF` });
    const inner = (id) => ({
      ...shell(`own ${id}`),
      tool_name: "apply_patch",
      tool_input: { command },
      parent_tool_use_id: id,
    });
    const events = [shell("call_1"), inner("call_1")].map(decode);
    const output = "apply_patch verification failed: no such file";
    append(rolloutOf(at), [
      { type: "response_item", payload: { type: "function_call_output", call_id: "call_1", output } },
    ]);
    const applied = {
      hook_event_name: "PostToolUse",
      tool_response: "Exit code: 0\nWall time: 0 seconds\nOutput:\nSuccess.",
    };
    events.push(...[shell("call_2"), inner("call_2"), { ...inner("call_2"), ...applied }].map(decode));
    const logged = await sessionOf(events.map((event) => ({ version: 1, ...event })));
    expect(logged).toMatchObject({ steps: 2, statuses: { failed: 1, ok: 1 } });
  });
});

describe("Gemini CLI", () => {
  const { decode, encode } = agentNamed("gemini");

  test("advice on a tool's error goes into the error, which is all that the model is given", () => {
    const tool_response = { llmContent: "Could not read the file.", error: { message: "File not found: a.txt" } };
    const payload = { ...DIALECTS.gemini.result(session(), {}), tool_name: "read_file", tool_response };
    const event = decode(payload);
    expect(event).toMatchObject({ status: "failed", output: "File not found: a.txt" });
    expect(encode({ tell: "Look first" }, event, payload)).toEqual({
      decision: "deny",
      reason: "File not found: a.txt\n\n<hook_context>Look first</hook_context>",
    });
  });

  test("a send-back, which returns as a prompt, is no person's", () => {
    const ending = DIALECTS.gemini.turnEnd(session(), "Done");
    const { reason } = encode({ tell: "Run the tests" }, decode(ending), ending);
    expect(decode(DIALECTS.gemini.prompt(session(), reason))).toMatchObject({ hook: "prompt", text: "" });
  });
});

describe("Copilot CLI", () => {
  const { decode, encode } = agentNamed("copilot");
  const view = { toolName: "view", toolArgs: '{"path":"a.txt"}' };

  test.each([
    [view, { hook: "call", input: { path: "a.txt" } }],
    [
      { ...view, error: "Path does not exist" },
      { hook: "result", status: "failed" },
    ],
    [
      { ...view, toolResult: { resultType: "denied" } },
      { hook: "result", status: "refused" },
    ],
    [
      { ...view, sessionId: "child", agentId: "child", parentAgentId: "s" },
      { session: "s", agent: "child" },
    ],
    [
      { prompt: "<system_notification>\nShell command has exited\n</system_notification>" },
      { hook: "prompt", text: "" },
    ],
    [
      { notification_type: "permission_prompt", message: "Run ls?" },
      { hook: "waiting", text: "Run ls?" },
    ],
    [{ notification_type: "shell_completed", message: "Done" }, { hook: "other" }],
    [{ reason: "complete" }, { hook: "session-end" }],
  ])("%j is known by its fields", (fields, event) => {
    expect(decode({ sessionId: "s", ...fields })).toMatchObject(event);
  });

  test("a stop denies a call that asks for no permit", () => {
    expect(encode({ stop: "Stopped.", deny: "Stopped." }, decode({ sessionId: "s", ...view }), {})).toEqual({
      permissionDecision: "deny",
      permissionDecisionReason: "Stopped. Make no more calls, and end your turn now.",
    });
  });
});
