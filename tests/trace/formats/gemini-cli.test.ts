import { expect, test } from "vitest";
import { GEMINI_HEADER, geminiCall } from "../../support/records.ts";
import { labels, seenIn, seenInFile, statusesIn } from "../../support/traces.ts";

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
  expect(await statusesIn([GEMINI_HEADER, geminiCall("a"), geminiCall("b"), { $patch }])).toEqual(["failed"]);
});

test.each([
  ["failed", "Output: (empty)\nSignal: 9\nProcess Group PGID: 71"],
  ["failed", "Command was automatically cancelled because it exceeded the timeout of 5.0 minutes without output."],
  ["refused", "Command was cancelled by user before it could complete."],
  ["ok", "Output: done\nError: (none)\nExit Code: 0\nSignal: (none)\nBackground PIDs: (none)"],
  ["ok", "Output: Command was cancelled by user\nProcess Group PGID: 71"],
])("a command that Gemini calls a success is %s with %j", async (status, text) => {
  const message = geminiCall("a");
  const output = `<untrusted_context>\n${text}\n</untrusted_context>\n\n<hook_context>Try again</hook_context>`;
  message.toolCalls[0].result = [{ functionResponse: { response: { output } } }];
  expect(await statusesIn([GEMINI_HEADER, message])).toEqual([status]);
});
