import { Dices } from "lucide-react";
import type { ReactNode } from "react";
import { ACTIONS } from "../../src/policy/pomdp.ts";
import type { Outline } from "../../src/session/queries/outline.ts";
import { INCIDENT_WORDS, incidentTone } from "../../src/session/verdict.ts";
import { ACTION_TONES, Badge, Button, capitalise, formatCount, Panel, Table } from "../ui/index.ts";
import styles from "./lab.module.css";

export interface LabRun extends Outline {
  id: string;
  name: string;
  about: string;
  open(): void;
}

interface RunsPanelProps {
  runs: LabRun[];
  chosen: string | undefined;
  onChoose(id: string): void;
  onReseed(): void;
}

function Bars({ run: { buckets, steps } }: { run: LabRun }): ReactNode {
  return (
    <svg className={styles.bars} viewBox={`0 0 ${Math.max(1, steps)} 1`} preserveAspectRatio="none" aria-hidden="true">
      {buckets.map(({ from, to, belief, action }) => (
        <rect
          key={from}
          data-tone={ACTION_TONES[action]}
          x={from - 1}
          width={0.8 * (to - from + 1)}
          y={0.88 * belief[0]}
          height={1}
        />
      ))}
    </svg>
  );
}

function Incidents({ run: { incidents } }: { run: LabRun }): ReactNode {
  const [first] = incidents;
  if (!first) return <Badge tone="good">None</Badge>;
  return (
    <Badge tone={incidentTone(first)}>
      {INCIDENT_WORDS[first.kind].name}
      {first.raisedAt > 0 && ` at ${first.raisedAt}`}
      {incidents.length > 1 && `, ${incidents.length - 1} more`}
    </Badge>
  );
}

export function RunsPanel({ runs, chosen, onChoose, onReseed }: RunsPanelProps): ReactNode {
  return (
    <Panel
      title="Runs under these settings"
      about="How many steps of each run got each action. Choose one to see its path on the policy."
      flush
      actions={
        <Button small icon={Dices} onClick={onReseed}>
          Simulate again
        </Button>
      }
    >
      <Table label="Runs">
        <thead className="wide-only">
          <tr>
            <th>Run</th>
            <th className={styles.wide}>Health by step</th>
            {ACTIONS.map((action) => (
              <th key={action} data-numeric>
                {capitalise(action)}
              </th>
            ))}
            <th>Incidents</th>
            <th>
              <span className="visually-hidden">Open</span>
            </th>
          </tr>
        </thead>
        <tbody>
          {runs.map((run) => (
            <tr key={run.id} className={styles.row}>
              <td>
                <label className={styles.run}>
                  <input type="radio" name="lab-run" checked={run.id === chosen} onChange={() => onChoose(run.id)} />
                  <strong>{run.name}</strong>
                  <span className="quiet">{run.about}</span>
                </label>
              </td>
              <td>
                <Bars run={run} />
              </td>
              {ACTIONS.map((action, at) => (
                <td
                  key={action}
                  data-numeric
                  className={styles.count}
                  data-action={capitalise(action)}
                  data-tone={run.actions[at] ? ACTION_TONES[action] : "neutral"}
                >
                  {formatCount(run.actions[at])}
                </td>
              ))}
              <td className={styles.incidents}>
                <Incidents run={run} />
              </td>
              <td>
                <Button small aria-label={`Open ${run.name}`} onClick={run.open}>
                  Open
                </Button>
              </td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Panel>
  );
}
