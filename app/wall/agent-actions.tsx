import { MessageSquare, OctagonX } from "lucide-react";
import { type ReactNode, useState } from "react";
import { LONGEST_NOTE } from "../../src/live/protocol.ts";
import type { HookStatus } from "../../src/session/following.ts";
import { useMay } from "../live/access.ts";
import { serverPost } from "../live/server.ts";
import { FormDialog } from "../ui/form-dialog.tsx";
import { Badge, Button, Field, plural } from "../ui/index.ts";

interface Props {
  /** The session's key. */
  session: string;
  hooks: HookStatus;
}

/** What a person can do to a hooked agent. */
export function AgentActions({ session, hooks }: Props): ReactNode {
  const [open, setOpen] = useState<"note" | "stop">();
  const [text, setText] = useState("");
  const close = (): void => setOpen(undefined);
  const mayControl = useMay("control");
  return (
    <>
      {hooks.notes.length > 0 && (
        <Badge title="It goes with the agent's next call">{plural(hooks.notes.length, "note")} on the way</Badge>
      )}
      {mayControl && (
        <Button small icon={MessageSquare} onClick={() => setOpen("note")}>
          Send a note
        </Button>
      )}
      {hooks.stop ? (
        <Badge tone="warn" icon={OctagonX} title="A new prompt in Claude Code starts it again">
          {!hooks.stop.delivered ? "Stops at its next call" : "Stopped"}
        </Badge>
      ) : (
        mayControl && (
          <Button small variant="danger" icon={OctagonX} onClick={() => setOpen("stop")}>
            Stop
          </Button>
        )
      )}
      {open === "note" && (
        <FormDialog
          title="Send a note"
          verb="Send"
          onSubmit={() => serverPost("/api/control/note", { session, text }).then(() => setText(""))}
          onClose={close}
        >
          <Field label="Note" hint="The agent reads it at its next tool call.">
            <textarea
              required
              rows={4}
              maxLength={LONGEST_NOTE}
              value={text}
              onChange={({ target }) => setText(target.value)}
            />
          </Field>
        </FormDialog>
      )}
      {open === "stop" && (
        <FormDialog
          title="Stop the agent"
          verb="Stop it"
          danger
          onSubmit={() => serverPost("/api/control/stop", { session }).then(close)}
          onClose={close}
        >
          <p>
            A call that is running finishes first. Nothing is undone, and a new prompt in Claude Code starts it again.
          </p>
        </FormDialog>
      )}
    </>
  );
}
