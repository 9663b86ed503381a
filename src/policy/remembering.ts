import { Recent } from "../trace/recent.ts";
import type { Planner } from "./pomdp.ts";

/** Square roots are rounded to fiftieths. That moves a chance of 0.5 by up to 0.015, and one of 0.01 by up to 0.002. */
const STEPS = 50;
/** More than there are rounded beliefs over three states. */
const BELIEFS_KEPT = 8000;

/**
 * Makes a slow planner quick enough for every step: it is asked once for each rounded belief. Square roots are rounded,
 * which is finest for small chances, since a rare state may be the costly one.
 */
export function remembering(planner: Planner): Planner {
  const known = new Recent<ArrayLike<number>>(BELIEFS_KEPT);
  return {
    values(belief) {
      const weights = Array.from(belief, (chance) => Math.round(Math.sqrt(chance) * STEPS) ** 2);
      const key = weights.join();
      if (!known.get(key)) {
        const total = weights.reduce((sum, weight) => sum + weight, 0);
        known.set(key, planner.values(weights.map((weight) => weight / total)));
      }
      return known.get(key)!;
    },
  };
}
