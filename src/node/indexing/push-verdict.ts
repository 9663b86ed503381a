import { summarise } from "../../monitor/assessment.ts";
import type { Assessment } from "../../monitor/monitor.ts";
import type { Json } from "../../trace/json.ts";

/** The answer to a push. Only `words` quotes the session. */
export interface PushVerdict {
  numbers: Json;
  words?: Json;
}

export function verdictOf(latest: Assessment | undefined): PushVerdict {
  const { step = 0, action = "continue", risk = 0, belief = [1, 0, 0], cusum = 0, incident } = latest ?? {};
  const numbers = { step, action, risk, belief, cusum };
  if (!incident) return { numbers };
  const { kind, from, to, raisedAt, advice } = incident;
  return {
    numbers,
    words: { incident: { kind, from, to, raisedAt, summary: summarise(incident) }, advice: advice.text },
  };
}
