import { type GenerativeModel, Pomcp } from "./pomcp.ts";
import { rolloutValues } from "./pomcp-rollout.ts";
import type { Planner, Pomdp } from "./pomdp.ts";

/** Enough for a mean regret below 0.01 on the reference problems. */
export const DEFAULT_SIMULATIONS = 20_000;

export interface PomcpOptions {
  simulations?: number;
  seed?: number;
}

export interface PomcpPlanner extends Planner {
  values(belief: ArrayLike<number>): number[];
  /** A search that has not started, for watching the values settle. */
  search(belief: ArrayLike<number>): Pomcp<number>;
}

/**
 * Plans by POMCP on a problem given as tables. Every call starts a new search from the same seed, so the values
 * depend on the belief alone and there is nothing to save or restore.
 *
 * @example pomcpPlanner(problem).values([0.2, 0.7, 0.1])
 */
export function pomcpPlanner(
  problem: Pomdp,
  { simulations = DEFAULT_SIMULATIONS, seed = 1 }: PomcpOptions = {},
): PomcpPlanner {
  let model: GenerativeModel<number> | undefined;
  const search = (belief: ArrayLike<number>): Pomcp<number> => {
    const cumulative = cumulate([Array.from(belief)]);
    model ??= sampledModel(problem);
    return new Pomcp(model, (random) => draw(cumulative, 0, random()), simulations, seed);
  };
  return { search, values: (belief) => search(belief).simulate().values() };
}

function sampledModel(problem: Pomdp): GenerativeModel<number> {
  const states = problem.observation.length;
  const observations = problem.observation[0]!.length;
  const transition = cumulate(problem.transition.flat());
  const observation = cumulate(problem.observation);
  const reward = Float64Array.from(problem.reward.flat());
  const rollouts = rolloutValues(problem);
  return {
    actions: problem.reward.length,
    observations,
    discount: problem.discount,
    exploration: Math.max(...reward) - Math.min(...reward),
    step(outcome, action, random) {
      const row = action * states + outcome.state;
      outcome.reward = reward[row]!;
      outcome.state = draw(transition, row * states, random());
      outcome.observation = draw(observation, outcome.state * observations, random());
    },
    rollout: (outcome, action) => rollouts[(action * observations + outcome.observation) * states + outcome.state]!,
  };
}

/** Running sums of each row, end to end. From its last possible entry on a row reads Infinity, so rounding cannot overrun it. */
function cumulate(rows: number[][]): Float64Array {
  return Float64Array.from(
    rows.flatMap((row) => {
      const last = row.findLastIndex((probability) => probability > 0);
      let sum = 0;
      return row.map((probability, index) => {
        sum += probability;
        return index >= last ? Infinity : sum;
      });
    }),
  );
}

function draw(cumulative: Float64Array, start: number, uniform: number): number {
  let index = start;
  while (uniform >= cumulative[index]!) index++;
  return index - start;
}
