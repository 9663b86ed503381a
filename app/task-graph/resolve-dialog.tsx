import { type ReactNode, useEffect, useState } from "react";
import type { TaskEscalation } from "../../src/driver/model.ts";
import { escalationText } from "../../src/trace/formats/task-event.ts";
import { useLasting } from "../stores/lasting.ts";
import { FormDialog } from "../ui/form-dialog.tsx";
import { Dialog, Field, messageOf, Notice } from "../ui/index.ts";
import { getTask, postTask } from "./task-server.ts";

interface Choice {
  verb: string;
  hint: string;
  /** What the text box asks for, if it must be filled in. */
  needs?: string;
  resolution(text: string, escalation: TaskEscalation): object;
}

interface Question {
  escalation: TaskEscalation;
  fuel: number;
  /** The fuel to add so that the task can go on. */
  lacking: number;
}

const RETRY: Choice = {
  verb: "Try again",
  hint: "The step gets a fresh set of attempts, and its worker sees your note.",
  resolution: () => ({ decision: "retry" }),
};
const ACCEPT: Choice = {
  verb: "Mark as passed",
  hint: "You vouch for the result yourself. Costs 1 fuel.",
  resolution: (text) => ({
    decision: "write_observation",
    details: { observation: { success: true, signal: text || "passed by a person", surprise: 0 } },
  }),
};
const SKIP: Choice = {
  verb: "Skip the step",
  hint: "The task goes on without it. Costs 1 fuel.",
  resolution: () => ({ decision: "skip_task" }),
};
const INSERT: Choice = {
  verb: "Add a step first",
  hint: "The new step runs, and then this one is tried afresh.",
  needs: "What the new step should do",
  resolution: (action, { state_snapshot }) => ({
    decision: "modify_graph",
    details: { action: "insert_task", new_task: { id: `added-${state_snapshot.step}`, action } },
  }),
};
const REPLAN: Choice = {
  verb: "Plan again",
  hint: "The planner sees what failed, the profile and your note.",
  resolution: () => ({ decision: "replan" }),
};
const ABORT: Choice = {
  verb: "Abort the task",
  hint: "It ends for good, and its report is written.",
  resolution: () => ({ decision: "abort" }),
};

function choicesFor({ source_task }: TaskEscalation): Choice[] {
  if (source_task === null) return [REPLAN, ABORT];
  return source_task === "verify"
    ? [REPLAN, RETRY, INSERT, ACCEPT, ABORT]
    : [RETRY, INSERT, ACCEPT, SKIP, REPLAN, ABORT];
}

interface Props {
  file: string;
  onClose(): void;
}

function ResolveForm({ file, escalation, fuel, lacking, onClose }: Props & Question): ReactNode {
  const choices = choicesFor(escalation);
  const [choice, setChoice] = useState(choices[0]!);
  const [text, setText] = useLasting(`answer to ${file} ${escalation.state_snapshot.step}`, "");
  const [added, setAdded] = useState(String(lacking));
  const needsFuel = choice !== ABORT && !(escalation.source_task === "verify" && [ACCEPT, RETRY].includes(choice));
  const send = (): Promise<void> =>
    postTask("resolution", file, {
      escalation,
      resolution: {
        ...choice.resolution(text.trim(), escalation),
        reasoning: text,
        add_fuel: needsFuel ? Number(added) : 0,
      },
    }).then(() => setText(""));
  return (
    <FormDialog
      title="Resolve the escalation"
      verb={choice.verb}
      danger={choice === ABORT}
      onSubmit={send}
      onClose={onClose}
    >
      <Notice tone="info">{escalationText({ ...escalation })}</Notice>
      <Field label="Decision" hint={choice.hint}>
        <select value={choice.verb} onChange={({ target }) => setChoice(choices[target.selectedIndex]!)}>
          {choices.map(({ verb }) => (
            <option key={verb}>{verb}</option>
          ))}
        </select>
      </Field>
      {needsFuel && (
        <Field
          label="Fuel to add"
          hint={
            lacking > 0
              ? `${fuel} left. It needs ${lacking} more for a full set of attempts and the remaining steps.`
              : `${fuel} left, which is enough for a full set of attempts and the remaining steps.`
          }
        >
          <input
            type="number"
            min={fuel === 0 ? 1 : 0}
            required
            value={added}
            onChange={({ target }) => setAdded(target.value)}
          />
        </Field>
      )}
      <Field label={choice.needs ?? "Note"} hint="The agent goes on when it next asks the driver what to do.">
        <textarea
          rows={3}
          required={choice.needs !== undefined}
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
      </Field>
    </FormDialog>
  );
}

/** The answer is sent with the question that was shown, so it can never land on a later one. */
export function ResolveDialog({ file, onClose }: Props): ReactNode {
  const [asked, setAsked] = useState<Question | string>();
  useEffect(() => {
    Promise.all([
      getTask<TaskEscalation | null>("escalation", file),
      getTask<Omit<Question, "escalation">>("fuel", file),
    ]).then(
      ([escalation, fuel]) => setAsked(escalation ? { escalation, ...fuel } : "The task is no longer waiting."),
      (error: unknown) => setAsked(messageOf(error)),
    );
  }, [file]);
  if (typeof asked === "object") return <ResolveForm file={file} {...asked} onClose={onClose} />;
  return (
    asked && (
      <Dialog title="Resolve the escalation" onClose={onClose}>
        <Notice>{asked}</Notice>
      </Dialog>
    )
  );
}
