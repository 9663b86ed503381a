import { expect, test } from "vitest";
import { clansOf } from "../../../src/node/indexing/kin.ts";

/** A session whose trace states no id, in a file with the same bytes as every other. */
const lookalike = (name, gone = false) => ({
  id: name,
  identity: name,
  file: { name, gone, checkpoint: { inode: name, ends: "same", size: 100 } },
  held: { part: { summary: { key: name, title: "Old", steps: 5 } } },
});
const namesIn = (clans) => clans.map((clan) => clan.map(({ id }) => id));

test("files that look alike are joined apart, unless one has gone and may have become the other", () => {
  expect(namesIn(clansOf([lookalike("a"), lookalike("b")]))).toEqual([["a"], ["b"]]);
  expect(namesIn(clansOf([lookalike("a", true), lookalike("b")]))).toEqual([["a", "b"]]);
});
