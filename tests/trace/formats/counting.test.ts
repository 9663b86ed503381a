import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { seededRandom } from "../../../src/health/random.ts";
import { IdSet, idHash } from "../../../src/trace/id-set.ts";
import { asTime } from "../../../src/trace/json.ts";
import * as spell from "../../support/records.ts";
import { openFolder, seenInFile, statusesIn } from "../../support/traces.ts";

const { claudeReply, codexCall, codexOutput, codexTokens, rollout, toolUse, otlpRequest, span } = spell;

function filesOf(name) {
  const root = join(import.meta.dirname, "fixtures", name);
  const paths = statSync(root).isFile() ? [root] : readdirSync(root, { recursive: true }).map((to) => join(root, to));
  return paths.filter((path) => statSync(path).isFile()).map((path) => [path, readFileSync(path)]);
}

test.each([
  ["same-call-id-loop.jsonl", { steps: 46 }],
  ["advisor-iterations.jsonl", { input: 36000, output: 2300 }],
  ["history-reappended.jsonl", { steps: 19, failed: 1, input: 21000, output: 1050 }],
  ["codex-user-fork", { sessions: 2, warnings: 1, steps: 6, input: 8000, output: 400 }],
  ["archived-copy", { sessions: 1, steps: 5, input: 6000, output: 300 }],
  ["exec-resume-cumulative.jsonl", { sessions: 1, steps: 3, input: 39000, output: 120 }],
  ["workflow-journal", { sessions: 1, steps: 3, input: 6000, output: 300 }],
  ["glued-records.jsonl", { sessions: 1, warnings: 0 }],
  ["reused-call-ids.json", { steps: 18 }],
  ["pydantic-cache-inclusive.json", { steps: 1, input: 81000, output: 300 }],
  ["pydantic-tool-span-unnamed.json", { steps: 2, failed: 1, input: 1500, output: 60 }],
])("%s counts each record once, in either order of its files", async (name, expected) => {
  for (const files of [filesOf(name), filesOf(name).reverse()]) {
    const { sessions, problems } = await openFolder(Object.fromEntries(files));
    const sum = (of) => sessions.reduce((total, session) => total + (of(session) ?? 0), 0);
    expect(problems).toEqual([]);
    expect({
      sessions: sessions.length,
      steps: sum(({ steps }) => steps),
      failed: sum(({ statuses }) => statuses.failed),
      input: sum(({ tokens }) => tokens?.input),
      output: sum(({ tokens }) => tokens?.output),
      warnings: sum(({ warnings }) => warnings.length),
    }).toMatchObject(expected);
  }
});

describe("records glued on one line", () => {
  const step = (command) => JSON.stringify({ type: "tool", name: "bash", input: { command }, output: "", ok: true });
  const commands = async (text) => {
    const { steps, warnings } = await seenInFile(text);
    return [steps.map(({ input }) => input.command), warnings.length];
  };

  test("are all read, with their text, whatever their strings hold", async () => {
    const odd = ['é }{"a":1}', "\\", '\\"}'];
    expect(await commands(`${odd.map(step).join("")}\r\n${step("b")} ${step("c")}`)).toEqual([[...odd, "b", "c"], 0]);
  });

  test("include those that old Mac line ends part", async () => {
    expect(await commands(`${step("a")}\r${step("b")}\r`)).toEqual([["a", "b"], 0]);
  });

  test("a whole record after a torn one is kept, and a part of a torn one is not", async () => {
    const nested = `{"type":"note","data":${step("inner")}`;
    expect(await commands(`${step("a")}\n${step("torn").slice(0, 20)}${step("b")}\n${nested}\n`)).toEqual([
      ["a", "b"],
      1,
    ]);
  });
});

test("a set of ids agrees with a plain one", () => {
  const [random, ids, plain] = [seededRandom(3), new IdSet(), new Set()];
  for (let count = 0; count < 5000; count++) {
    const id = `id ${Math.floor(3000 * random())}`;
    expect([ids.has(idHash(id)), ids.add(idHash(id))]).toEqual([plain.has(id), !plain.has(id)]);
    plain.add(id);
  }
});

test("times are read as the platform reads them", () => {
  const random = seededRandom(4);
  for (let time = 1.7e12; time < 1.7e12 + 3e8; time += Math.floor(6e5 * random())) {
    expect(asTime(new Date(time).toISOString())).toBe(time);
  }
  expect(asTime("2026-13-01T00:00:00.000Z")).toBeUndefined();
});

test.each([
  1772359200.25,
  1772359200250,
  1772359200250000,
  "1772359200250000000",
  "2026-03-01 10:00:00,250",
  "2026-03-01T11:00:00.25+01:00",
  "Sun, 01 Mar 2026 10:00:00.250 GMT",
])("the time %j is read in its own unit and zone", (time) => {
  expect(asTime(time)).toBeCloseTo(Date.UTC(2026, 2, 1, 10, 0, 0, 250), 2);
});

test.each(["01/03/2026 10:00:00", "01.03.2026 10:00:00Z", "step 1", -1, 1e30])(
  "the time %j is not guessed at",
  async (time) => {
    expect(await seenInFile([{ type: "tool", name: "ls", time }])).toMatchObject({
      steps: [{ time: undefined }],
      warnings: [expect.stringContaining("Write an ISO date")],
    });
  },
);

describe("running totals", () => {
  const turn = (thread_id, input_tokens) => [
    { type: "thread.started", thread_id },
    { type: "turn.completed", usage: { input_tokens, output_tokens: 0 } },
  ];

  test("are kept for each Codex thread, and one that falls has started again", async () => {
    const file = [
      ["a", 100],
      ["b", 500],
      ["a", 250],
      ["a", 0],
      ["a", 300],
      ["b", 40],
    ].flatMap(([id, n]) => turn(id, n));
    const { sessions } = await openFolder({ file });
    expect(sessions.map(({ tokens }) => tokens.input)).toEqual([300, 540]);
  });

  test("of a resumed `claude -p` start again with each process", async () => {
    const result = (turn, total, total_cost_usd) => ({
      type: "result",
      subtype: "success",
      session_id: "s",
      total_cost_usd,
      usage: { output_tokens: turn },
      modelUsage: { model: { outputTokens: total } },
    });
    const { tokens, cost } = await seenInFile([result(10, 10, 1), result(5, 15, 2), result(40, 40, 4)]);
    expect([tokens.output, cost]).toEqual([55, 6]);
  });

  test("give a rollout's tokens where it states no others", async () => {
    const total = (input_tokens) =>
      rollout("event_msg", { type: "token_count", info: { total_token_usage: { input_tokens } } });
    expect((await seenInFile([total(10), total(10), total(35)])).tokens.input).toBe(35);
  });
});

describe("a Codex fork", () => {
  const at = (ms, line) => ({ ...line, timestamp: new Date(1.8e12 + ms).toISOString() });
  const turn = (turn_id) => rollout("event_msg", { type: "task_started", turn_id });
  const header = rollout("session_meta", { id: "fork", forked_from_id: "first", source: "cli" });
  const copy = [turn("1"), codexCall("old"), codexTokens(900, 900), turn("2"), codexTokens(100, 1000)];
  const own = [
    turn("3"),
    rollout("event_msg", { type: "user_message", message: "Go on" }),
    codexCall("new"),
    codexTokens(50, 1050),
  ];

  test.each([
    ["stamped as it was written", copy.map((line, n) => at(3 * n, line))],
    ["under its old times", copy.map((line, n) => at(5000 * n - 1e6, line))],
    ["left out", []],
  ])("opened alone shows its own work, with the history %s", async (_, history) => {
    const { sessions } = await openFolder({ file: [at(0, header), ...history, ...own.map((line) => at(9000, line))] });
    expect(sessions).toMatchObject([
      { id: "fork", parent: undefined, title: "Go on", steps: 1, tokens: { input: 50 } },
    ]);
  });
});

test("a session's model is the one that made most of its calls", async () => {
  const reply = (id, model) => {
    const line = claudeReply([toolUse(id)], { id });
    return { ...line, message: { ...line.message, model } };
  };
  const models = ["small", "large", "large", "large", "small", "tiny"];
  const { sessions } = await openFolder({ file: models.map((model, n) => reply(`m${n}`, model)) });
  expect(sessions[0].model).toBe("large");
});

describe("a failure is not read as a success", () => {
  const gemini = (status, response) => {
    const message = spell.geminiCall("c");
    Object.assign(message.toolCalls[0], { status, result: [{ functionResponse: { response } }] });
    return [spell.GEMINI_HEADER, message];
  };

  test("when a hook's advice follows Gemini's exit code, or a prompt", async () => {
    const advice = "\n\n<hook_context>Try another way</hook_context>";
    const output = `<untrusted_context>\nOutput: no\nExit Code: 2\nProcess Group PGID: 7\n</untrusted_context>${advice}`;
    const prompt = { id: "u", type: "user", content: [{ text: "Fix it" }, { text: advice }] };
    expect(await seenInFile([...gemini("success", { output }), prompt])).toMatchObject({
      steps: [{ status: "failed", output: "Exit code 2\nno" }],
      notes: ["prompt: Fix it"],
    });
  });

  test("when a hook denies the call", async () => {
    expect(await statusesIn(gemini("error", { error: "Tool execution blocked: not now" }))).toEqual(["refused"]);
    expect(await statusesIn(gemini("error", { error: "No such file" }))).toEqual(["failed"]);
    const blocked = codexOutput("c", "Command blocked by PreToolUse hook: not now");
    expect(await statusesIn([codexCall("c"), blocked])).toEqual(["refused"]);
  });

  test("when a span states only an exit code", async () => {
    const command = (id, code) => span(id, 0, [id, id + 1], { "gen_ai.tool.name": "bash", "process.exit.code": code });
    expect(await statusesIn([otlpRequest(command(1, 0), command(2, 3))])).toEqual(["ok", "failed"]);
  });

  test("when it happens inside a Codex script that completes", async () => {
    const script = (call_id) =>
      rollout("response_item", { type: "custom_tool_call", name: "exec", call_id, input: "…" });
    const inner = (exit_code) =>
      rollout("event_msg", {
        type: "item_completed",
        item: { id: "exec-1", command: "make", status: "completed", exit_code },
      });
    const done = (id, text = "") => codexOutput(id, `Script completed\nWall time 0.1 seconds\nOutput:\n${text}`);
    const printed = JSON.stringify({ chunk_id: "1", wall_time_seconds: 0.2, exit_code: 1, output: "" });
    const lines = [
      script("a"),
      inner(2),
      inner(0),
      done("a"),
      script("b"),
      inner(0),
      done("b"),
      script("c"),
      done("c", `${printed}\nMore`),
      script("d"),
      inner(1),
      done("d", printed),
      script("e"),
      codexOutput(
        "e",
        "Script failed\nWall time 0.1 seconds\nOutput:\nScript error:\nCommand blocked by PreToolUse hook: no",
      ),
    ];
    expect(await statusesIn(lines)).toEqual(["unknown", "ok", "unknown", "failed", "refused"]);
  });
});

test("calls of one reply are one batch, even where a result comes between them", async () => {
  const batches = async (file) => {
    const [{ columns, steps }] = (await openFolder({ file })).sessions;
    return [...columns.batch.subarray(0, steps)];
  };
  const streamed = (id, call) => [
    { type: "assistant", session_id: "s", message: { id, content: [toolUse(call)] } },
    { type: "user", session_id: "s", message: { content: [spell.toolResult(call)] } },
  ];
  const sampled = (sampled_through_sequence, call) => [
    { ...codexCall(call), metadata: { sampled_through_sequence } },
    codexOutput(call, ""),
  ];
  const action = (llm_response_id, tool_call_id) => [
    { source: "agent", kind: "ActionEvent", tool_name: "terminal", tool_call_id, llm_response_id },
    { source: "environment", kind: "ObservationEvent", tool_call_id },
  ];
  for (const lines of [streamed, sampled, action]) {
    expect(await batches([...lines("1", "a"), ...lines("1", "b"), ...lines("2", "c")])).toEqual([1, 1, 3]);
  }
});
