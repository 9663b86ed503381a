import { expect, test } from "vitest";
import { formatBytes, formatCompact, formatDuration, formatPercent } from "../../app/ui/format.ts";

test.each([
  [40, "40 ms"],
  [4100, "4.1 s"],
  [59_990, "1m 00s"],
  [185_000, "3m 05s"],
  [3_599_900, "1h 00m"],
  [7_800_000, "2h 10m"],
])("%d ms is %s", (ms, text) => expect(formatDuration(ms)).toBe(text));

test("an unknown value is a dash, and zero is zero", () => {
  for (const format of [formatBytes, formatCompact, formatDuration, formatPercent]) {
    expect([format(undefined), format(Number.NaN)]).toEqual(["–", "–"]);
    expect(format(0)).toMatch(/^0/);
  }
});
