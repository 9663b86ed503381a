import { expect, test } from "vitest";
import { RecordSplitter } from "../../src/trace/records.ts";

/** The records of a text, and the number of each skipped line. The reading pauses after `cut` characters. */
function split(text, cut = 0) {
  const found = [];
  const splitter = new RecordSplitter({ record: (value) => found.push(value), skipped: (line) => found.push(line) });
  splitter.push(Buffer.from(text.slice(0, cut)));
  splitter.pause();
  splitter.push(Buffer.from(text.slice(cut)));
  splitter.end();
  return found;
}

const [A, B] = [{ a: [1] }, { b: 2 }];
const pretty = (value) => JSON.stringify(value, null, 2);

test.each([
  ["objects in a row", `${pretty(A)}\n${pretty(B)}\n`, [A, B]],
  ["lists in a row", `${pretty([A])}\n${pretty([B])}\n`, [[A], [B]]],
  ["documents that have no line ends", pretty(A) + pretty([B]) + pretty(B), [A, [B], B]],
  ["a list with an item on each line", '[\n{"a":[1]},\n{"b":2},\n{"b":2}\n]\n', [[A, B, B]]],
  ["such a list inside an object", '{"all": [\n{"a":[1]},\n{"b":2}\n]}\n', [{ all: [A, B] }]],
])("%s: the records are the same wherever a growing file pauses", (_, text, records) => {
  for (let cut = 0; cut <= text.length; cut++) expect(split(text, cut), `at ${cut}`).toEqual(records);
});

test("a last document that is cut off is reported, and a shell's prompt after one is not", () => {
  expect(split(`${pretty(B)}\n{\n  "a": 1`)).toEqual([B, 4]);
  expect(split(`${pretty(B)}\n$ `)).toEqual([B]);
});
