import type { ReactNode } from "react";
import { percent } from "../../src/runs/history/figures.ts";
import { NO_MODEL } from "../../src/runs/history/session-row.ts";
import {
  describeChange,
  MEASURE_WORDS,
  MEASURES,
  type TrendMeasure,
  type TrendRow,
  type Trends,
} from "../../src/runs/history/trends.ts";
import { useLasting } from "../stores/lasting.ts";
import { formatCount, Notice, Panel, Segmented, Table } from "../ui/index.ts";
import { withGaps } from "./calendar.ts";
import styles from "./history.module.css";
import { Figure } from "./links.tsx";

const MOST_WEEKS = 52;

const shareOf = (row: TrendRow, measure: TrendMeasure): number => row[measure].sessions / row.sessions;
const intervalOf = ({ lower, upper }: TrendRow[TrendMeasure]): string => `${Math.round(100 * lower)}–${percent(upper)}`;

function Weeks({ rows, measure }: { rows: TrendRow[]; measure: TrendMeasure }): ReactNode {
  const weeks = withGaps(rows, 7, MOST_WEEKS);
  const word = MEASURE_WORDS[measure];
  return (
    <div className={styles.chart}>
      <h3>
        {word} <small>by week, 0 to 100%</small>
      </h3>
      <div className={styles.plot}>
        {weeks.map(([week, row]) => {
          if (!row) return <span key={week} />;
          const { sessions, lower, upper } = row[measure];
          const label = `Week of ${week}: ${sessions} of ${row.sessions} sessions (${intervalOf(row[measure])})`;
          return (
            <Figure key={week} with={[`by-week:${week}`, `has:${measure}`]} label={label} className={styles.range}>
              <i style={{ bottom: `${100 * lower}%`, height: `${100 * (upper - lower)}%` }} />
              <b style={{ bottom: `${100 * shareOf(row, measure)}%` }} />
            </Figure>
          );
        })}
      </div>
      <p className={styles.axis}>
        <span>{weeks[0]?.[0]}</span>
        <span>{weeks.at(-1)?.[0]}</span>
      </p>
    </div>
  );
}

export function TrendsPanel({ trends }: { trends: Trends }): ReactNode {
  const models = trends.model.filter(({ name }) => name !== NO_MODEL).length;
  const [by, setBy] = useLasting<"model" | "project" | "week">("trends by", models > 1 ? "model" : "project");
  const { change } = trends;
  return (
    <Panel
      flush
      title="Trends"
      about="The share of sessions in which each happened, with its 95% interval. Few sessions give a wide one."
      actions={<Segmented label="Rows" options={["model", "project", "week"] as const} value={by} onChange={setBy} />}
    >
      <div className={styles.padded}>
        {change && (
          <Notice tone={Object.values(change.verdicts).includes("worse") ? "warn" : "neutral"}>
            {describeChange(change)}
          </Notice>
        )}
        {trends.week.length > 1 && (
          <div className={styles.columns}>
            {MEASURES.map((measure) => (
              <Weeks key={measure} rows={trends.week} measure={measure} />
            ))}
          </div>
        )}
      </div>
      <Table label={`Trends by ${by}`}>
        <thead>
          <tr>
            <th>{{ model: "Model", project: "Project", week: "Week of" }[by]}</th>
            {["Sessions", ...Object.values(MEASURE_WORDS)].map((word) => (
              <th key={word} data-numeric>
                {word}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {(by === "week" ? trends.week.toReversed() : trends[by]).map((row) => (
            <tr key={row.name}>
              <th scope="row">{row.name}</th>
              <td data-numeric>
                <Figure with={[`by-${by}:${row.name}`]}>{formatCount(row.sessions)}</Figure>
              </td>
              {MEASURES.map((measure) => (
                <td key={measure} data-numeric>
                  <Figure with={[`by-${by}:${row.name}`, `has:${measure}`]}>
                    {percent(shareOf(row, measure))}
                    <span className={styles.interval}>{intervalOf(row[measure])}</span>
                  </Figure>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </Table>
    </Panel>
  );
}
