import type { HookMode } from "../../monitor/steering.ts";

/** Where hooks post. The mode follows, so that each project has its own, and then the agent, unless it is Claude Code. */
export const HOOK_PATH = "/api/driftwatch-hook";

export const HOOK_MODES: Record<HookMode, string> = {
  watch: "observes, and passes on only your own notes and stops",
  nudge: "gives the agent advice during an incident, and tells you on escalate",
  guard: "gives the agent advice during an incident, and stops it on escalate",
};
