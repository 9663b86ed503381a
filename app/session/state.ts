import {
  CircleCheck,
  CircleDashed,
  CirclePause,
  Eye,
  type LucideIcon,
  OctagonAlert,
  TriangleAlert,
} from "lucide-react";
import type { IncidentKind } from "../../src/monitor/assessment.ts";
import type { SessionIncident, SessionSummary } from "../../src/monitor/session.ts";
import type { Action } from "../../src/policy/pomdp.ts";
import type { Tone } from "../ui/index.ts";

/** What an agent in an incident of each kind is called, and what the incident is called. */
export const INCIDENT_WORDS: Record<IncidentKind, { state: string; name: string }> = {
  loop: { state: "Stuck", name: "Loop" },
  errors: { state: "Failing", name: "Run of errors" },
  thrash: { state: "Going in circles", name: "Thrashing" },
  stall: { state: "Stalled", name: "Stall" },
  rule: { state: "Broke a rule", name: "Broken rule" },
};

export const ACTION_ICONS: Record<Action, LucideIcon> = {
  continue: CircleCheck,
  gather: Eye,
  correct: TriangleAlert,
  escalate: OctagonAlert,
};

export function incidentTone({ escalated, kind }: SessionIncident): Tone {
  return escalated || kind === "rule" ? "bad" : "warn";
}

export interface SessionState {
  word: string;
  tone: Tone;
  icon: LucideIcon;
  /** The incident that the word is about. */
  incident?: SessionIncident;
}

/** How a session stands now, in a word. */
export function stateOf({ incidents, action, steps, turn }: SessionSummary): SessionState {
  const intervening = action === "correct" || action === "escalate";
  // A sub-agent that ended in trouble is history once the others carry on well.
  const present = incidents.findLast(({ open, agent }) => open && (agent === 0 || intervening));
  const incident = present ?? incidents.findLast(({ kind }) => kind === "rule");
  if (incident) {
    const tone = incidentTone(incident);
    return {
      word: INCIDENT_WORDS[incident.kind].state,
      tone,
      icon: tone === "bad" ? OctagonAlert : TriangleAlert,
      incident,
    };
  }
  if (turn === "waiting") return { word: "Waiting for you", tone: "info", icon: CirclePause };
  if (steps === 0) return { word: "No steps", tone: "neutral", icon: CircleDashed };
  if (action === "gather" && turn === "working") return { word: "Worth watching", tone: "info", icon: Eye };
  return { word: incidents.length > 0 ? "Back on track" : "On track", tone: "good", icon: CircleCheck };
}

export function titleOf({ title, id }: SessionSummary): string {
  return title?.trim() || id;
}
