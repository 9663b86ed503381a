import { Check, Circle, CircleDashed, CircleHelp, Hand, type LucideIcon, SkipForward, X } from "lucide-react";
import type { NodeState } from "../../src/driver/plan-view.ts";
import type { Tone } from "../ui/index.ts";

export const NODE_STATES: Record<NodeState, { word: string; tone: Tone; icon: LucideIcon }> = {
  todo: { word: "not started", tone: "neutral", icon: Circle },
  running: { word: "running", tone: "neutral", icon: CircleDashed },
  passed: { word: "passed", tone: "good", icon: Check },
  failed: { word: "failed", tone: "bad", icon: X },
  skipped: { word: "skipped", tone: "neutral", icon: SkipForward },
  waiting: { word: "waiting for a person", tone: "info", icon: Hand },
  reported: { word: "in a group that failed", tone: "neutral", icon: CircleHelp },
};
