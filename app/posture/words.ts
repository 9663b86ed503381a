import type { LifecycleState, Posture } from "../../src/posture/reading.ts";
import type { Tone } from "../ui/index.ts";

export const POSTURE_WORDS: Record<Posture, { name: string; tone: Tone; meaning: string }> = {
  NORMAL: {
    name: "Normal",
    tone: "neutral",
    meaning: "Nothing unfamiliar or risky. An agent can be stuck all the same.",
  },
  ORIENTING: { name: "Orienting", tone: "info", meaning: "Something unexpected has just happened." },
  INVESTIGATING: { name: "Investigating", tone: "info", meaning: "Looking into a surprise, for a few steps at most." },
  SAFE_DISTANCE: {
    name: "Safe distance",
    tone: "warn",
    meaning: "Unfamiliar and risky: no time for irreversible calls.",
  },
  COMMIT_READY: { name: "Commit", tone: "good", meaning: "Enough evidence: decide and move on." },
  ABSTAIN_READY: { name: "Abstain", tone: "warn", meaning: "The evidence contradicts itself." },
  SWARM_CALL: { name: "Swarm call", tone: "warn", meaning: "Doubt of several kinds: ask for a review." },
  ESCALATE_READY: { name: "Escalate", tone: "bad", meaning: "The threat is high: a person should look." },
};

export const LIFECYCLE_WORDS: Record<LifecycleState, { name: string; tone: Tone }> = {
  IDLE: { name: "Idle", tone: "neutral" },
  PLANNING: { name: "Planning", tone: "neutral" },
  WRITING: { name: "Writing", tone: "info" },
  TESTING: { name: "Testing", tone: "warn" },
  DONE: { name: "Done", tone: "good" },
};
