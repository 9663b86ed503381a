import { Clock, MessageSquare, OctagonX } from "lucide-react";
import type { ReactNode } from "react";
import type { HookStatus } from "../../src/session/following.ts";
import { useMay } from "../live/access.ts";
import { Button, plural } from "../ui/index.ts";
import { openDialog } from "./steering.ts";

interface Props {
  /** The session's id. */
  session: string;
  hooks: HookStatus;
  /** Its hooks may be intact, but nothing more is expected of it. */
  finished: boolean;
}

export const isWaiting = ({ notes, stop }: HookStatus): boolean => notes.length > 0 || stop?.delivered === false;

/** What a person can do to a hooked agent. `SteeringDialog` must be on the same screen. */
export function AgentActions({ session, hooks, finished }: Props): ReactNode {
  const { notes, stop, live } = hooks;
  const isOffered = useMay("control") && live && !finished;
  const waiting = [notes.length > 0 && plural(notes.length, "note"), stop?.delivered === false && "a stop"];
  const words = waiting.filter(Boolean).join(" and ");
  return (
    <>
      {isOffered && (
        <Button small icon={MessageSquare} onClick={() => openDialog({ dialog: "note", session })}>
          Send a note
        </Button>
      )}
      {isOffered && !stop && (
        <Button small variant="danger" icon={OctagonX} onClick={() => openDialog({ dialog: "stop", session })}>
          Stop
        </Button>
      )}
      {words && (
        <Button small icon={Clock} title="See or withdraw" onClick={() => openDialog({ dialog: "waiting", session })}>
          {notes.length > 0 ? `${words} on the way` : "Stops at its next call"}
        </Button>
      )}
    </>
  );
}
