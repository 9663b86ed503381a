/** What a session shows that many sessions could have in common. */
import { classOf } from "../../facts/results/error-class.ts";
import type { SessionSummary } from "../../session/session.ts";
import { statusIn } from "../../session/setbacks/gist.ts";
import { type CauseKind, keyOf, type Setback } from "../../session/setbacks/setback.ts";
import { quotable } from "../../session/setbacks/wording.ts";
import { isUnattended } from "../../session/unattended.ts";
import { causesOf, type ViolationCause } from "../causes.ts";

export interface Symptom {
  key: string;
  /** "`issue_refund` has failed with 503". It quotes no output and no argument, so it can be kept and sent. */
  clause: string;
  /** 0 for one error of one tool, and higher for vaguer causes. An outage is named after its lowest. */
  breadth: number;
  /** It is what the session is stuck on, or ended with. */
  stands: boolean;
}

/** These are part of the agent's work or a person's choice, so they are never an outage. */
const NEVER: readonly CauseKind[] = ["check", "refusal", "blocked", "rework"];
const ENDINGS: Partial<Record<ViolationCause, string>> = {
  "out of turns": "The agent has run out of turns",
  "gave up": "The agent has given up",
  "failed review": "The review has failed",
};
const MOST_SYMPTOMS = 24;

const signIn = (error: string): string | undefined => statusIn(error) ?? classOf(error).errorClass;

function* ofSetback({ key, doer, error }: Setback, stands: boolean): Generator<Symptom> {
  const [tool, sign] = [doer.split(" ")[0]!, signIn(error)];
  const who = quotable(tool) ? `\`${tool}\`` : "A tool";
  yield { key, clause: `${who} has failed ${sign ? `with ${sign}` : "the same way"}`, breadth: 0, stands };
  // One fault can reach several tools, and one tool can word a fault anew each time.
  if (sign) yield { key: keyOf("sign", sign), clause: `Tools have failed with ${sign}`, breadth: 1, stands };
  yield { key: keyOf("tool", tool), clause: `${who} has failed`, breadth: 2, stands };
}

export function symptomsOf(session: SessionSummary, setbacks: readonly Setback[]): Symptom[] {
  const isService = isUnattended(session);
  // At a terminal, failures are part of the work and History gathers them. Only what is out of reach is an outage.
  const counts = ({ kind }: Setback): boolean => (isService ? !NEVER.includes(kind) : kind === "no-access");
  const found: Symptom[] = [];
  // An agent that gives up after a failure has that failure for its cause.
  const blocker = setbacks.slice(-1).find(({ recovery }) => !recovery);
  for (const cause of causesOf(session)) {
    if (cause === "model error") {
      const sign = signIn(session.ending!.reason);
      const clause = `The agent has crashed${sign ? ` with ${sign}` : ""}`;
      if (sign) found.push({ key: keyOf(cause, sign), clause, breadth: 3, stands: true });
      found.push({ key: keyOf(cause), clause: "The agent has crashed", breadth: 4, stands: true });
    } else if (isService && ENDINGS[cause] && !(blocker && counts(blocker)))
      found.push({ key: keyOf(cause), clause: ENDINGS[cause], breadth: 5, stands: true });
  }
  for (const setback of setbacks.filter(counts).slice(-MOST_SYMPTOMS).reverse())
    found.push(...ofSetback(setback, setback === blocker));
  return found.filter(({ key }, at) => found.findIndex((other) => other.key === key) === at).slice(0, MOST_SYMPTOMS);
}
