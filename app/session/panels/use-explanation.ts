import type { Explanation } from "../../../src/monitor/queries/explain.ts";
import { useQuery } from "../../engine/use-query.ts";
import { useCursor } from "../../stores/sessions.ts";

export const NO_STEPS = "There is no step to judge yet.";

/** The assessment of the cursor's step. */
export function useExplanation(): Explanation | undefined {
  const step = useCursor();
  return useQuery(step > 0 && ((engine, key) => engine.explain(key, step)), [step]).data;
}
