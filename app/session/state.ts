import {
  CircleCheck,
  CircleDashed,
  CirclePause,
  Eye,
  type LucideIcon,
  OctagonAlert,
  TriangleAlert,
} from "lucide-react";
import type { Action } from "../../src/policy/pomdp.ts";
import type { SessionSummary } from "../../src/session/session.ts";
import { type Verdict, verdictOf } from "../../src/session/verdict.ts";
import type { Tone } from "../ui/index.ts";

export { INCIDENT_WORDS, incidentTone } from "../../src/session/verdict.ts";

export const ACTION_ICONS: Record<Action, LucideIcon> = {
  continue: CircleCheck,
  gather: Eye,
  correct: TriangleAlert,
  escalate: OctagonAlert,
};

export const TONE_ICONS: Record<Tone, LucideIcon> = {
  neutral: CircleDashed,
  good: CircleCheck,
  info: Eye,
  warn: TriangleAlert,
  bad: OctagonAlert,
};

export interface SessionState extends Verdict {
  icon: LucideIcon;
  /** For a live session that has gone quiet: "No result for 12 minutes". */
  silence?: string;
  /** For one that a hook has stopped: by whom, or why. */
  stop?: string;
}

/** How a session stands now, in a word and an icon. */
export function stateOf(session: SessionSummary): SessionState {
  const verdict = verdictOf(session);
  const waiting = session.turn === "waiting" && !verdict.incident && !verdict.cause;
  return { ...verdict, icon: waiting ? CirclePause : TONE_ICONS[verdict.tone] };
}

export function titleOf({ title, id }: { title?: string | null | undefined; id: string }): string {
  return title?.trim() || id;
}

/** A finding may end in a person's own words, with their own stop. */
export const asSentence = (text: string): string => (/[.…?!。？！]$/.test(text) ? text : `${text}.`);
