import type { Pomdp } from "./pomdp.ts";

/** Sweeps stop once the reward still to come is discounted below this. */
const HORIZON_WEIGHT = 1e-4;

/**
 * The mean return, by `[action][observation][state]`, of POMCP's rollout policy on a problem given as tables, computed
 * once instead of sampled. The policy never sees the state and remembers only its last action and observation, so its
 * value is a lower bound on the optimum, which the search then improves.
 */
export function rolloutValues({ transition, observation, reward, discount }: Pomdp): Float64Array {
  const states = observation.map((_, state) => state);
  const likelihoods = observation[0]!.map((_, seen) => observation.map((row) => row[seen]!));
  /** `[action][state]`: the value of starting with that action, and how often the policy takes it there. */
  let values = reward;
  let usage = reward.map((row) => row.map(() => 1));
  let replies: number[][] = [];

  for (let weight = 1; weight > HORIZON_WEIGHT; weight *= discount) {
    // Every action and state keeps a little usage, so that each has a belief from which to choose the next action.
    const nextUsage = usage.map((row) => row.map((share) => share / 2 + (1 - discount) / 2));
    replies = transition.map((matrix, action) => {
      const reached = states.map((next) =>
        usage[action]!.reduce((sum, share, from) => sum + share * matrix[from]![next]!, 0),
      );
      return likelihoods.map((likelihood) => {
        const belief = reached.map((share, state) => share * likelihood[state]!);
        const worth = values.map((row) => dot(belief, row));
        const reply = worth.indexOf(Math.max(...worth));
        for (const state of states) nextUsage[reply]![state]! += (discount * belief[state]!) / 2;
        return reply;
      });
    });
    usage = nextUsage;
    values = replies.map((byObservation, action) => {
      const onward = states.map((next) =>
        byObservation.reduce((sum, reply, seen) => sum + observation[next]![seen]! * values[reply]![next]!, 0),
      );
      return transition[action]!.map((row, state) => reward[action]![state]! + discount * dot(row, onward));
    });
  }
  return Float64Array.from(replies.flat().flatMap((reply) => values[reply]!));
}

function dot(left: number[], right: number[]): number {
  return left.reduce((sum, value, index) => sum + value * right[index]!, 0);
}
