import { summarise } from "../../monitor/assessment.ts";
import type { Recorder } from "../../session/recorder.ts";
import type { Json } from "../../trace/json.ts";

/** The answer to a push. Only `words` quotes the session. */
export interface PushVerdict {
  numbers: Json;
  words?: Json;
  /** The open incident's pattern and project, by which a person can have marked it "Not a problem". */
  pattern?: { fingerprint: string; cwd: string | undefined };
}

export function verdictOf(recorder?: Recorder, agent?: string): PushVerdict {
  const latest = recorder?.latest(agent);
  const { step = 0, action = "continue", risk = 0, belief = [1, 0, 0], cusum = 0, incident } = latest ?? {};
  const numbers = { step, action, risk, belief, cusum };
  if (!incident) return { numbers };
  const { kind, from, to, raisedAt, advice, fingerprint } = incident;
  return {
    numbers,
    pattern: { fingerprint, cwd: recorder?.cwd },
    words: { incident: { kind, from, to, raisedAt, summary: summarise(incident) }, advice: advice.text },
  };
}
