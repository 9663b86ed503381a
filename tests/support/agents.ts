import { appendFileSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";

export const jsonl = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

export function append(path, records) {
  mkdirSync(dirname(path), { recursive: true });
  appendFileSync(path, typeof records === "string" ? records : jsonl(records));
}

export const prompt = (text, more = {}) => ({ type: "user", text, ...more });

/** A step that gains ground. */
export const fine = (n, more = {}) => ({
  type: "tool",
  name: "read",
  input: { path: `src/module-${n}.ts` },
  output: `export const value${n} = ${n};`,
  ok: true,
  ...more,
});

export const FAILURE = "Exit code 1\nTypeError: OUTPUT_OF_THE_TOOL is not a function";

/** The step that a looping agent repeats. */
export const failing = (more = {}) => ({
  type: "tool",
  name: "bash",
  input: { command: "npm test" },
  output: FAILURE,
  ok: false,
  ...more,
});

export const times = (count, make) => Array.from({ length: count }, (_, at) => make(at + 1));

/** Stands in for Claude Code: fires its hooks at a server and, if asked, writes its transcript. */
export function hookedAgent(server, mode, { id = "session-1", cwd = "/projects/shop", transcript = false } = {}) {
  const path = join(server.home, ".claude/projects/-projects-shop", `${id}.jsonl`);
  let calls = 0;
  const write = (type, content) => {
    const line = { type, sessionId: id, cwd, parentUuid: null, timestamp: new Date().toISOString() };
    if (transcript) append(path, [{ ...line, message: { role: type, content } }]);
  };
  const hook = async (event, fields = {}) => {
    const input = { session_id: id, cwd, transcript_path: path, hook_event_name: event, ...fields };
    const response = await server.post(`/api/driftwatch-hook/${mode}`, input);
    if (!response.ok) throw new Error(`${event}: ${response.status} ${await response.text()}`);
    return response.json();
  };
  return {
    path,
    hook,
    prompt(text) {
      write("user", text);
      return hook("UserPromptSubmit", { prompt: text });
    },
    /** Runs a command, which fails if there is an `error`. Gives the answers to its two hooks. */
    async run(command, error) {
      const call = { tool_name: "Bash", tool_input: { command }, tool_use_id: `call-${++calls}` };
      write("assistant", [{ type: "tool_use", id: call.tool_use_id, name: "Bash", input: { command } }]);
      const before = await hook("PreToolUse", call);
      const stdout = `output of ${command}`;
      const after = await (error
        ? hook("PostToolUseFailure", { ...call, error })
        : hook("PostToolUse", { ...call, tool_response: { stdout, stderr: "" } }));
      write("user", [
        { type: "tool_result", tool_use_id: call.tool_use_id, content: error ?? stdout, is_error: !!error },
      ]);
      return { before, after };
    },
  };
}
