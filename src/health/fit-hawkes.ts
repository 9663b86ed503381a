import { branchingRatio, EVENT_TYPES, excite, type Hawkes, intensity } from "./hawkes.ts";

const DECAYS = [0.15, 0.3, 0.6, 1];
const ROUNDS = 25;
const TYPES = EVENT_TYPES.length;
const LEAST_BASELINE = 0.001;
const MOST_BRANCHING = 0.98;

/** One round of expectation-maximisation: each event is shared among its possible causes (Veen and Schoenberg 2008). */
function refine(hawkes: Hawkes, runs: number[][][]): { hawkes: Hawkes; logLikelihood: number } {
  const spontaneous = new Float64Array(TYPES);
  const caused = new Float64Array(TYPES * TYPES);
  const exposure = new Float64Array(TYPES);
  let steps = 0;
  let logLikelihood = 0;
  for (const run of runs) {
    const echoes = EVENT_TYPES.map(() => 0);
    for (const marks of run) {
      for (let type = 0; type < TYPES; type++) {
        const rate = intensity(hawkes, echoes, type);
        const share = marks[type]! / rate;
        logLikelihood += (share && marks[type]! * Math.log(rate)) - rate;
        spontaneous[type]! += share;
        exposure[type]! += echoes[type]!;
        for (let cause = 0; cause < TYPES; cause++) caused[type * TYPES + cause]! += share * echoes[cause]!;
      }
      excite(hawkes, echoes, marks);
    }
    steps += run.length;
  }
  const baseline = hawkes.baseline.map((mu, type) => Math.max(LEAST_BASELINE, (mu * spontaneous[type]!) / steps));
  const excitation = hawkes.excitation.map((row, type) =>
    row.map((alpha, cause) => exposure[cause]! && (alpha * caused[type * TYPES + cause]!) / exposure[cause]!),
  );
  return { hawkes: { baseline, excitation, decay: hawkes.decay }, logLikelihood };
}

/** The stable process of greatest likelihood for runs given as each step's marks, with β from a short list. */
export function fitHawkes(runs: number[][][]): Hawkes {
  const fits = DECAYS.map((decay) => {
    const excitation = EVENT_TYPES.map((_, type) =>
      EVENT_TYPES.map((_, cause) => decay * (type === cause ? 0.5 : 0.05)),
    );
    let fit = { hawkes: { baseline: EVENT_TYPES.map(() => 0.1), excitation, decay }, logLikelihood: 0 };
    for (let round = 0; round < ROUNDS; round++) fit = refine(fit.hawkes, runs);
    return fit;
  });
  const { hawkes } = fits.reduce((best, fit) => (fit.logLikelihood > best.logLikelihood ? fit : best));
  const scale = Math.min(1, MOST_BRANCHING / branchingRatio(hawkes));
  return { ...hawkes, excitation: hawkes.excitation.map((row) => row.map((alpha) => +(alpha * scale).toFixed(4))) };
}
