import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readSessions } from "../../src/node/cli/sessions.ts";
import { DATA, dataPath } from "../support/data.ts";
import { contents, exported, jsonl, opened } from "./support.ts";

async function expectRoundTrip(session) {
  const again = await opened(await exported(session, { format: "jsonl", mask: false }));
  expect.soft(await contents(again), session.file).toEqual(await contents(session));
  const masked = await opened(await exported(session, { format: "jsonl" }));
  expect.soft([masked.names, masked.statuses], session.file).toEqual([session.names, session.statuses]);
}

test("the bundled samples reopen the same", async () => {
  let sessions = 0;
  for await (const session of readSessions(["public/samples"], { keep: "text" })) {
    await expectRoundTrip(session);
    sessions++;
  }
  expect(sessions).toBeGreaterThan(3);
});

const origin = {
  agent: fc.constantFrom(undefined, undefined, "helper"),
  time: fc.constantFrom(undefined, 1.7e12, 1.7e12 + 5000),
};
const tokens = fc.constantFrom(undefined, { input: 90, cached: 30, output: 10 });
const text = fc.constantFrom("go on", "Error: no\nsuch file", "“é”");
const status = fc.constantFrom("ok", "failed", "refused", "unknown");
const id = fc.constantFrom("a", "b", "c");
const call = { name: fc.constant("bash"), input: fc.record({ command: text }) };
const line = fc.oneof(
  fc.record({ type: fc.constantFrom("user", "assistant"), text, tokens, ...origin }),
  fc.record({ type: fc.constant("tool"), ...call, output: text, status, tokens, duration: fc.nat(900), ...origin }),
  fc.record({ type: fc.constant("call"), id, ...call, ...origin }),
  fc.record({ type: fc.constant("result"), id, output: text, status, ...origin }),
  fc.record({ type: fc.constant("end"), ...origin }),
);

test("any mix of parallel calls, sub-agents and unanswered calls keeps its steps and totals", async () => {
  const steps = async (session) => {
    const { entries, tokens, statuses } = await contents(session);
    return { tokens, statuses, entries: entries.filter(({ kind }) => kind === undefined || kind === "prompt") };
  };
  await fc.assert(
    fc.asyncProperty(fc.array(line, { maxLength: 25, size: "max" }), async (lines) => {
      const session = await opened(jsonl([{ type: "user", text: "Start" }, ...lines]));
      const again = await opened(await exported(session, { format: "jsonl", mask: false }));
      expect(await steps(again)).toEqual(await steps(session));
    }),
    { seed: 1, numRuns: 300 },
  );
});

describe.skipIf(!DATA)("third-party samples", () => {
  test("every one reopens the same", { timeout: 120_000 }, async () => {
    let sessions = 0;
    for await (const session of readSessions([dataPath("formats/samples")], { keep: "text" })) {
      await expectRoundTrip(session);
      sessions++;
    }
    expect(sessions).toBeGreaterThan(40);
  });
});
