import type { ReactNode } from "react";
import { standingOf } from "../../src/live/state.ts";
import { verdictOf } from "../../src/session/verdict.ts";
import { judgedAt, useLive } from "../live/store.ts";
import { usePlace } from "../stores/place.ts";
import { Badge } from "../ui/index.ts";
import { AgentActions } from "./agent-actions.tsx";
import { isStopped, lookOf } from "./states.ts";
import { SteeringDialog } from "./steering-dialog.tsx";

/** What the session's header gains while the session is followed. */
export default function LiveControls(): ReactNode {
  const key = usePlace((place) => place.session);
  const session = useLive(({ sessions }) => sessions.get(key!));
  const now = useLive(judgedAt);
  if (!session) return null;
  const { by, hooks } = session.following ?? {};
  if (by === "replay") return <Badge title="A scripted sample, played line by line">Replay</Badge>;

  const { state, reason } = standingOf(session, now);
  const { word, tone, icon } = lookOf(session, state);
  const isHeldUp = (state === "silent" || session.turn === "waiting") && state !== "finished";
  // The verdict says that itself, unless it has worse to say.
  const { incident, cause } = verdictOf(session);
  return (
    <>
      {(incident || cause) && (isStopped(session) || isHeldUp) && (
        <Badge tone={tone} icon={icon} title={reason}>
          {isStopped(session) ? word : reason}
        </Badge>
      )}
      {hooks && <AgentActions session={session.id} hooks={hooks} finished={state === "finished"} />}
      <SteeringDialog />
    </>
  );
}
