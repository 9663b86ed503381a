/** A hidden Markov model with discrete observations (Rabiner 1989). */
export interface Hmm {
  prior: number[];
  /** `transition[state][next]` */
  transition: number[][];
  /** `emission[state][observation]` */
  emission: number[][];
}

/** The belief after one more observation. Before the first there is no belief, and the prior applies. */
export function filterStep(hmm: Hmm, belief: ArrayLike<number> | undefined, observation: number): number[] {
  const next = hmm.prior.slice();
  let total = 0;
  for (let state = 0; state < next.length; state++) {
    next[state] = predict(hmm, belief, 0, state) * hmm.emission[state]![observation]!;
    total += next[state]!;
  }
  for (let state = 0; state < next.length; state++) next[state]! /= total;
  return next;
}

function predict(hmm: Hmm, beliefs: ArrayLike<number> | undefined, offset: number, state: number): number {
  if (!beliefs) return hmm.prior[state]!;
  let chance = 0;
  for (let from = 0; from < hmm.prior.length; from++) chance += beliefs[offset + from]! * hmm.transition[from]![state]!;
  return chance;
}

export interface Sequence {
  observations: ArrayLike<number>;
  /** Per step, a bit for each state that its label allows. Without it every state is allowed. */
  allowed?: ArrayLike<number> | undefined;
}

export interface Posterior {
  /** `beliefs[step * states + state]` */
  beliefs: Float64Array;
  logLikelihood: number;
}

function likelihood(hmm: Hmm, { observations, allowed }: Sequence, step: number, state: number): number {
  return allowed && !(allowed[step]! & (1 << state)) ? 0 : hmm.emission[state]![observations[step]!]!;
}

/** The belief at each step given the steps so far. Each is normalised, so any length stays finite. */
export function filter(hmm: Hmm, sequence: Sequence): Posterior {
  const states = hmm.prior.length;
  const beliefs = new Float64Array(sequence.observations.length * states);
  let logLikelihood = 0;
  for (let step = 0, at = 0; at < beliefs.length; step++, at += states) {
    let total = 0;
    for (let state = 0; state < states; state++) {
      const expected = predict(hmm, step ? beliefs : undefined, at - states, state);
      beliefs[at + state] = expected * likelihood(hmm, sequence, step, state);
      total += beliefs[at + state]!;
    }
    for (let state = 0; state < states; state++) beliefs[at + state]! /= total;
    logLikelihood += Math.log(total);
  }
  return { beliefs, logLikelihood };
}

/**
 * The belief at each step given the whole sequence, by the backward recursion on filtered beliefs:
 * ξ(i, j) = filtered(i) · T(i, j) · smoothed′(j) / predicted′(j). Adds each ξ to `moves`, if given.
 */
export function smooth(hmm: Hmm, sequence: Sequence, moves?: number[][]): Posterior {
  const states = hmm.prior.length;
  const posterior = filter(hmm, sequence);
  const { beliefs } = posterior;
  const gain = new Float64Array(states);
  for (let at = beliefs.length - 2 * states; at >= 0; at -= states) {
    for (let next = 0; next < states; next++) {
      const later = beliefs[at + states + next]!;
      gain[next] = later && later / predict(hmm, beliefs, at, next);
    }
    for (let state = 0; state < states; state++) {
      let total = 0;
      for (let next = 0; next < states; next++) {
        const joint = beliefs[at + state]! * hmm.transition[state]![next]! * gain[next]!;
        if (moves) moves[state]![next]! += joint;
        total += joint;
      }
      beliefs[at + state] = total;
    }
  }
  return posterior;
}

/** The likeliest sequence of states. */
export function viterbi(hmm: Hmm, observations: ArrayLike<number>): Uint8Array {
  const states = hmm.prior.length;
  const logTransition = hmm.transition.map((row) => row.map(Math.log));
  const logEmission = hmm.emission.map((row) => row.map(Math.log));
  const cameFrom = new Uint8Array(observations.length * states);
  let best = hmm.prior.map((chance, state) => Math.log(chance) + logEmission[state]![observations[0]!]!);
  let following = best.slice();
  for (let step = 1; step < observations.length; step++) {
    for (let state = 0; state < states; state++) {
      let top = 0;
      for (let from = 1; from < states; from++) {
        if (best[from]! + logTransition[from]![state]! > best[top]! + logTransition[top]![state]!) top = from;
      }
      cameFrom[step * states + state] = top;
      following[state] = best[top]! + logTransition[top]![state]! + logEmission[state]![observations[step]!]!;
    }
    [best, following] = [following, best];
  }
  const path = new Uint8Array(observations.length);
  for (let step = path.length - 1, state = best.indexOf(Math.max(...best)); step >= 0; step--) {
    path[step] = state;
    state = cameFrom[step * states + state]!;
  }
  return path;
}

/**
 * One round of Baum-Welch: the re-estimated model, and the log-likelihood of the one given.
 * `pseudocount` is added to every count, so that nothing unseen in training becomes impossible.
 */
export function baumWelch(hmm: Hmm, sequences: Sequence[], pseudocount = 0): { hmm: Hmm; logLikelihood: number } {
  const states = hmm.prior.length;
  const blank = (row: number[]): number[] => row.map(() => pseudocount);
  const [starts, moves, seen] = [blank(hmm.prior), hmm.transition.map(blank), hmm.emission.map(blank)];
  let logLikelihood = 0;
  for (const sequence of sequences) {
    const posterior = smooth(hmm, sequence, moves);
    logLikelihood += posterior.logLikelihood;
    for (let step = 0; step < sequence.observations.length; step++) {
      for (let state = 0; state < states; state++) {
        const chance = posterior.beliefs[step * states + state]!;
        if (step === 0) starts[state]! += chance;
        seen[state]![sequence.observations[step]!]! += chance;
      }
    }
  }
  return {
    hmm: {
      prior: normalised(starts, hmm.prior),
      transition: moves.map((row, state) => normalised(row, hmm.transition[state]!)),
      emission: seen.map((row, state) => normalised(row, hmm.emission[state]!)),
    },
    logLikelihood,
  };
}

/** A state that was never visited keeps its old row. */
function normalised(counts: number[], old: number[]): number[] {
  const total = counts.reduce((sum, count) => sum + count, 0);
  return total > 0 ? counts.map((count) => count / total) : old;
}
