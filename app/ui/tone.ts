import type { Action } from "../../src/policy/pomdp.ts";

/** The page's only colours. Set one with `data-tone`, and always beside a word or a shape that says the same. */
export type Tone = "neutral" | "good" | "info" | "warn" | "bad";

export const ACTION_TONES: Record<Action, Tone> = {
  continue: "good",
  gather: "info",
  correct: "warn",
  escalate: "bad",
};

/** The hidden states, in the order of a belief. */
export const HEALTH_STATES = ["Healthy", "Degraded", "Broken"];
