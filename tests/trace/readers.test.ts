/** What is particular to one format. What all formats share is in conformance.test.ts. */
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { FORMATS } from "../../src/trace/formats/index.ts";
import {
  claudeReply,
  claudeUser,
  codexCall,
  codexOutput,
  GEMINI_HEADER,
  geminiCall,
  otlpRequest,
  rollout,
  span,
  toolResult,
  toolSpan,
  toolUse,
} from "../support/records.ts";
import { openFolder, recordsOf, seenIn, seenInFile } from "../support/traces.ts";

const statuses = async (records) => (await seenInFile(records)).steps.map((step) => step.status);

describe("Claude Code", () => {
  test("only what a person typed is a prompt", async () => {
    const { notes } = await seenInFile([
      claudeUser("Injected", { isMeta: true }),
      claudeUser("<command-name>/clear</command-name>"),
      claudeUser(
        "<command-message>ship</command-message>\n<command-name>/ship</command-name>\n<command-args>now</command-args>",
      ),
      claudeUser("<ide_selection>x</ide_selection> Why?"),
      claudeUser("<task-notification>done</task-notification>"),
      claudeUser([{ type: "text", text: "[Request interrupted by user]" }]),
      { type: "system", subtype: "compact_boundary", sessionId: "s", parentUuid: null },
      claudeUser("A summary", { isCompactSummary: true }),
      { type: "attachment", sessionId: "s", attachment: { type: "queued_command", prompt: "And this" } },
    ]);
    expect(notes).toEqual([
      "prompt: /ship now",
      "prompt: Why?",
      "interrupt: Interrupted by the user",
      "compaction: The conversation was compacted",
      "prompt: And this",
    ]);
  });

  test("a refusal is told from a failure by its words or by the line's mark", async () => {
    const failing = (id, text, fields = {}) => claudeUser([toolResult(id, text, { is_error: true })], fields);
    const results = [
      failing("a", "The user doesn't want to proceed"),
      failing("b", "No", { toolDenialKind: "rule" }),
      failing("c", "No"),
    ];
    expect(await statuses([claudeReply(["a", "b", "c"].map((id) => toolUse(id))), ...results])).toEqual([
      "refused",
      "refused",
      "failed",
    ]);
  });

  test("a summary of another session is not the title, and a person's own title wins", async () => {
    const summary = (text, leafUuid) => ({ type: "summary", summary: text, leafUuid });
    const lines = [summary("Ours", "1"), summary("Theirs", "9"), claudeUser("Hello", { uuid: "1" })];
    const titles = [
      { type: "custom-title", customTitle: "Mine" },
      { type: "ai-title", aiTitle: "Guessed" },
    ];
    expect((await seenInFile(lines)).title).toBe("Ours");
    expect((await seenInFile([...lines, ...titles])).title).toBe("Mine");
  });

  test("a hook log shows a wait for permission, and closes a denied call with its batch", async () => {
    const call = { session_id: "s", tool_name: "Write", tool_use_id: "a" };
    const asked = ["PreToolUse", "PermissionRequest"].map((hook_event_name) => ({ hook_event_name, ...call }));
    expect((await seenInFile(asked)).turn).toBe("waiting");
    expect(
      await statuses([...asked, { hook_event_name: "PostToolBatch", session_id: "s", tool_calls: [call] }]),
    ).toEqual(["refused"]);
    expect(await statuses([{ hook_event_name: "PostToolUse", ...call }])).toEqual(["ok"]);
  });
});

describe("Codex", () => {
  const completed = (item) =>
    rollout("event_msg", { type: "item_completed", item: { type: "CommandExecution", ...item } });
  const running = codexOutput("a", "Wall time: 1 seconds\nProcess running with session ID 7\nOutput:\n");

  test.each([
    ['{"output":"","metadata":{"exit_code":2}}', "failed"],
    ["Exit code: 124\nWall time: 9 seconds\nOutput:\n", "failed"],
    ["Exit code: 0\nOutput:\nProcess exited with code 1", "ok"],
    ["failed in sandbox", "failed"],
    ["exec command rejected by user", "refused"],
    ["Wall time: 3 seconds\naborted by user", "refused"],
  ])("the output %j is %s", async (output, status) => {
    expect(await statuses([codexCall("a"), codexOutput("a", output)])).toEqual([status]);
  });

  test("a process that outlasts its call is pending until an event or a poll ends it", async () => {
    const poll = [
      codexCall("b", "write_stdin", { session_id: 7 }),
      codexOutput("b", "Process exited with code 1\nOutput:\n"),
    ];
    expect(await statuses([codexCall("a"), running])).toEqual(["pending"]);
    expect(
      await statuses([codexCall("a"), running, completed({ id: "a", process_id: "7", status: "failed" })]),
    ).toEqual(["failed"]);
    expect(await statuses([codexCall("a"), running, ...poll])).toEqual(["unknown", "failed"]);
  });

  test("a script's inner calls are notes, not steps", async () => {
    const inner = completed({ id: "exec-1", command: ["bash", "-lc", "ls"], status: "failed" });
    const session = await seenInFile([codexCall("a", "exec"), inner, codexOutput("a", "Script completed\nOutput:\n")]);
    expect(session).toMatchObject({ steps: [{ status: "ok" }], notes: ["nested-call: ls"] });
  });
});

describe("spans", () => {
  const agent = { "gen_ai.operation.name": "invoke_agent" };
  const chat = (parts, more = {}) => ({
    "gen_ai.operation.name": "chat",
    "gen_ai.output.messages": JSON.stringify([{ role: "assistant", parts }]),
    ...more,
  });
  const stepsOf = async (...spans) => (await seenInFile([otlpRequest(...spans)])).steps;

  test("work under a tool is a sub-agent's, and a mere wrapper makes none", async () => {
    const steps = await stepsOf(
      span(1, 0, [0, 9], agent),
      span(2, 1, [1, 8], agent),
      span(3, 2, [2, 7], toolSpan("delegate")),
      span(4, 3, [3, 6], agent),
      span(5, 4, [4, 5], toolSpan("read")),
    );
    expect(steps).toMatchObject([{ agent: undefined }, { agent: "3".repeat(16), launchedAt: 1 }]);
  });

  test("without tool spans, calls come from replies and results from the next request", async () => {
    const answered = JSON.stringify([
      { role: "tool", parts: [{ type: "tool_call_response", id: "c", response: "18" }] },
    ]);
    const asks = chat([{ type: "tool_call", id: "c", name: "weather", arguments: { city: "Oslo" } }]);
    const steps = await stepsOf(
      span(2, 1, [0, 1], asks),
      span(3, 1, [2, 3], chat([], { "gen_ai.input.messages": answered })),
    );
    expect(steps).toMatchObject([{ label: "Oslo", output: "18", status: "unknown" }]);
  });

  test("a request that two instrumentations record counts once", async () => {
    const said = chat([{ type: "text", content: "Done" }], { "gen_ai.usage.input_tokens": 10 });
    const session = await seenInFile([otlpRequest(span(2, 1, [0, 3], said), span(4, 3, [1, 2], said))]);
    expect(session.tokens.total).toBe(10);
  });

  test("Claude Code's tool takes its status from its children", async () => {
    const child = (id, parent, name, attributes) =>
      span(id, parent, [1, 2], attributes, { name: `claude_code.tool.${name}` });
    const steps = await stepsOf(
      span(1, 0, [0, 2], toolSpan("Bash")),
      child(2, 1, "execution", { "error.type": "shell" }),
      span(3, 0, [1, 2], toolSpan("Write")),
      child(4, 3, "blocked_on_user", { decision: "reject" }),
    );
    expect(steps.map((step) => step.status)).toEqual(["failed", "refused"]);
  });

  test("spans that are each other's parents are still read", async () => {
    expect(await stepsOf(span(1, 2, [0, 1], toolSpan("a")), span(2, 1, [2, 3], toolSpan("b")))).toHaveLength(2);
  });

  test("a growing file emits only its new tail, and replays only the session whose past changed", () => {
    const events = [];
    const reader = FORMATS.find(({ id }) => id === "otlp").open(
      (event) => events.push(`${event.session} ${event.type}`),
      {},
    );
    const add = (id, start, session) => {
      reader.read(
        otlpRequest(
          span(id, 9, [start, start + 1], { ...toolSpan("a"), "session.id": session }, { traceId: `t${session}` }),
        ),
      );
      reader.flush();
      return events.splice(0);
    };
    add(1, 4, "x");
    add(2, 4, "y");
    expect(add(3, 6, "x")).toEqual(["x call", "x result"]);
    expect(add(3, 6, "x")).toEqual([]);
    expect(add(4, 0, "y")).toEqual(["y replay", "y call", "y result", "y call", "y result"]);
  });

  test("an older Langfuse trace's tools are found by the names that the model asked for", async () => {
    const [trace] = recordsOf("langfuse");
    for (const observation of trace.observations) if (observation.type === "TOOL") observation.type = "SPAN";
    trace.observations[2].output = { role: "assistant", tool_calls: [{ id: "c", name: "bash", args: {} }] };
    expect(await statuses([trace])).toEqual(["failed", "ok"]);
  });
});

describe("message lists", () => {
  const [{ messages }] = recordsOf("openai-chat");

  test("a log of requests that repeat the history is one session", async () => {
    const request = (length) => ({
      messages: messages.slice(0, length),
      response: {
        id: `r${length}`,
        choices: [{ message: messages[length] }],
        usage: { prompt_tokens: 10, completion_tokens: 1 },
      },
    });
    const { steps, notes } = await seenInFile([{ messages }]);
    expect(await seenInFile([request(2), request(4), request(6)])).toMatchObject({
      steps,
      notes,
      tokens: { total: 33 },
    });
  });

  test("runs that went the same way are separate sessions, as objects or as bare lists", async () => {
    for (const file of [[{ messages }, { traj: messages }], JSON.stringify([messages, messages])]) {
      expect((await openFolder({ file })).sessions.map(({ id, steps }) => [id, steps])).toEqual([
        ["file", 2],
        ["file#2", 2],
      ]);
    }
  });

  test("a repeated id answers the latest reply's call, not an older one left unanswered", async () => {
    expect((await seenInFile(messages.toSpliced(3, 1))).steps.map((step) => step.output)).toEqual([undefined, "a - b"]);
  });

  test("mini-swe-agent 2 counts its actions once, and shows one that never ran apart", async () => {
    const actions = ["a", "b"].map((id) => ({ command: `run ${id}`, tool_call_id: id }));
    const answer = (tool_call_id, extra) => ({ role: "tool", tool_call_id, content: "", extra });
    const run = [
      { role: "assistant", content: null, tool_calls: [{ id: "a" }, { id: "b" }], extra: { actions } },
      answer("a", { returncode: 1 }),
      answer("b", { returncode: -1, exception_info: "action was not executed" }),
    ];
    expect(await statuses([{ trajectory_format: "mini-swe-agent-1.1", messages: run }])).toEqual(["failed", "refused"]);
  });
});

test("a Gemini sub-agent's file joins the session after which its folder is named", async () => {
  const launch = geminiCall("a");
  launch.toolCalls[0].agentId = "child";
  const child = [{ ...GEMINI_HEADER, sessionId: "child", kind: "subagent" }, geminiCall("b")];
  const { steps } = await seenIn({ "chats/session.jsonl": [GEMINI_HEADER, launch], "chats/s/child.jsonl": child });
  expect(steps[1]).toMatchObject({ agent: "child", launchedAt: 1 });
});

test("a Gemini patch changes results and removes messages", async () => {
  const result = [{ functionResponse: { response: { output: "Exit Code: 2" } } }];
  const $patch = { updates: [{ id: "b", toolCalls: [{ id: "b", result }] }], removeIds: ["a"] };
  expect(await statuses([GEMINI_HEADER, geminiCall("a"), geminiCall("b"), { $patch }])).toEqual(["failed"]);
});

test("an ATIF trajectory's embedded sub-agent hangs from its call", async () => {
  const [trajectory] = recordsOf("atif");
  trajectory.subagent_trajectories = [{ ...recordsOf("atif")[0], trajectory_id: "child" }];
  trajectory.steps[1].observation.results[0].subagent_trajectory_ref = [{ trajectory_id: "child" }];
  expect((await seenInFile([trajectory])).steps.map((step) => step.launchedAt)).toEqual([undefined, 1, 1, undefined]);
});

test("a step log may be a list of runs, and steps without content are no loop", async () => {
  const steps = Array(40).fill({ tool_ok: true, progress_delta: 0.1, has_user_msg: false, error_count_delta: 0 });
  const { sessions } = await openFolder({
    file: JSON.stringify([
      { run_id: "a", steps },
      { run_id: 7, steps },
    ]),
  });
  expect(sessions).toMatchObject([
    { id: "a", steps: 40, incidents: [] },
    { id: "7", steps: 40, incidents: [] },
  ]);
});

test("trace.jsonl from a shell script may spell its flags, numbers and types loosely", async () => {
  const line = { type: "Tool", name: "ls", ok: "false", tokens: "12", time: "1772359200" };
  expect(await seenInFile([line])).toMatchObject({
    tokens: { total: 12 },
    steps: [{ status: "failed", time: 1772359200000 }],
  });
});

describe("docs/formats.md", () => {
  const page = readFileSync("docs/formats.md", "utf8");

  test("lists every format", () => {
    expect(FORMATS.map(({ id }) => id).filter((id) => !page.includes(`| \`${id}\` |`))).toEqual([]);
  });

  test("has examples that read as it says", async () => {
    const [short, full] = await Promise.all(
      Array.from(page.matchAll(/```jsonl\n(.*?)```/gs), ([, text]) => seenInFile(text)),
    );
    expect(short).toMatchObject({ title: "Fix the failing test", steps: [{ label: "npm test", status: "failed" }] });
    expect(full).toMatchObject({ id: "run-7", turn: "finished", tokens: { total: 1250 }, warnings: [] });
    expect(full.steps).toMatchObject([{ status: "ok" }, { agent: "scout", launchedAt: 1 }]);
  });
});

test("trace.jsonl takes a status as programs commonly spell it", async () => {
  const lines = ["Failed", "error", "SUCCESS"].map((status) => ({ type: "tool", name: "look", output: "", status }));
  expect(await statuses(lines)).toEqual(["failed", "failed", "ok"]);
});

test("a stream's running total of tokens counts once, however long the turns", async () => {
  const reply = (id) => ({ type: "assistant", session_id: "s", message: { id, usage: { input_tokens: 1 } } });
  const turn = (outputTokens) => [
    ...Array.from({ length: 2100 }, (_, at) => reply(`${outputTokens}.${at}`)),
    { type: "result", subtype: "success", session_id: "s", modelUsage: { model: { outputTokens } } },
  ];
  expect((await seenInFile([...turn(10), ...turn(25)])).tokens.output).toBe(25);
});
