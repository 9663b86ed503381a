/** Inputs on which other trace viewers are publicly known to have gone wrong. */
import { describe, expect, test } from "vitest";
import { jsonl } from "../support/analyse.ts";
import { zip, zstd } from "../support/packing.ts";
import {
  claudeReply,
  claudeUser,
  codexCall,
  codexOutput,
  codexTokens,
  GEMINI_HEADER,
  geminiCall,
  otlpRequest,
  rollout,
  span,
  toolResult,
  toolSpan,
  toolUse,
} from "../support/records.ts";
import { FIXTURES, openFolder, recordsOf, seenIn, seenInFile } from "../support/traces.ts";

const labels = ({ steps }) => steps.map((step) => step.label);
const statuses = ({ steps }) => steps.map((step) => step.status);

describe("Claude Code", () => {
  const line = (call, output_tokens, fields = {}) =>
    claudeReply([toolUse(call)], { usage: { input_tokens: 5, cache_read_input_tokens: 95, output_tokens }, ...fields });

  test("a reply over several lines counts its usage once", async () => {
    const { tokens } = await seenInFile([line("a", 7, { requestId: "r" }), line("b", 7, { requestId: "r" })]);
    expect(tokens).toEqual({ total: 107, input: 100, cached: 95, output: 7 });
  });

  test("an output count that grows across those lines is taken at its largest", async () => {
    expect((await seenInFile([line("a", 1), line("b", 40), line("c", 3)])).tokens.output).toBe(40);
  });

  test("lines without a request id are still one request", async () => {
    expect((await seenInFile([line("a", 7), line("b", 7), line("c", 7, { id: "next" })])).tokens.total).toBe(214);
  });

  test("calls on later lines of a reply are kept", async () => {
    expect(labels(await seenInFile([line("a", 1), line("b", 1)]))).toEqual(["run a", "run b"]);
  });

  test("parallel calls that branch the chain of parents are all read", async () => {
    const session = await seenInFile([
      claudeReply([toolUse("a")], { uuid: "1" }),
      claudeReply([toolUse("b")], { uuid: "2", parentUuid: "1" }),
      claudeUser([toolResult("b", "B", { is_error: true })], { uuid: "3", parentUuid: "2" }),
      claudeUser([toolResult("a", "A")], { uuid: "4", parentUuid: "1" }),
    ]);
    expect(session.steps).toMatchObject([
      { output: "A", status: "ok" },
      { output: "B", status: "failed" },
    ]);
  });

  test("an attachment written before its parent keeps a sub-agent's chain whole", async () => {
    const side = (uuid, parentUuid) => ({ isSidechain: true, uuid, parentUuid });
    const { steps } = await seenInFile([
      claudeReply([toolUse("t1", "Task", { prompt: "One" }), toolUse("t2", "Task", { prompt: "Two" })]),
      claudeUser("Two", side("two", null)),
      { type: "attachment", sessionId: "s", attachment: { type: "hook_success" }, ...side("hook", "late") },
      claudeReply([toolUse("a")], side("late", "two")),
      claudeUser("One", side("one", null)),
      claudeReply([toolUse("b")], side("last", "hook")),
      claudeReply([toolUse("c")], side("other", "one")),
    ]);
    expect(steps.map((step) => step.launchedAt)).toEqual([undefined, undefined, 2, 2, 1]);
  });

  test("a result without a call shows as an orphan", async () => {
    expect(await seenInFile([claudeUser([toolResult("lost", "42")])])).toMatchObject({
      steps: [],
      notes: ["orphan-result: 42"],
    });
  });

  test("a raw line separator in a message ends no line", async () => {
    const session = await seenInFile([claudeUser("one\u2028two"), claudeReply([toolUse("a")])]);
    expect(session).toMatchObject({ notes: ["prompt: one\u2028two"], steps: [{ label: "run a" }], warnings: [] });
  });

  test("a sub-agent stored in its own file is loaded and hangs from its call", async () => {
    const at = (second) => ({ timestamp: `2026-03-01T10:00:0${second}Z` });
    const parent = [
      claudeReply([toolUse("first"), toolUse("t", "Agent", { description: "Look" })], at(0)),
      claudeUser([toolResult("t")], { toolUseResult: { agentId: "k1" }, ...at(2) }),
      claudeReply([toolUse("last")], at(3)),
    ];
    const session = await seenIn({
      "s.jsonl": parent,
      "s/subagents/agent-k1.jsonl": [claudeReply([toolUse("inner")], { isSidechain: true, agentId: "k1", ...at(1) })],
      "s/subagents/agent-k1.meta.json": [{ toolUseId: "t" }],
    });
    expect(labels(session)).toEqual(["run first", "Look", "run inner", "run last"]);
    expect(session).toMatchObject({ warnings: [], steps: [{}, {}, { agent: "k1", launchedAt: 2 }, {}] });
    expect((await seenInFile(parent)).warnings).toEqual([expect.stringContaining("1 sub-agent keeps its steps")]);
  });

  test("a sub-agent that has not returned hangs from the call that its note names", async () => {
    const { steps } = await seenIn({
      "s.jsonl": [claudeReply([toolUse("other", "Agent"), toolUse("t", "Agent")])],
      "s/subagents/agent-k1.jsonl": [claudeReply([toolUse("inner")], { isSidechain: true, agentId: "k1" })],
      "s/subagents/agent-k1.meta.json": [{ toolUseId: "t" }],
    });
    expect(steps).toMatchObject([{}, {}, { agent: "k1", launchedAt: 2 }]);
  });

  test("a stream's result that is a success and an error is a failed run", async () => {
    const result = { type: "result", subtype: "success", is_error: true, result: "Overloaded", session_id: "s" };
    expect((await seenInFile([result])).notes).toEqual(["error: The run failed: Overloaded"]);
  });
});

describe("Codex", () => {
  const [PARENT, OLD_TURN, CHILD, NEW_TURN] = [1, 2, 3, 4].map((time) => `01900000-000${time}-7000-8000-000000000000`);
  const meta = (id, fields = {}) => rollout("session_meta", { id, ...fields });
  const turn = (turn_id) => rollout("event_msg", { type: "task_started", turn_id });
  const history = [meta(PARENT), turn(OLD_TURN), codexCall("old"), codexTokens(900, 900)];
  const own = [turn(NEW_TURN), codexTokens(900, 900), codexCall("new"), codexTokens(50, 950)];

  test("an edit recorded as a custom tool call is a step", async () => {
    const { steps } = await seenInFile([
      rollout("response_item", {
        type: "custom_tool_call",
        call_id: "p",
        name: "apply_patch",
        input: "*** Begin Patch",
      }),
      rollout("response_item", {
        type: "custom_tool_call_output",
        call_id: "p",
        output: "apply_patch verification failed",
      }),
    ]);
    expect(steps).toMatchObject([{ input: "*** Begin Patch", status: "failed" }]);
  });

  test("a rollout compressed with zstd is read, and not twice beside its twin", async () => {
    const text = FIXTURES["codex-rollout"];
    expect(await seenIn({ "r.jsonl.zst": zstd(text) })).toEqual(await seenInFile(text));
    expect(await seenIn({ "r.jsonl": text, "r.jsonl.zst": zstd(text) })).toEqual(await seenInFile(text));
  });

  test("a child's copy of its parent's history is left out, by ordinal or by the age of its turns", async () => {
    const numbered = [meta(CHILD, { parent_thread_id: PARENT, subagent_history_start_ordinal: 5 }), ...history, ...own];
    const expected = { id: CHILD, steps: [{ label: "run new" }], tokens: { total: 50 } };
    expect(await seenInFile(numbered.map((line, ordinal) => ({ ...line, ordinal })))).toMatchObject(expected);
    expect(await seenInFile([meta(CHILD, { forked_from_id: PARENT }), ...history, ...own])).toMatchObject(expected);
  });

  test("a parent named only under the thread's source is found", async () => {
    const child = meta(CHILD, { source: { subagent: { thread_spawn: { parent_thread_id: PARENT } } } });
    const { steps } = await seenIn({ a: [child, codexCall("new")], b: history });
    expect(steps.map((step) => step.agent)).toEqual([undefined, CHILD]);
  });

  test("a running total that starts at the parent's is not the child's own", async () => {
    expect((await seenInFile([meta(CHILD, { forked_from_id: PARENT }), codexTokens(50, 950)])).tokens.total).toBe(50);
  });

  test("rollouts and exec output are told apart, and other JSON is reported", async () => {
    const { sessions, problems } = await openFolder({
      a: FIXTURES["codex-rollout"],
      b: FIXTURES["codex-exec-json"],
      c: [{ x: 1 }],
    });
    expect(sessions.map(({ format, steps }) => [format, steps])).toEqual([
      ["codex-rollout", 2],
      ["codex-exec-json", 2],
    ]);
    expect(problems).toEqual([{ file: "c", message: expect.stringContaining("not a trace in a known format") }]);
  });

  test("exec output's failures are read from the status and from the exit code", async () => {
    const items = [
      { status: "failed" },
      { status: "completed", exit_code: 3 },
      { status: "declined" },
      { exit_code: 0 },
    ];
    const lines = items.map((item, id) => ({
      type: "item.completed",
      item: { id, type: "command_execution", ...item },
    }));
    expect(statuses(await seenInFile(lines))).toEqual(["failed", "failed", "refused", "ok"]);
  });

  test("a half-written line in the middle is skipped and reported", async () => {
    const session = await seenInFile(
      `${jsonl([codexCall("a")])}{"timestamp":"20\n${jsonl([codexOutput("a", "done")])}`,
    );
    expect(session).toMatchObject({ steps: [{ status: "ok" }], warnings: [expect.stringContaining("line 2")] });
  });
});

describe("OpenTelemetry", () => {
  test("ids in base64 and in hex of either case are the same ids", async () => {
    const hex = span(1, 0, [0, 1], toolSpan("read"));
    const base64 = (id) => Buffer.from(id, "hex").toString("base64");
    const spellings = [{ traceId: base64(hex.traceId), spanId: base64(hex.spanId) }, { traceId: "AB".repeat(16) }, {}];
    const session = await seenInFile(spellings.map((ids) => otlpRequest({ ...hex, ...ids })));
    expect(session).toMatchObject({ id: hex.traceId, steps: [{ status: "ok" }] });
  });

  test("an agent's span that restates its children's usage adds nothing", async () => {
    const used = (name, tokens) => ({ "gen_ai.operation.name": name, "gen_ai.usage.input_tokens": tokens });
    const spans = [
      span(1, 0, [0, 5], used("invoke_agent", 30)),
      span(2, 1, [1, 2], used("chat", 10)),
      span(3, 1, [3, 4], used("chat", 20)),
    ];
    expect((await seenInFile([otlpRequest(...spans)])).tokens.total).toBe(30);
  });
});

describe("Gemini CLI", () => {
  test("the one document and the change log give the same session", async () => {
    const messages = [geminiCall("a"), geminiCall("b")];
    const document = await seenInFile(JSON.stringify({ ...GEMINI_HEADER, messages }, null, 2));
    expect(labels(document)).toEqual(["run a", "run b"]);
    expect(await seenInFile([GEMINI_HEADER, ...messages])).toEqual(document);
  });

  test("messages inside $set replace the list, and a later version keeps its place", async () => {
    const set = { $set: { messages: [geminiCall("b"), geminiCall("c")] } };
    expect(labels(await seenInFile([GEMINI_HEADER, geminiCall("a"), set, geminiCall("b", "again")]))).toEqual([
      "again",
      "run c",
    ]);
  });

  test("a rewind removes messages, but not their tokens", async () => {
    const calls = ["a", "b", "c"].map((id) => geminiCall(id));
    const session = await seenInFile([GEMINI_HEADER, ...calls, { $rewindTo: "b" }, geminiCall("d")]);
    expect([labels(session), session.tokens.total]).toEqual([["run a", "run d"], 40]);
    expect(labels(await seenInFile([GEMINI_HEADER, ...calls, { $rewindTo: "unknown" }]))).toEqual([]);
  });
});

test("an Inspect archive whose members are zstd, in several frames, is read", async () => {
  const { samples, ...header } = recordsOf("inspect")[0];
  const sample = JSON.stringify(samples[0]);
  const frames = Buffer.concat([zstd(sample.slice(0, 99)), zstd(sample.slice(99))]);
  const archive = zip({ "samples/1_epoch_1.json": frames, "header.json": zstd(JSON.stringify(header)) }, 93);
  expect(await seenInFile(archive)).toEqual(await seenInFile(FIXTURES.inspect));
});

test("ATIF steps that are copied context count for nothing", async () => {
  const [trajectory] = recordsOf("atif");
  trajectory.steps[1].is_copied_context = true;
  expect(await seenInFile([trajectory])).toMatchObject({
    steps: [{ label: "cat sum.js" }],
    tokens: { total: 220 },
    cost: 0.25,
  });
});
