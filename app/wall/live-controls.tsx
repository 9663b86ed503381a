import type { ReactNode } from "react";
import { standingOf } from "../../src/live/state.ts";
import { isAway, useLive } from "../live/store.ts";
import { usePlace } from "../stores/place.ts";
import { Badge } from "../ui/index.ts";
import { AgentActions } from "./agent-actions.tsx";
import { isStopped, lookOf } from "./states.ts";
import { SteeringDialog } from "./steering-dialog.tsx";

/** What the session's header gains while the session is followed. */
export default function LiveControls(): ReactNode {
  const key = usePlace((place) => place.session);
  const session = useLive(({ sessions }) => sessions.get(key!));
  const now = useLive((live) => live.now);
  const lost = useLive(isAway);
  if (!session) return null;
  const { by, hooks } = session.following ?? {};
  if (by === "replay") return <Badge title="A scripted sample, played line by line">Replay</Badge>;
  // With no server, silence says nothing of the agent.
  const isStale = lost && by === "server";
  const { state, reason } = standingOf(session, now);
  const { word, tone, icon } = lookOf(session, state);
  const isHeldUp = (state === "silent" || session.turn === "waiting") && state !== "finished" && !isStale;
  return (
    <>
      {(isStopped(session) || isHeldUp) && (
        <Badge tone={tone} icon={icon} title={reason}>
          {isStopped(session) ? word : reason}
        </Badge>
      )}
      {hooks && <AgentActions session={session.id} hooks={hooks} finished={state === "finished"} />}
      <SteeringDialog />
    </>
  );
}
