import {
  Activity,
  CircleCheck,
  CirclePause,
  CircleX,
  Hourglass,
  type LucideIcon,
  OctagonAlert,
  OctagonX,
} from "lucide-react";
import type { LiveState } from "../../src/live/state.ts";
import type { SessionSummary } from "../../src/session/session.ts";
import type { Tone } from "../ui/index.ts";

interface Look {
  word: string;
  tone: Tone;
  icon: LucideIcon;
}

export const STATE_LOOKS: Record<LiveState, Look> = {
  stuck: { word: "Stuck", tone: "bad", icon: OctagonAlert },
  failed: { word: "Failed", tone: "bad", icon: CircleX },
  waiting: { word: "Waiting for you", tone: "info", icon: CirclePause },
  silent: { word: "Silent too long", tone: "warn", icon: Hourglass },
  working: { word: "Working", tone: "good", icon: Activity },
  finished: { word: "Finished", tone: "neutral", icon: CircleCheck },
};

export const STOPPED: Look = { word: "Stopped", tone: "warn", icon: OctagonX };

export const isStopped = ({ following }: SessionSummary): boolean => following?.hooks?.stop?.delivered === true;

export function lookOf(session: SessionSummary, state: LiveState): Look {
  if (!isStopped(session)) return STATE_LOOKS[state];
  return state === "finished" ? { ...STOPPED, tone: "neutral" } : STOPPED;
}
