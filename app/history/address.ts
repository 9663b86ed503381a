import type { FieldChanges } from "../stores/fields.ts";

/** Which sessions the list shows: those with all these tags, or those in which a problem was found. */
export interface Behind {
  with?: string[];
  /** A problem's mark, or `fixable` or `all`. */
  problem?: string;
}

/** What leads to the list of these sessions or, without any, to the overview. The project and the period stay. */
export function changesFor(behind?: Behind): FieldChanges {
  return { tab: behind && "sessions", with: behind?.with, problem: behind?.problem, from: undefined };
}
