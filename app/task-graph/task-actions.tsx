import { Fuel, Hand } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { SessionSummary } from "../../src/session/session.ts";
import { useMay } from "../live/access.ts";
import { FormDialog } from "../ui/form-dialog.tsx";
import { Button, Field } from "../ui/index.ts";
import { openDialog } from "../wall/steering.ts";
import { postTask } from "./task-server.ts";

export function FuelDialog({ file, onClose }: { file: string; onClose(): void }): ReactNode {
  const [amount, setAmount] = useState("10");
  return (
    <FormDialog
      title="Add fuel"
      verb="Add"
      onSubmit={() => postTask("fuel", file, { add: Number(amount) })}
      onClose={onClose}
    >
      <Field label="Steps" hint="Each attempt at a step, or at a whole parallel group, uses one.">
        <input type="number" min={1} required value={amount} onChange={({ target }) => setAmount(target.value)} />
      </Field>
    </FormDialog>
  );
}

/** What a person can do for a task that the server follows. `SteeringDialog` must be on the same screen. */
export function TaskActions({ session }: { session: Pick<SessionSummary, "format" | "key" | "turn"> }): ReactNode {
  if (!useMay("owner") || session.format !== "task" || session.turn === "finished") return null;
  return (
    <>
      {session.turn === "waiting" && (
        <Button
          small
          variant="primary"
          icon={Hand}
          onClick={() => openDialog({ dialog: "resolve", session: session.key })}
        >
          Resolve
        </Button>
      )}
      <Button small icon={Fuel} onClick={() => openDialog({ dialog: "fuel", session: session.key })}>
        Add fuel
      </Button>
    </>
  );
}
