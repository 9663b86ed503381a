import type { Lane } from "../facts/facts.ts";

/** The odd moves: leaving a change unchecked, checking again with nothing changed, and changing without a look. */
const ODD_SUCCESSOR: Record<Lane, Lane | undefined> = {
  look: undefined,
  change: "other",
  check: "check",
  other: "change",
};

const PENALTY = 4;
const WARM = 1;
const COOL = 0.5;
const COOLING_STEPS = 200;

/** 1 for a natural move, else exp(−4 / temperature). The temperature cools on a cosine, so late oddities score less. */
export function laneScore(from: Lane, to: Lane, stepsSoFar: number): number {
  if (ODD_SUCCESSOR[from] !== to) return 1;
  const cooled = Math.min(1, stepsSoFar / COOLING_STEPS);
  return Math.exp(-PENALTY / (COOL + ((WARM - COOL) * (1 + Math.cos(Math.PI * cooled))) / 2));
}
