import { Check, Download, Paperclip, X } from "lucide-react";
import type { ReactNode } from "react";
import { runsNeeded } from "../../src/health/calibration.ts";
import { isScripted } from "../../src/session/session.ts";
import type { Trained } from "../../workers/training.ts";
import { changeSettings, type OpenFamily, openFamilies } from "../engine/families.ts";
import { loadLabels } from "../runs/labels.ts";
import { useTables } from "../runs/tables.ts";
import { useLasting } from "../stores/lasting.ts";
import { useSessions } from "../stores/sessions.ts";
import { useSettings } from "../stores/settings.ts";
import {
  Button,
  download,
  FileButton,
  formatPercent,
  messageOf,
  Notice,
  Panel,
  plural,
  Row,
  Segmented,
  Table,
} from "../ui/index.ts";
import styles from "./lab.module.css";
import { startTraining, stopTraining, useTraining } from "./training.ts";

const BUDGETS = [0.01, 0.02, 0.04, 0.1].map((value) => ({ value, label: formatPercent(value) }));
const WARNINGS_SHOWN = 3;

/** Scripted runs would skew the threshold. */
const realFamilies = (): OpenFamily[] => openFamilies().filter(({ update }) => !update?.sessions.every(isScripted));

function LabelFile({ kind, name, hint }: { kind: "outcomes" | "episodes"; name: string; hint: ReactNode }): ReactNode {
  const file = useTraining((state) => state[kind]);
  return (
    <div>
      <h3>{name}</h3>
      <p className="quiet">{hint}</p>
      <Row>
        <FileButton icon={Paperclip} onFile={(chosen) => useTraining.setState({ [kind]: chosen })}>
          {file?.name ?? `Choose ${name.toLowerCase()}`}
        </FileButton>
        {file && (
          <Button
            variant="ghost"
            icon={X}
            label={`Remove ${file.name}`}
            onClick={() => useTraining.setState({ [kind]: undefined })}
          />
        )}
      </Row>
    </div>
  );
}

function Result({ trained: { model, text, account, figures, warnings } }: { trained: Trained }): ReactNode {
  const inUse = useSettings((settings) => settings.model === model);
  return (
    <div className={styles.result}>
      <p role="status">{account.join(" ")}</p>
      {warnings.length > 0 && (
        <Notice tone="warn">
          {warnings.slice(-WARNINGS_SHOWN).join(" ")}
          {warnings.length > WARNINGS_SHOWN && ` Skipped ${plural(warnings.length - WARNINGS_SHOWN, "more file")}.`}
        </Notice>
      )}
      {figures.length > 0 && (
        <Table label="Cross-validated figures">
          <tbody>
            {figures.map(([name, value]) => (
              <tr key={name}>
                <th scope="row">{name}</th>
                <td>{value}</td>
              </tr>
            ))}
          </tbody>
        </Table>
      )}
      <Row>
        <Button
          variant="primary"
          icon={Check}
          disabled={inUse}
          onClick={() => changeSettings({ model, budget: undefined })}
        >
          {inUse ? "In use" : "Use this model"}
        </Button>
        <Button icon={Download} onClick={() => download("driftwatch-model.json", text, "application/json")}>
          Save the model
        </Button>
      </Row>
    </div>
  );
}

export function TrainingPanel(): ReactNode {
  const { outcomes, episodes, progress, trained, error } = useTraining();
  const base = useSettings(({ model }) => model);
  const [budget, setBudget] = useLasting("budget to train for", 0.04);
  const runs = useSessions(() =>
    realFamilies().reduce((total, { update }) => total + (update?.sessions.length ?? 0), 0),
  );
  const { tables } = useTables();
  const start = (): Promise<void> =>
    loadLabels().then(
      (labels) => {
        const inputs = realFamilies().flatMap((family) => family.inputs);
        startTraining({ inputs, outcomes, episodes, tables, marks: [...labels.values()], budget, base });
      },
      (cause) => stopTraining({ error: `The marks could not be read: ${messageOf(cause)}` }),
    );
  return (
    <Panel
      title="Train"
      about="Fit the detector to your own runs: drop them anywhere on this page. Without labels, only the threshold is set anew."
      actions={
        base && (
          <Button small onClick={() => changeSettings({ model: undefined, budget: undefined })}>
            Back to the built-in model
          </Button>
        )
      }
    >
      <div className={styles.inputs}>
        <div>
          <h3>Budget to calibrate for</h3>
          <p className="quiet">
            {formatPercent(budget)} takes at least {runsNeeded(budget)} clean runs.
          </p>
          <Row>
            <Segmented label="Budget to calibrate for" options={BUDGETS} value={budget} onChange={setBudget} />
          </Row>
        </div>
        <LabelFile
          kind="outcomes"
          name="Outcomes"
          hint="Optional. A table with the columns session and outcome (pass or fail)."
        />
        <LabelFile
          kind="episodes"
          name="Step labels"
          hint="Optional. An episodes.jsonl that says where each run went wrong. Runs that you marked need none."
        />
      </div>
      {progress ? (
        <Row>
          <Button onClick={() => stopTraining()}>Cancel</Button>
          <progress className={styles.progress} aria-label="Training" value={progress.done} />
          <span className="quiet">{progress.stage}</span>
        </Row>
      ) : (
        <Row>
          <Button variant={trained ? "default" : "primary"} disabled={runs === 0} onClick={start}>
            Train on {plural(runs, "open run")}
          </Button>
          <span className="quiet">Samples and simulated runs are left out.</span>
        </Row>
      )}
      {error && <Notice tone="bad">{error}</Notice>}
      {trained && !progress && !error && <Result trained={trained} />}
    </Panel>
  );
}
