import type { Judgement } from "./reading.ts";

/** One observation. Threat and safety are kept apart, so that conflict differs from ignorance. */
export interface Evidence<Kind extends string = string> {
  kind: Kind;
  threat: number;
  safety: number;
  /** Identifies the observation: a second one with the same key is a repeat, and adds nothing to either score. */
  key?: string | undefined;
  /** It shows that an earlier alarm was mistaken, and takes some threat back. */
  corrects?: boolean | undefined;
}

/** Turns whatever is observed into evidence. It is given the kinds seen so far in the episode. */
export type Sensor<Observation> = (observation: Observation, seen: readonly string[]) => Evidence;

/** What the commit gate and the posture controller have in common. */
export interface Decider {
  /** A verdict once there has been enough evidence. After that, the same verdict whatever is added. */
  add(evidence: Evidence): Judgement | undefined;
  /** The verdict on the evidence so far, for when there is no more to be had. */
  force(): Judgement;
}

/** The running totals of an episode. */
export interface Scores {
  threat: number;
  safety: number;
  turns: number;
  /** The key, or else the kind, of each piece of evidence. */
  seen: string[];
}

const CORRECTION = 0.3;

/** Adds evidence to the totals, and returns it as it was counted. */
export function accumulate(scores: Scores, evidence: Evidence, decay = 1): { threat: number; safety: number } {
  const repeat = evidence.key !== undefined && scores.seen.includes(evidence.key);
  const counted = repeat ? { threat: 0, safety: 0 } : evidence;
  const takenBack = evidence.corrects && !repeat ? CORRECTION : 0;
  scores.threat = Math.max(0, scores.threat * decay - takenBack) + counted.threat;
  scores.safety = scores.safety * decay + counted.safety;
  scores.turns++;
  scores.seen.push(evidence.key ?? evidence.kind);
  return counted;
}
