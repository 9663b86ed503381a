import { pomcpPlanner } from "./pomcp-planner.ts";
import type { Pomdp } from "./pomdp.ts";

export interface Checkpoint {
  simulations: number;
  values: number[];
}

/** From 100 to 100,000 simulations, twenty to each power of ten. */
const CHECKPOINTS = Array.from({ length: 61 }, (_, at) => Math.round(10 ** (2 + at / 20)));

/** The values that one POMCP search holds as it goes on. */
export function convergenceOf(problem: Pomdp, belief: ArrayLike<number>, seed: number): Checkpoint[] {
  const search = pomcpPlanner(problem, { simulations: CHECKPOINTS.at(-1)!, seed }).search(belief);
  return CHECKPOINTS.map((simulations) => ({
    simulations,
    values: search.simulate(simulations - search.simulations).values(),
  }));
}
