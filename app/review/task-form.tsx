import { Play } from "lucide-react";
import type { ReactNode } from "react";
import { REVIEW_EXAMPLES } from "../../src/review/presets.ts";
import { LEVELS, type Level, type ReviewTask } from "../../src/review/router.ts";
import { hasServer } from "../live/server.ts";
import { useLasting } from "../stores/lasting.ts";
import { Badge, Button, capitalise, Field, Notice, Panel, Prose, Row } from "../ui/index.ts";
import type { Submission } from "./desk.ts";
import styles from "./review.module.css";
import { useReviewer } from "./use-reviewer.ts";

interface SubmitProps {
  busy: boolean;
  onSubmit(submission: Submission): void;
}

const DECLARED = ["risk", "reversibility", "exposure"] as const;

export function TaskForm({ busy, onSubmit }: SubmitProps): ReactNode {
  const setup = useReviewer();
  const [task, setTask] = useLasting<ReviewTask>("new task", {
    text: "",
    risk: "unknown",
    reversibility: "unknown",
    exposure: "unknown",
  });
  const missing = hasServer
    ? "Your own tasks need a model. Start `driftwatch` with `ANTHROPIC_API_KEY` or `OPENAI_API_KEY` set."
    : "Your own tasks need the `driftwatch` server and a model's key. The examples work here.";
  return (
    <Panel title="New task" about="Routed, drafted, reviewed, and yours if in doubt.">
      {setup && !setup.model ? (
        <Notice tone={setup.problem ? "bad" : "neutral"}>
          <Prose>{setup.problem ?? missing}</Prose>
        </Notice>
      ) : (
        <form
          className={styles.form}
          onSubmit={(event) => {
            event.preventDefault();
            onSubmit({ task });
          }}
        >
          <Field label="Task">
            <textarea rows={4} value={task.text} onChange={({ target }) => setTask({ ...task, text: target.value })} />
          </Field>
          <div className={styles.levels}>
            {DECLARED.map((name) => (
              <Field key={name} label={capitalise(name)}>
                <select
                  value={task[name]}
                  onChange={({ target }) => setTask({ ...task, [name]: target.value as Level })}
                >
                  {LEVELS.map((level) => (
                    <option key={level} value={level}>
                      {capitalise(level)}
                    </option>
                  ))}
                </select>
              </Field>
            ))}
          </div>
          <Row>
            <Button type="submit" variant="primary" icon={Play} disabled={busy || !setup || task.text.trim() === ""}>
              Run task
            </Button>
            {setup && (
              <span className="quiet">
                Goes to {setup.model}. Pass threshold {setup.threshold}
              </span>
            )}
          </Row>
        </form>
      )}
    </Panel>
  );
}

export function Examples({ busy, onSubmit }: SubmitProps): ReactNode {
  return (
    <Panel title="Examples" about="The real loop, with replies written beforehand." actions={<Badge>Scripted</Badge>}>
      <div className={styles.examples}>
        {REVIEW_EXAMPLES.map(({ name, label, note, task, responses, reviewers }) => (
          <Button
            key={name}
            icon={Play}
            title={note}
            disabled={busy}
            onClick={() => onSubmit({ task, responses, reviewers })}
          >
            {label}
          </Button>
        ))}
      </div>
    </Panel>
  );
}
