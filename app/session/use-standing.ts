import { CircleDashed } from "lucide-react";
import { standingOf } from "../../src/live/state.ts";
import { isTolerated } from "../../src/posture/memory.ts";
import type { SessionSummary } from "../../src/session/session.ts";
import { verdictsOf } from "../../src/session/verdict.ts";
import { isPartial } from "../engine/families.ts";
import { judgedAt, useLive } from "../live/store.ts";
import { useMemory } from "../posture/memory.ts";
import { STATE_LOOKS, STOPPED } from "../wall/states.ts";
import { type SessionState, stateOf } from "./state.ts";

/** A session's state, allowing for what its trace cannot say: that it is quiet, stopped or tolerated. */
export function useStanding(session: SessionSummary): SessionState & { tolerated: boolean } {
  const state = stateOf(session);
  const { memory } = useMemory(session.cwd);
  const silence = useLive((live) => {
    const followed = live.sessions.get(session.key);
    const standing = followed && standingOf(followed, judgedAt(live));
    return standing?.state === "silent" ? standing.reason : undefined;
  });
  const stop = useLive(({ sessions }) => sessions.get(session.key)?.following?.hooks?.stop);
  if (isPartial(session.key)) return { word: "Analysing", tone: "neutral", icon: CircleDashed, tolerated: false };
  if (stop?.delivered && !state.incident && !state.cause) return { ...STOPPED, stop: stop.reason, tolerated: false };
  if (silence && !state.incident && !state.cause) return { ...STATE_LOOKS.silent, silence, tolerated: false };
  const tolerated = state.incident !== undefined && isTolerated(memory, state.incident.fingerprint);
  const [, other] = verdictsOf(session);
  if (tolerated && other) return { ...state, ...other, incident: undefined, tolerated: false };
  return { ...state, tolerated, tone: tolerated ? "neutral" : state.tone };
}
