import { Check, Download, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { detailsOf, type ReviewRun, resultOf, type SignOff } from "../../src/review/run.ts";
import { traceOf } from "../../src/review/run-trace.ts";
import { useMay } from "../live/access.ts";
import { useLasting } from "../stores/lasting.ts";
import { Badge, Button, CopyButton, download, Field, formatTime, Panel, Row } from "../ui/index.ts";
import styles from "./review.module.css";
import { OutcomeBadge, Stages } from "./stages.tsx";

interface RunPanelProps {
  run: ReviewRun;
  running: boolean;
  /** It was submitted just now. */
  fresh: boolean;
  onDecide(decision: SignOff): Promise<void>;
}

export function RunPanel({ run, running, fresh, onDecide }: RunPanelProps): ReactNode {
  const { waiting, outcome, decision, final_output } = resultOf(run);
  const { text, risk, reversibility, exposure } = run.task;
  const mayDecide = useMay("control");
  const draft = detailsOf(run.stages, "draft").at(-1)?.output;
  const actions = (
    <>
      {run.scripted && <Badge>Scripted</Badge>}
      {running ? <Badge tone="info">Running</Badge> : <OutcomeBadge run={run} />}
      {draft !== undefined && (outcome === "auto_completed" || decision?.approved) && (
        <CopyButton small text={final_output}>
          Copy result
        </CopyButton>
      )}
      <Button small icon={Download} onClick={() => download(`${run.id}.jsonl`, traceOf(run))}>
        Save trace
      </Button>
    </>
  );
  const about = `${formatTime(run.started)} · risk ${risk} · reversibility ${reversibility} · exposure ${exposure}`;
  return (
    <Panel title="Run" about={about} actions={actions}>
      <p className={styles.task}>{text}</p>
      <Stages run={run} running={running} paced={fresh && run.scripted} />
      {waiting && mayDecide && <DecisionForm id={run.id} draft={draft} onDecide={onDecide} />}
    </Panel>
  );
}

interface DecisionFormProps extends Pick<RunPanelProps, "onDecide"> {
  id: string;
  draft: string | undefined;
}

/** It holds the draft that it is about, since reviews stand between the two in the list of stages. */
function DecisionForm({ id, draft, onDecide }: DecisionFormProps): ReactNode {
  const [by, setBy] = useLasting("name on decisions", "");
  const [note, setNote] = useLasting(`reason for ${id}`, "");
  const [sending, setSending] = useState(false);
  // Anyone else signs with the name of their token.
  const maySign = useMay("owner");
  const decide = async (approved: boolean): Promise<void> => {
    setSending(true);
    await onDecide({ approved, by: by.trim(), note: note.trim() });
    setSending(false);
  };
  return (
    <fieldset className={styles.decision} disabled={sending}>
      <legend>Your decision on {draft === undefined ? "the task" : "the last draft"}</legend>
      {draft !== undefined && <blockquote className={styles.draft}>{draft}</blockquote>}
      {maySign && (
        <Field label="Name (optional)">
          <input value={by} maxLength={200} onChange={({ target }) => setBy(target.value)} />
        </Field>
      )}
      <Field label="Reason (optional)">
        <input value={note} onChange={({ target }) => setNote(target.value)} />
      </Field>
      <Row>
        <Button variant="primary" icon={Check} onClick={() => decide(true)}>
          Approve
        </Button>
        <Button variant="danger" icon={X} onClick={() => decide(false)}>
          Reject
        </Button>
      </Row>
    </fieldset>
  );
}
