import { expect, test } from "vitest";
import { jsonl } from "../../support/analyse.ts";
import { zstd } from "../../support/packing.ts";
import { codexCall, codexOutput, codexTokens, rollout } from "../../support/records.ts";
import { FIXTURES, openFolder, seenIn, seenInFile, statuses, statusesIn } from "../../support/traces.ts";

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

test("a rollout that follows a child's in one file keeps its own steps", async () => {
  const numbered = (lines) => lines.map((line, ordinal) => ({ ...line, ordinal }));
  const child = [meta(CHILD, { parent_thread_id: PARENT, subagent_history_start_ordinal: 5 }), ...history, ...own];
  const { sessions } = await openFolder({ file: [...numbered(child), ...numbered([meta("other"), codexCall("a")])] });
  expect(sessions.map(({ id, labels }) => [id, labels])).toEqual([
    [CHILD, ["run new"]],
    ["other", ["run a"]],
  ]);
});

test("a parent named only under the thread's source is found", async () => {
  const child = meta(CHILD, { source: { subagent: { thread_spawn: { parent_thread_id: PARENT } } } });
  const { steps } = await seenIn({ a: [child, codexCall("new")], b: history });
  expect(steps.map((step) => step.agent)).toEqual([undefined, CHILD]);
});

test("a running total that starts at the parent's is not the child's own", async () => {
  const first = { ...codexTokens(50, 950), timestamp: "2026-03-01T10:00:03Z" };
  expect((await seenInFile([meta(CHILD, { forked_from_id: PARENT }), first])).tokens.total).toBe(50);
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
  const items = [{ status: "failed" }, { status: "completed", exit_code: 3 }, { status: "declined" }, { exit_code: 0 }];
  const lines = items.map((item, id) => ({
    type: "item.completed",
    item: { id, type: "command_execution", ...item },
  }));
  expect(statuses(await seenInFile(lines))).toEqual(["failed", "failed", "refused", "ok"]);
});

test("a half-written line in the middle is skipped and reported", async () => {
  const session = await seenInFile(`${jsonl([codexCall("a")])}{"timestamp":"20\n${jsonl([codexOutput("a", "done")])}`);
  expect(session).toMatchObject({ steps: [{ status: "ok" }], warnings: [expect.stringContaining("line 2")] });
});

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
  expect(await statusesIn([codexCall("a"), codexOutput("a", output)])).toEqual([status]);
});

test("a process that outlasts its call is pending until an event or a poll ends it", async () => {
  const poll = [
    codexCall("b", "write_stdin", { session_id: 7 }),
    codexOutput("b", "Process exited with code 1\nOutput:\n"),
  ];
  expect(await statusesIn([codexCall("a"), running])).toEqual(["pending"]);
  expect(
    await statusesIn([codexCall("a"), running, completed({ id: "a", process_id: "7", status: "failed" })]),
  ).toEqual(["failed"]);
  expect(await statusesIn([codexCall("a"), running, ...poll])).toEqual(["unknown", "failed"]);
});

test("a script's inner calls are notes, not steps", async () => {
  const inner = completed({ id: "exec-1", command: ["bash", "-lc", "ls"], status: "failed" });
  const session = await seenInFile([codexCall("a", "exec"), inner, codexOutput("a", "Script completed\nOutput:\n")]);
  expect(session).toMatchObject({ steps: [{ status: "unknown" }], notes: ["nested-call: ls"] });
});
