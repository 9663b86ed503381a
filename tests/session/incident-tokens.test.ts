import { expect, test } from "vitest";
import { tokensInIncidents } from "../../src/session/incident-tokens.ts";

/** Each step costs 10 tokens. */
const over = (from, to, agent = 0) => ({ agent, from, to, tokens: 10 * (to - from + 1) });

test.each([
  ["apart", [over(1, 5), over(8, 9)], 70],
  ["one within another", [over(3, 6), over(3, 10), over(5, 7)], 80],
  ["overlapping in part", [over(1, 6), over(5, 10)], 100],
  ["of two agents", [over(1, 6), over(1, 6, 1)], 120],
  ["within one that states no tokens", [{ ...over(1, 9), tokens: undefined }, over(2, 3)], 20],
])("incidents %s count each step once", (_, incidents, tokens) => {
  expect(tokensInIncidents(incidents)).toBe(tokens);
});
