import { ACTIONS, type Pomdp, type Preset } from "../../src/policy/pomdp.ts";
import { reference } from "../support/reference-model.ts";

export function optimalValues(preset: Preset) {
  return reference.optimalQ[preset].map(({ belief, q }) => ({ belief, values: ACTIONS.map((action) => q[action]) }));
}

export const [LISTEN, OPEN_LEFT, OPEN_RIGHT] = [0, 1, 2];

const reset = [0, 1, 2].map(() => [0, 0, 1]);

/** Tiger (Kaelbling et al. 1998) with a third state, "just moved", which makes opening a door uninformative. */
export const TIGER: Pomdp = {
  transition: [
    [
      [1, 0, 0],
      [0, 1, 0],
      [0.5, 0.5, 0],
    ],
    reset,
    reset,
  ],
  observation: [
    [0.85, 0.15],
    [0.15, 0.85],
    [0.5, 0.5],
  ],
  reward: [
    [-1, -1, -1],
    [-100, 10, -45],
    [10, -100, -45],
  ],
  discount: 0.95,
};

export function best(values: ArrayLike<number>): number {
  const list = Array.from(values);
  return list.indexOf(Math.max(...list));
}
