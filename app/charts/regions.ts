import type { Belief } from "../../src/monitor/assessment.ts";

/** A belief with the value of each action there. */
export interface ValuedBelief {
  belief: Belief;
  values: ArrayLike<number>;
}

/** A belief followed by its action values, so that one interpolation moves both. */
type Corner = number[];
const FIRST_VALUE = 3;

/** The part of a convex polygon where the linear function `lead` is not negative (Sutherland and Hodgman). */
function clip(polygon: Corner[], lead: (corner: Corner) => number): Corner[] {
  return polygon.flatMap((corner, index) => {
    const next = polygon[(index + 1) % polygon.length]!;
    const [here, there] = [lead(corner), lead(next)];
    const kept = here >= 0 ? [corner] : [];
    if (here >= 0 === there >= 0) return kept;
    const share = here / (here - there);
    return [...kept, corner.map((value, at) => value + share * (next[at]! - value))];
  });
}

function triangles(grid: readonly ValuedBelief[]): Corner[][] {
  // A simplex cut n times along each side has (n + 1)(n + 2) / 2 points.
  const cuts = (Math.sqrt(8 * grid.length + 1) - 3) / 2;
  const rows: Corner[][] = Array.from({ length: cuts + 2 }, () => []);
  for (const { belief, values } of grid) {
    rows[Math.round(belief[1] * cuts)]![Math.round(belief[2] * cuts)] = [...belief, ...Array.from(values)];
  }
  return rows
    .flatMap((row, i) =>
      row.flatMap((corner, j) => [
        [corner, rows[i + 1]![j], row[j + 1]],
        [rows[i + 1]![j], rows[i + 1]![j + 1], row[j + 1]],
      ]),
    )
    .filter((corners): corners is Corner[] => corners.every(Boolean));
}

/**
 * For each action, the polygons in which it has the best value. Values are linear inside each triangle of the
 * grid, so a region narrower than the grid's spacing is still drawn.
 */
export function regionsOf(grid: readonly ValuedBelief[]): Belief[][][] {
  const cells = triangles(grid);
  const actions = Array.from({ length: grid[0]?.values.length ?? 0 }, (_, action) => FIRST_VALUE + action);
  return actions.map((action) =>
    cells
      .map((cell) => actions.reduce((part, rival) => clip(part, (corner) => corner[action]! - corner[rival]!), cell))
      .filter((polygon) => polygon.length > 2)
      .map((polygon) => polygon.map((corner): Belief => [corner[0]!, corner[1]!, corner[2]!])),
  );
}
