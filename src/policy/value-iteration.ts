import type { Planner, Pomdp } from "./pomdp.ts";

/** Beliefs over three states at a spacing of 1/20 make 231 points. */
const DIVISIONS = 20;
const POINTS = ((DIVISIONS + 1) * (DIVISIONS + 2)) / 2;
const TOLERANCE = 1e-6;

/** The index of the point with `first` and `second` twentieths on the first two states. */
function pointAt(first: number, second: number): number {
  return (first * (2 * DIVISIONS + 3 - first)) / 2 + second;
}

/** Writes the three corners of the grid triangle around a belief, and its barycentric weights times `scale`. */
function locate(b0: number, b1: number, scale: number, corners: Uint8Array, weights: Float64Array, at: number): void {
  const x = b0 * DIVISIONS;
  const y = b1 * DIVISIONS;
  const i = Math.min(Math.floor(x), DIVISIONS - 1);
  const j = Math.min(Math.floor(y), DIVISIONS - 1 - i);
  const dx = x - i;
  const dy = y - j;
  // On the outer edge only rounding can put a belief in the upper triangle, which lies off the simplex.
  const upper = dx + dy > 1 && i + j < DIVISIONS - 1;
  corners[at] = upper ? pointAt(i + 1, j + 1) : pointAt(i, j);
  corners[at + 1] = pointAt(i + 1, j);
  corners[at + 2] = pointAt(i, j + 1);
  weights[at] = scale * (upper ? dx + dy - 1 : 1 - dx - dy);
  weights[at + 1] = scale * (upper ? 1 - dy : dx);
  weights[at + 2] = scale * (upper ? 1 - dx : dy);
}

/** The problem as a finite one: for each point and action, its reward and the points that it leads to. */
interface GridProblem {
  rewards: Float64Array;
  corners: Uint8Array;
  weights: Float64Array;
}

function discretise({ transition, observation, reward, discount }: Pomdp): GridProblem {
  const [o0, o1, o2] = observation as [number[], number[], number[]];
  const rewards = new Float64Array(POINTS * reward.length);
  const corners = new Uint8Array(rewards.length * o0.length * 3);
  const weights = new Float64Array(corners.length);
  let row = 0;
  for (let i = 0; i <= DIVISIONS; i++) {
    for (let j = 0; i + j <= DIVISIONS; j++) {
      const mix = (a: number, b: number, c: number): number => (i * a + j * b + (DIVISIONS - i - j) * c) / DIVISIONS;
      for (let action = 0; action < reward.length; action++, row++) {
        const gains = reward[action]!;
        const moves = transition[action]!;
        const reach = (next: number): number => mix(moves[0]![next]!, moves[1]![next]!, moves[2]![next]!);
        const p0 = reach(0);
        const p1 = reach(1);
        const p2 = reach(2);
        rewards[row] = mix(gains[0]!, gains[1]!, gains[2]!);
        for (let seen = 0; seen < o0.length; seen++) {
          const chance = p0 * o0[seen]! + p1 * o1[seen]! + p2 * o2[seen]!;
          if (chance === 0) continue;
          const at = (row * o0.length + seen) * 3;
          locate((p0 * o0[seen]!) / chance, (p1 * o1[seen]!) / chance, discount * chance, corners, weights, at);
        }
      }
    }
  }
  return { rewards, corners, weights };
}

/** One Bellman backup of every point and action. */
function backUp({ rewards, corners, weights }: GridProblem, values: Float64Array, q: Float64Array): void {
  const width = corners.length / rewards.length;
  for (let row = 0, at = 0; row < rewards.length; row++) {
    let total = rewards[row]!;
    for (const end = at + width; at < end; at++) total += weights[at]! * values[corners[at]!]!;
    q[row] = total;
  }
}

/**
 * Solves a three-state problem by value iteration on a grid of beliefs (Lovejoy 1991), which approximates the optimum
 * from above. Solve once and share the planner: asking it for values is only an interpolation.
 */
export function solveGrid(pomdp: Pomdp): Planner {
  const actions = pomdp.reward.length;
  const problem = discretise(pomdp);
  const values = new Float64Array(POINTS);
  const q = new Float64Array(POINTS * actions);
  const horizon = pomdp.discount / (1 - pomdp.discount);
  // MacQueen's bounds (1966): once every point changes by the same amount, the rest is a geometric series.
  for (let least = 0, most = Infinity; horizon * (most - least) > TOLERANCE * (1 + Math.abs(least)); ) {
    backUp(problem, values, q);
    least = Infinity;
    most = -Infinity;
    for (let point = 0; point < POINTS; point++) {
      let best = -Infinity;
      for (let action = 0; action < actions; action++) best = Math.max(best, q[point * actions + action]!);
      least = Math.min(least, best - values[point]!);
      most = Math.max(most, best - values[point]!);
      values[point] = best;
    }
    for (let point = 0; point < POINTS; point++) values[point]! += (horizon * (least + most)) / 2;
  }
  backUp(problem, values, q);

  const corners = new Uint8Array(3);
  const weights = new Float64Array(3);
  return {
    values(belief): number[] {
      locate(belief[0]!, belief[1]!, 1, corners, weights, 0);
      const result: number[] = [];
      for (let action = 0; action < actions; action++) {
        let value = 0;
        for (let at = 0; at < 3; at++) value += weights[at]! * q[corners[at]! * actions + action]!;
        result.push(value);
      }
      return result;
    },
  };
}
