import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Analysis, bytesSource, reportOf } from "../../src/index.ts";
import { readStep } from "../../src/session/queries/text.ts";
import { jsonl, sessionOf, sessionsOf, toolLines } from "../support/analyse.ts";

const LINES = [
  { type: "user", text: "Fix the café’s login 🙂" },
  ...toolLines("read ok ×3, test fail ×9, edit ok, test ok ×8"),
  { type: "assistant", text: "Done." },
];
const BYTES = new TextEncoder().encode(jsonl(LINES));
const only = (analysis) => [...analysis.sessions.values()][0].session();

test.each([
  ["plain", BYTES],
  ["gzipped", gzipSync(BYTES)],
])("a %s file that grows by random chunks ends with the results of a replay", async (_name, bytes) => {
  const replayed = await sessionOf(LINES);
  const property = fc.asyncProperty(fc.array(fc.nat(bytes.length), { maxLength: 40 }), async (cuts) => {
    let size = 0;
    const read = async (offset, length) => bytes.subarray(offset, Math.min(size, offset + length));
    const analysis = new Analysis({ name: "trace.jsonl", read }, { keep: "text" });
    for (size of [...cuts.toSorted((a, b) => a - b), bytes.length]) await analysis.catchUp();
    expect(reportOf(only(analysis))).toEqual(reportOf(replayed));
    expect(await readStep(only(analysis), 13)).toEqual(await readStep(replayed, 13));
  });
  await fc.assert(property, { seed: 2, numRuns: 40 });
  expect(replayed.incidents).toHaveLength(1);
});

test("keeping only a summary gives the same summary", async () => {
  const [flat, full] = ["summary", "text"].map((keep) => new Analysis(bytesSource("t", BYTES), { keep }));
  await Promise.all([flat.readToEnd(), full.readToEnd()]);
  expect(flat.sessions.get("t").summary()).toEqual(full.sessions.get("t").summary());
});

test("sessions that share a file do not mix", async () => {
  const lines = toolLines("(test fail, read ok) ×10", (at) => ({ session: at % 2 ? "reader" : "looper" }));
  const sessions = await sessionsOf({ "both.jsonl": lines });
  expect(sessions.map(({ id, steps, incidents }) => [id, steps, incidents.length])).toEqual([
    ["looper", 10, 1],
    ["reader", 10, 0],
  ]);
});

test("a sub-agent's loop is its own, and ends when it returns", async () => {
  const lines = toolLines("(read ok, test fail) ×10", (at) => (at % 2 ? { agent: "tester" } : {}));
  const stuck = await sessionOf(lines);
  const returned = await sessionOf([...lines, { type: "end", agent: "tester" }]);
  expect(stuck.incidents).toMatchObject([{ agent: 1, open: true }]);
  expect(stuck.action).not.toBe("continue");
  expect(returned).toMatchObject({ action: "continue", incidents: [{ open: false }] });
});

test("a call with no result yet is pending, and carries the latest assessment", async () => {
  const report = reportOf(await sessionOf([...toolLines("test fail ×9"), { type: "call", id: "x", name: "Bash" }]));
  expect(report).toMatchObject({ steps: 10, failedSteps: 9, unknownSteps: 1, tokens: null });
  expect(report.risk[9]).toBe(report.risk[8]);
});

test("the title is the first thing that a person typed, without an agent's markup", async () => {
  const titleOf = async (...texts) => (await sessionOf(texts.map((text) => ({ type: "user", text })))).title;
  const command = "<command-message>review</command-message><command-name>/review</command-name>";
  expect(await titleOf(`${command}<command-args>the cart</command-args>`)).toBe("/review the cart");
  expect(await titleOf("<command-name>/clear</command-name>", "Fix the cart", "Thanks")).toBe("Fix the cart");
});
