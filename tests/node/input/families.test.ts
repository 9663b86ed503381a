import { writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { readFamilies, readHere } from "../../../src/node/input/families.ts";
import { fileSource } from "../../../src/node/input/sources.ts";
import { scratch } from "../../support/cli.ts";

test.skipIf(availableParallelism() < 2)("threads give what one core gives, in the same order", async () => {
  const folder = scratch();
  const files = Array.from({ length: 60 }, (_, at) => {
    const step = { type: "tool", name: "Bash", input: { command: "npm test" }, output: "1 failed", ok: false };
    const path = join(folder, `run-${at}.jsonl`);
    writeFileSync(path, at === 50 ? "not a trace" : `${JSON.stringify(step)}\n`.repeat(1 + (at % 9)));
    return fileSource(path);
  });
  const readByMain = new Set();
  const watched = files.map((file) => ({
    ...file,
    read(offset, length) {
      readByMain.add(file.name);
      return file.read(offset, length);
    },
  }));
  const request = { settings: {}, depth: "scores" };
  const familiesOf = (sources) => sources.map((source) => [source]);

  const found = { sessions: [], problems: [] };
  for await (const { sessions, problems } of readFamilies(familiesOf(watched), request, () => true)) {
    found.sessions.push(...sessions);
    found.problems.push(...problems);
    // A slow reader makes the work look long, and gives a thread the time to start.
    if (sessions.some(({ file }) => readByMain.has(file))) await sleep(400);
  }
  expect(readByMain.size).toBeLessThan(files.length);
  expect(found).toEqual(await readHere(familiesOf(files), request));
  expect([found.sessions.length, found.problems.length]).toEqual([59, 1]);
});
