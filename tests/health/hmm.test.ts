import fc from "fast-check";
import { expect, test } from "vitest";
import { baumWelch, filter, filterStep, smooth, viterbi } from "../../src/health/hmm.ts";
import { jointObservation, reference, referenceHmm } from "../support/reference-model.ts";

const gap = (ours, theirs) => Math.max(...theirs.flat().map((value, at) => Math.abs(value - ours[at])));

test.each(reference.hmm)("matches the reference on $observations.length steps", (expected) => {
  const observations = expected.observations.map(jointObservation);
  const filtered = filter(referenceHmm, { observations });
  expect(gap(filtered.beliefs, expected.filtered)).toBeLessThan(1e-8);
  expect(Math.abs(filtered.logLikelihood - expected.logLikelihood)).toBeLessThan(1e-8);
  expect(gap(smooth(referenceHmm, { observations }).beliefs, expected.smoothed)).toBeLessThan(1e-8);
  expect([...viterbi(referenceHmm, observations)]).toEqual(expected.viterbi);

  const live = [];
  for (const observation of observations) live.push(filterStep(referenceHmm, live.at(-1), observation));
  expect(gap(live.flat(), expected.filtered)).toBeLessThan(1e-8);
});

test("stays finite over a million steps", () => {
  const observations = Uint8Array.from({ length: 1e6 }, (_, at) => (at * 7) % 24);
  const { beliefs, logLikelihood } = smooth(referenceHmm, { observations });
  expect(beliefs[0] + beliefs[1] + beliefs[2]).toBeCloseTo(1, 8);
  expect(Number.isFinite(logLikelihood)).toBe(true);
});

test("Baum-Welch never lowers the likelihood, with or without labels", () => {
  const steps = fc.array(fc.tuple(fc.nat(23), fc.constantFrom(7, 7, 7, 1, 6)), { minLength: 1, maxLength: 30 });
  fc.assert(
    fc.property(fc.array(steps, { minLength: 1, maxLength: 4 }), (runs) => {
      const sequences = runs.map((run) => ({ observations: run.map(([o]) => o), allowed: run.map(([, a]) => a) }));
      let last = { hmm: referenceHmm, logLikelihood: -Infinity };
      for (let round = 0; round < 8; round++) {
        const next = baumWelch(last.hmm, sequences);
        expect(next.logLikelihood).toBeGreaterThanOrEqual(last.logLikelihood - 1e-9);
        last = next;
      }
    }),
    { seed: 1, numRuns: 40 },
  );
});

test("with every step labelled, Baum-Welch is counting", () => {
  const { hmm } = baumWelch(referenceHmm, [{ observations: [0, 0, 5, 9, 9], allowed: [1, 1, 1, 4, 4] }]);
  expect(hmm.transition[0]).toEqual([expect.closeTo(2 / 3), 0, expect.closeTo(1 / 3)]);
  expect(hmm.emission[0][0]).toBeCloseTo(2 / 3);
  expect(hmm.emission[2][9]).toBeCloseTo(1);
});
