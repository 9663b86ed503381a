import type { SessionSummary } from "../../src/monitor/session.ts";
import { isTolerated } from "../../src/posture/memory.ts";
import { useMemory } from "../posture/memory.ts";
import { type SessionState, stateOf } from "./state.ts";

/** A session's state, without its colour once a person has called its incident no problem. */
export function useStanding(session: SessionSummary): SessionState & { tolerated: boolean } {
  const state = stateOf(session);
  const { memory } = useMemory(session.cwd);
  const tolerated = state.incident !== undefined && isTolerated(memory, state.incident.fingerprint);
  return { ...state, tolerated, tone: tolerated ? "neutral" : state.tone };
}
