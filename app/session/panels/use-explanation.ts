import type { Explanation } from "../../../src/session/queries/explain.ts";
import { useQuery } from "../../engine/use-query.ts";
import { usePacedCursor } from "../../stores/sessions.ts";
import { useViewing } from "../viewing.ts";

export const NO_STEPS = "There is no step to judge yet.";

/** The assessment at the cursor, of the chosen agent if there is one, at most once per `paceMs` during a scrub. */
export function useExplanation(paceMs = 90): Explanation | undefined {
  const step = usePacedCursor(paceMs);
  const agent = useViewing((viewing) => viewing.agent);
  return useQuery((engine, key) => engine.explain(key, step, agent), [step, agent]).data;
}
