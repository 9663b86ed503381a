import { expect, test } from "vitest";
import { seededRandom } from "../../src/health/random.ts";

const draws = (seed: number, count: number) => Array.from({ length: count }, seededRandom(seed));

test("a seed fixes the sequence", () => {
  expect(draws(5, 20)).toEqual(draws(5, 20));
  expect(draws(5, 20)).not.toEqual(draws(6, 20));
});

test("draws are uniform on [0, 1)", () => {
  const counts = Array(10).fill(0);
  for (const value of draws(0, 100_000)) counts[Math.floor(value * 10)]++;
  expect(counts).toHaveLength(10);
  // The 99.9th percentile of chi-squared with 9 degrees of freedom.
  expect(counts.reduce((sum, count) => sum + (count - 10_000) ** 2 / 10_000, 0)).toBeLessThan(27.9);
});
