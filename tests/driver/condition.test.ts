import { expect, test } from "vitest";
import { holds, parseCondition } from "../../src/driver/condition.ts";

const scope = {
  conditions: { quality_score: 70, blocker: null, note: "this and that", escalate: false },
  tags: { ratio: "0.25", quality_score: 5, step: 99 },
  system_conditions: { step: 3 },
};

test.each([
  ["default", true],
  ["quality_score>=70", true],
  ["quality_score < 70", false],
  ["tags.quality_score <= 5", true],
  ["step == 3", true],
  ["ratio < 0.5", true],
  ['note == "this and that"', true],
  ["note > a", false],
  ["blocker != null", false],
  ["blocker < 1", false],
  ["constructor == null", true],
  ["escalate == 0", true],
  ["step == 3 or step == 1 and step == 2", true],
  ["step == 3 and step == 1 or step == 2", false],
])("%s is %s", (text, expected) => {
  expect(holds(parseCondition(text), scope)).toBe(expected);
});

test.each(["", "step", "step = 3", "(step == 3)", "step == 3 and", "a == 1 or b == 1 or c == 1 or d == 1"])(
  "%j does not parse",
  (text) => {
    expect(parseCondition(text)).toBeUndefined();
  },
);
