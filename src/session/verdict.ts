import type { IncidentKind } from "../monitor/assessment.ts";
import type { Ending } from "./ending.ts";
import type { SessionIncident, SessionSummary } from "./session.ts";
import { isUnattended } from "./unattended.ts";

/** What an agent in an incident of each kind is called, and what the incident is called. */
export const INCIDENT_WORDS: Record<IncidentKind, { state: string; name: string }> = {
  loop: { state: "Stuck", name: "Loop" },
  errors: { state: "Failing", name: "Run of errors" },
  thrash: { state: "Going in circles", name: "Thrashing" },
  stall: { state: "Stalled", name: "Stall" },
  rework: { state: "Reworking", name: "Rework" },
  rule: { state: "Broke a rule", name: "Broken rule" },
};

export function incidentTone({ escalated, kind }: SessionIncident): "bad" | "warn" {
  return escalated || kind === "rule" ? "bad" : "warn";
}

export interface Verdict {
  word: string;
  tone: "neutral" | "good" | "info" | "warn" | "bad";
  /** The incident that the word is about. */
  incident?: SessionIncident | undefined;
  /** For a failed review or a bad ending: why, as a sentence, and the step that shows it. */
  cause?: { text: string; step: number | undefined };
}

export function verdictOn(incident: SessionIncident): Verdict {
  return { word: INCIDENT_WORDS[incident.kind].state, tone: incidentTone(incident), incident };
}

const ENDING_WORDS: Record<Ending["kind"], string> = {
  "gave-up": "Gave up",
  "out-of-turns": "Out of turns",
  "model-error": "Ended by an error",
  aborted: "Aborted",
};

export function reviewVerdict({ review: { passed, issues } }: SessionSummary): Verdict | undefined {
  if (passed) return undefined;
  const { detail, steps } = issues[0]!;
  return { word: "Review failed", tone: "bad", cause: { text: detail, step: steps?.at(-1) } };
}

export function budgetVerdict({ following }: SessionSummary): Verdict | undefined {
  const { text } = following?.overrun ?? {};
  return text ? { word: "Over budget", tone: "bad", cause: { text: `${text}.`, step: undefined } } : undefined;
}

export function endingVerdict(session: SessionSummary): Verdict | undefined {
  if (!session.ending) return undefined;
  const { kind, reason } = session.ending;
  // At a terminal the agent is still there, and can be asked again.
  const word = kind === "model-error" && isUnattended(session) ? "Crashed" : ENDING_WORDS[kind];
  const text = kind === "gave-up" ? `“${reason}”` : reason.replace(/\.?$/, ".");
  return { word, tone: kind === "gave-up" ? "warn" : "bad", cause: { text, step: undefined } };
}

function healthVerdict({ incidents, action, steps, turn, aborted }: SessionSummary): Verdict {
  const intervening = action === "correct" || action === "escalate";
  // A sub-agent's open incident counts only while the session's action is to correct or escalate.
  const present = aborted ? undefined : incidents.findLast(({ open, agent }) => open && (agent === 0 || intervening));
  const incident = present ?? incidents.findLast(({ kind }) => kind === "rule");
  if (incident) return verdictOn(incident);
  if (turn === "waiting") return { word: "Waiting for you", tone: "info" };
  if (steps === 0) return { word: "No steps", tone: "neutral" };
  if (action === "gather" && turn === "working") return { word: "Worth watching", tone: "info" };
  const last = incidents.at(-1);
  if (last && !last.recovered) return { word: "Moved on", tone: "neutral" };
  return { word: last ? "Back on track" : "On track", tone: "good" };
}

/** The verdict, and after it whatever else is wrong with the session. */
export function verdictsOf(session: SessionSummary): [Verdict, ...Verdict[]] {
  const health = healthVerdict(session);
  const faults = [health.incident && health, reviewVerdict(session), endingVerdict(session)].flatMap(
    (fault) => fault ?? [],
  );
  const [worst = health, ...others] = faults.sort((a, b) => Number(b.tone === "bad") - Number(a.tone === "bad"));
  return [worst, ...others];
}

/** How a session stands now, in a word: the worst of its health, its review and how it ended. */
export function verdictOf(session: SessionSummary): Verdict {
  return verdictsOf(session)[0];
}
