import fc from "fast-check";
import { expect, test } from "vitest";
import { newAlerts } from "../../src/live/alerts.ts";
import { onlyGrew, sight } from "../../src/live/growth.ts";
import { standingOf } from "../../src/live/state.ts";
import { Analysis } from "../../src/session/analysis.ts";
import { joinParts } from "../../src/session/join.ts";
import { projectOf } from "../../src/session/project.ts";
import { bytesSource } from "../../src/trace/source.ts";
import { failing, fine, jsonl, prompt, times } from "../support/agents.ts";

const START = Date.UTC(2026, 0, 1);
const at = (minutes) => START + minutes * 60_000;

async function part(records, minutes = 0) {
  const lines = [prompt("Task"), ...records].map((record) => ({ ...record, time: at(minutes) }));
  const analysis = new Analysis(bytesSource("trace.jsonl", jsonl(lines)), { keep: "order" });
  await analysis.readToEnd();
  return [...analysis.sessions.values()][0].part();
}

const session = async (records) => (await part(records)).summary;

const LOOP = times(8, () => failing());
const CALL = { type: "call", id: 1, name: "bash" };
const END = { type: "end" };

test.each([
  [[fine(1)], 4, "working", ""],
  [[fine(1)], 6, "silent", "No activity for 6 minutes"],
  [[CALL], 12, "silent", "No result for 12 minutes"],
  [[CALL], 180, "silent", "No result for 3 hours"],
  [[CALL], 13 * 60, "finished", ""],
  [[CALL, { type: "note", kind: "waiting", text: "May I?" }], 60, "waiting", "May I?"],
  [[fine(1), END], 29, "waiting", "It has replied"],
  [[fine(1), END], 31, "finished", ""],
  [LOOP, 60, "stuck", "npm test"],
  [[...LOOP, { ...END, final: true }], 0, "finished", "Ended while stuck"],
])("the clock and the trace give the state, case %#", async (records, minutes, state, reason) => {
  expect(standingOf(await session(records), at(minutes))).toMatchObject({
    state,
    reason: expect.stringContaining(reason),
  });
});

test("an alert is given once, and not for what happened before anyone listened", async () => {
  const first = newAlerts([await session(LOOP)], [], at(0), at(1));
  expect(first.alerts).toHaveLength(1);
  expect(newAlerts([await session([...LOOP, ...LOOP])], first.told, at(0), at(2)).alerts).toEqual([]);
  expect(newAlerts([await session(LOOP)], [], at(1), at(2)).alerts).toEqual([]);
  // The silence began before, but became too long afterwards.
  expect(newAlerts([await session([CALL])], [], at(1), at(6)).alerts).toMatchObject([{ state: "silent" }]);
});

test("a sub-agent counts while it is at work, and not once it has been left behind", async () => {
  const state = async (own, child, now) => standingOf(joinParts([await own, await child]).summary, at(now)).state;
  expect(await state(part([CALL]), part(LOOP, 1), 1)).toBe("stuck");
  expect(await state(part([fine(1)], 10), part(LOOP, 1), 10)).toBe("working");
  expect(await state(part([END]), part([fine(1)], 1), 1)).toBe("working");
});

test("an append is growth, and a change near either end is not", async () => {
  const bytes = (minLength) => fc.uint8Array({ minLength, maxLength: 6000, size: "max" });
  const property = fc.asyncProperty(bytes(1), bytes(1), fc.nat(1000), fc.boolean(), async (old, more, by, fromEnd) => {
    const before = await sight(bytesSource("", old), old.length, 0);
    const longer = Uint8Array.from([...old, ...more]);
    expect(await onlyGrew(bytesSource("", longer), longer.length, before)).toBe(true);
    longer[fromEnd ? old.length - 1 - (by % old.length) : by % old.length] ^= 1;
    expect(await onlyGrew(bytesSource("", longer), longer.length, before)).toBe(false);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test("a Gemini CLI chat takes its project from its folder, unless that is a hash", () => {
  const chatIn = (folder) => ({ file: `/home/me/.gemini/tmp/${folder}/chats/session-1.jsonl` });
  expect([projectOf(chatIn("shop")), projectOf(chatIn("ab".repeat(32)))]).toEqual(["shop", undefined]);
});

const SERVICE = { type: "session", service: "refunds", agentVersion: 1.1 };
const ASKS = { type: "note", kind: "waiting", text: "May I?" };
const MODEL_ERRORS = times(15, () => ({ type: "note", kind: "error", text: "529 Overloaded" }));

test.each([
  [[fine(1), END], 0, "finished", ""],
  [[fine(1)], 31, "finished", ""],
  [[CALL], 31, "silent", "No result"],
  [[CALL, ASKS], 72 * 60, "waiting", "May I?"],
  [[...MODEL_ERRORS, END], 0, "failed", "Crashed: 529"],
  [[...MODEL_ERRORS, { ...END, final: true }], 0, "failed", "Crashed: 529"],
  [[...MODEL_ERRORS, END], 31, "finished", "Crashed: 529"],
  [[...LOOP, END], 0, "finished", "Ended while stuck"],
])("a production run waits for no reply, case %#", async (records, minutes, state, reason) => {
  const standing = standingOf(await session([SERVICE, ...records]), at(minutes));
  expect(standing).toMatchObject({ state, reason: expect.stringContaining(reason) });
  expect(standing.alert !== undefined).toBe(reason !== "");
});

test("a pushed run is a production run, unless it has a working folder or is a coding agent's", async () => {
  const pushed = { ...(await session([fine(1), END])), file: "store:pushed/a.trace.jsonl" };
  const states = [{}, { cwd: "/app" }, { service: "claude-code" }, { cwd: "/app", service: "refunds" }].map(
    (facts) => standingOf({ ...pushed, ...facts }, at(1)).state,
  );
  expect(states).toEqual(["finished", "waiting", "waiting", "finished"]);
});

test("a task's question stands until it is answered, and a terminal's for a night", async () => {
  const asking = await session([CALL, ASKS]);
  expect(standingOf({ ...asking, format: "task" }, at(30 * 24 * 60)).state).toBe("waiting");
  expect(standingOf(asking, at(13 * 60)).state).toBe("finished");
});

test("an outage explains a session's trouble only until it has cleared", async () => {
  const stuck = (await part(LOOP, 10)).summary;
  const alerts = (clearedAt) => newAlerts([stuck], [], 0, at(11), [{ latest: [stuck], clearedAt }]).alerts.length;
  expect([undefined, at(10.5), at(5)].map(alerts)).toEqual([0, 0, 1]);
});

test.each([
  [
    "Gemini CLI",
    [
      { sessionId: "a", projectHash: "b", startTime: new Date(START).toISOString(), kind: "main" },
      {
        id: "1",
        timestamp: new Date(START).toISOString(),
        type: "user",
        content: [{ text: "<session_context>\nA folder\n</session_context>" }],
      },
    ],
  ],
  [
    "Codex",
    [
      {
        timestamp: new Date(START).toISOString(),
        type: "session_meta",
        payload: { id: "a", cwd: "/shop", originator: "codex_cli_rs" },
      },
    ],
  ],
])("%s, opened and never prompted, is neither at work nor silent", async (_, lines) => {
  const analysis = new Analysis(bytesSource("session.jsonl", jsonl(lines)), { keep: "order" });
  await analysis.readToEnd();
  const { summary } = [...analysis.sessions.values()][0].part();
  expect([1, 10, 31].map((minutes) => standingOf(summary, at(minutes)))).toEqual([
    { state: "waiting", reason: "It has had no prompt yet" },
    { state: "waiting", reason: "It has had no prompt yet" },
    { state: "finished", reason: "" },
  ]);
});
