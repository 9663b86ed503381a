import { expect, test } from "vitest";
import { Family } from "../../src/session/family.ts";
import { readStep } from "../../src/session/queries/text.ts";
import { bytesSource } from "../../src/trace/source.ts";
import { jsonl } from "../support/analyse.ts";

const outputOf = (session, step) => `${session} ${step} ${"x".repeat(2000)}`;

/** One file of sessions, and the length of each read that is made of it after the analysis. */
async function opened(count, steps) {
  const lines = Array.from({ length: count * steps }, (_, at) => {
    const session = `s${Math.floor(at / steps)}`;
    return { session, type: "tool", name: "read", input: {}, output: outputOf(session, (at % steps) + 1), ok: true };
  });
  const source = bytesSource("many.jsonl", jsonl(lines));
  const reads = [];
  const read = (offset, length) => {
    reads.push(length);
    return source.read(offset, length);
  };
  const family = new Family([{ ...source, read }], { keep: "text" });
  await family.read();
  reads.length = 0;
  return { sessions: family.sessions(), reads, bytes: jsonl(lines).length };
}

test("a short session is read back in one read, of its own lines alone", async () => {
  const { sessions, reads, bytes } = await opened(3, 100);
  for (const session of sessions) {
    for (let step = 1; step <= 100; step++) {
      expect((await readStep(session, step)).output).toBe(outputOf(session.id, step));
    }
  }
  expect(reads).toHaveLength(3);
  expect(reads.reduce((sum, length) => sum + length)).toBeLessThanOrEqual(bytes);
});

test("a jump into a session reads little", async () => {
  const { sessions, reads } = await opened(1, 500);
  expect((await readStep(sessions[0], 250)).output).toBe(outputOf("s0", 250));
  expect(reads).toHaveLength(1);
  expect(reads[0]).toBeLessThan(25_000);
});

test("only the sessions read last keep their bytes, and the others read them again", async () => {
  const { sessions, reads } = await opened(40, 2);
  for (const session of sessions) await readStep(session, 1);
  expect((await readStep(sessions[39], 2)).output).toBe(outputOf("s39", 2));
  expect(reads).toHaveLength(40);
  expect((await readStep(sessions[0], 2)).output).toBe(outputOf("s0", 2));
  expect(reads).toHaveLength(41);
});
