import { type ReactNode, useState } from "react";
import { LONGEST_NOTE } from "../../src/live/protocol.ts";
import type { HookStatus } from "../../src/session/following.ts";
import type { SessionSummary } from "../../src/session/session.ts";
import { useMay } from "../live/access.ts";
import { serverPost } from "../live/server.ts";
import { useLive } from "../live/store.ts";
import { useLasting } from "../stores/lasting.ts";
import { ResolveDialog } from "../task-graph/resolve-dialog.tsx";
import { FuelDialog } from "../task-graph/task-actions.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { FormDialog } from "../ui/form-dialog.tsx";
import { messageOf } from "../ui/format.ts";
import { Button, Field, Notice } from "../ui/index.ts";
import { isWaiting } from "./agent-actions.tsx";
import { openDialog, useSteering } from "./steering.ts";
import styles from "./steering-dialog.module.css";

interface Props {
  session: SessionSummary;
  hooks: HookStatus | undefined;
}

const close = (): void => openDialog(undefined);

/** When the agent next gets anything from Driftwatch. */
function nextChance({ session, hooks }: Props): string {
  if (!hooks?.live) return "if its session is resumed";
  return hooks.stop?.delivered || session.turn === "ended" ? "when it is next prompted" : "at its next tool call";
}

/** The dialog of a session's button. It stands apart from the cards, which are made anew when they change section. */
export function SteeringDialog(): ReactNode {
  const open = useSteering((steering) => steering.open);
  const session = useLive(({ sessions }) => {
    const namesakes = open
      ? [...sessions.values()].filter(({ id, key }) => id === open.session || key === open.session)
      : [];
    return namesakes.find(({ following }) => following?.hooks) ?? namesakes[0];
  });
  if (!open || !session) return null;
  if (open.dialog === "resolve") return <ResolveDialog file={session.file} onClose={close} />;
  if (open.dialog === "fuel") return <FuelDialog file={session.file} onClose={close} />;
  const Shown = { note: NoteDialog, waiting: WaitingDialog, stop: StopDialog }[open.dialog];
  return <Shown session={session} hooks={session.following?.hooks} />;
}

function NoteDialog(props: Props): ReactNode {
  const { id, key } = props.session;
  const [text, setText] = useLasting(`note to ${id}`, "");
  const send = (): Promise<void> => serverPost("/api/control/note", { session: key, text }).then(() => setText(""));
  const hint = props.hooks?.live ? `${props.hooks.agent} gets it ${nextChance(props)}.` : "This session has ended.";
  return (
    <FormDialog title="Send a note" verb="Send" onSubmit={send} onClose={close}>
      <Field label="Note" hint={hint}>
        <textarea
          required
          rows={4}
          maxLength={LONGEST_NOTE}
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
      </Field>
    </FormDialog>
  );
}

function StopDialog({ session, hooks }: Props): ReactNode {
  const stop = (): Promise<void> => serverPost("/api/control/stop", { session: session.key }).then(close);
  const agent = hooks?.agent ?? "The agent";
  return (
    <FormDialog title="Stop the agent" verb="Stop it" danger onSubmit={stop} onClose={close}>
      {session.turn === "ended" ? (
        <p>It is idle. The stop waits, and ends whatever it starts next, even on a prompt of yours.</p>
      ) : (
        <p>A call that is running finishes first. Nothing is undone.</p>
      )}
      {hooks?.halts === false && (
        <p>{agent} cannot be halted from outside, so each call is denied and the model is told to end its turn.</p>
      )}
      <p>Once it has stopped, a new prompt starts it again.</p>
    </FormDialog>
  );
}

function WaitingDialog(props: Props): ReactNode {
  const { session, hooks } = props;
  const mayControl = useMay("control");
  const [error, setError] = useState<string>();
  const withdraw = (note?: string): Promise<void> =>
    serverPost("/api/control/withdraw", { session: session.key, note }).then(
      () => setError(undefined),
      (thrown: unknown) => setError(messageOf(thrown)),
    );
  const row = (text: string, note?: string, by?: string): ReactNode => (
    <li key={note ?? "stop"}>
      <p>
        {text}
        {by && <small>From {by}</small>}
      </p>
      {mayControl && (
        <Button small onClick={() => withdraw(note)}>
          Withdraw
        </Button>
      )}
    </li>
  );
  return (
    <Dialog title="On the way to the agent" onClose={close}>
      <div className={styles.waiting}>
        <p role="status">
          {hooks && isWaiting(hooks)
            ? `${hooks.agent} gets this ${nextChance(props)}.`
            : "Nothing is waiting any more."}
        </p>
        <ul className={styles.waiting}>
          {hooks?.notes.map(({ id, text, by }) => row(text, id, by))}
          {hooks?.stop?.delivered === false && row("A stop")}
        </ul>
        {error && <Notice tone="bad">{error}</Notice>}
      </div>
    </Dialog>
  );
}
