import { expect, test } from "vitest";
import { fingerprint } from "../../src/signals/fingerprint.ts";

test("ignores numbers, addresses, case and spacing, but not words", () => {
  const original = fingerprint("a.py:12: KeyError in <Node at 0x7f3a9c>");
  expect(fingerprint("a.py:907:  keyerror in <Node at 0xdead01>")).toBe(original);
  expect(fingerprint("a.py:12: TypeError in <Node at 0x7f3a9c>")).not.toBe(original);
});

test("tells long texts apart by their ends", () => {
  const middle = "x".repeat(1e6);
  expect(new Set([`a${middle}a`, `a${middle}b`, `b${middle}a`].map(fingerprint)).size).toBe(3);
});
