import { expect, test } from "vitest";
import { retold } from "../../support/stories.ts";
import { labels, recordsOf, seenIn, statuses } from "../../support/traces.ts";

const firstCall = ([session]) => session.messages[1].parts[1];

test("the folder, the model and cached tokens are read", async () => {
  expect(await retold("opencode", () => {})).toMatchObject({
    cwd: "/app",
    model: "m1",
    turn: "ended",
    tokens: { input: 300, cached: 40, output: 30 },
  });
});

test.each([
  ["refused", { status: "error", error: "The user rejected permission to use this specific tool call." }],
  ["refused", { status: "error", error: "Tool execution aborted", metadata: { interrupted: true } }],
  ["refused", { output: "<shell_metadata>\nUser aborted the command\n</shell_metadata>", metadata: { exit: null } }],
  ["refused", { status: "error", error: "Blocked by a hook: Driftwatch: the tests have not passed" }],
  ["failed", { output: "terminated after its timeout", metadata: { exit: null } }],
  ["failed", { status: "error", error: "File not found", metadata: {} }],
])("a call is %s with %j", async (status, state) => {
  expect(statuses(await retold("opencode", (all) => Object.assign(firstCall(all).state, state)))[0]).toBe(status);
});

test("a running call is pending, and one whose input is still being written is no step yet", async () => {
  const cutAt = (status) => (all) => {
    firstCall(all).state.status = status;
    all[0].messages.length = 2;
  };
  expect(statuses(await retold("opencode", cutAt("running")))).toEqual(["pending"]);
  expect(statuses(await retold("opencode", cutAt("pending")))).toEqual([]);
});

test("an interrupt and a model's error end the turn", async () => {
  const endWith = (error) =>
    retold("opencode", ([{ messages }]) =>
      Object.assign(messages[3], { parts: [], info: { role: "assistant", error } }),
    );
  expect((await endWith({ name: "MessageAbortedError" })).notes.at(-1)).toMatch(/^interrupt/);
  const { ending } = await endWith({ name: "APIError", data: { message: "Overloaded" } });
  expect(ending).toEqual({ kind: "model-error", reason: "Overloaded" });
});

test("a compaction's request, summary and cue are no prompts or replies", async () => {
  const compaction = [
    { info: { role: "user" }, parts: [{ type: "compaction" }] },
    { info: { role: "assistant", summary: true, finish: "stop" }, parts: [{ type: "text", text: "So far" }] },
    { info: { role: "user" }, parts: [{ type: "text", text: "Continue", synthetic: true }] },
  ];
  const { notes } = await retold("opencode", ([{ messages }]) => messages.splice(2, 0, ...compaction));
  expect(notes.map((note) => note.split(":")[0])).toEqual(["prompt", "compaction", "reply"]);
});

test("a fork counts only what came after it", async () => {
  const fork = await retold("opencode", ([{ info }]) => (info.time.created += 2500));
  expect([labels(fork), fork.tokens.total]).toEqual([["cat sum.js"], 220]);
});

test("a sub-agent's export, however long, joins the call that started it", async () => {
  const [parent, child] = [recordsOf("opencode"), recordsOf("opencode")];
  Object.assign(firstCall(parent), { tool: "task" }).state.metadata = { sessionId: "ses_2" };
  Object.assign(child[0].info, { id: "ses_2", parentID: "ses_1" });
  firstCall(child).state.output = "line\n".repeat(200_000);
  const { steps } = await seenIn({ parent, child });
  expect(steps.filter(({ agent }) => agent === "ses_2")).toMatchObject([{ launchedAt: 1 }, { launchedAt: 1 }]);
});

test("a message of an unknown role is skipped with a warning", async () => {
  const { warnings } = await retold("opencode", ([{ messages }]) =>
    Object.assign(messages[1].info, { role: "critic" }),
  );
  expect(warnings).toEqual(["Skipped messages with the unknown role critic."]);
});

test("a session that was exported twice to one file counts once", async () => {
  expect((await retold("opencode", (all) => all.push(all[0]))).tokens.total).toBe(330);
});
