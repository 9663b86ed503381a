import type { CallFacts } from "../facts/facts.ts";
import { riskOf } from "../facts/queries.ts";
import type { Posture, PostureReading } from "./reading.ts";

/** The postures in which an irreversible call asks the person first. */
const CAREFUL: readonly Posture[] = ["ORIENTING", "SAFE_DISTANCE", "ESCALATE_READY"];

/** In guard mode, the reason to ask the person before this call runs, if there is one. */
export function postureBefore(
  reading: Pick<PostureReading, "posture"> | undefined,
  call: Pick<CallFacts, "commands">,
): string | undefined {
  if (!reading || !CAREFUL.includes(reading.posture)) return undefined;
  const publishes = call.commands.some(({ effect }) => effect === "publish");
  const act = publishes ? { irreversible: true, description: "a published release" } : riskOf(call);
  if (!act?.irreversible) return undefined;
  return `This call is ${act.description}, which cannot be undone, and the agent has just met something unfamiliar or risky.`;
}

export interface PostureEffect {
  kind: "decide" | "review";
  /** For the agent. */
  text: string;
}

/** In guard mode, what to tell the agent after a step, if anything. */
export function postureAfter(reading: Pick<PostureReading, "posture" | "trigger">): PostureEffect | undefined {
  if (reading.trigger === "dithering") {
    return {
      kind: "decide",
      text: "Since the last surprise you have only been reading. State the likeliest cause, make the one change that follows from it, and check the result.",
    };
  }
  if (reading.posture !== "SWARM_CALL") return undefined;
  return {
    kind: "review",
    text: "The evidence about your recent steps points both ways. Before going on, have the work reviewed: set out what you changed, what you know and what you assume, for the user or a fresh sub-agent to check.",
  };
}
