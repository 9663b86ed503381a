import type { ReactNode } from "react";
import { amountOf, compact, dollars, unpricedNote } from "../../src/runs/history/figures.ts";
import type { HistoryReport } from "../../src/runs/history/history.ts";
import { NO_MODEL } from "../../src/runs/history/session-row.ts";
import type { Slice } from "../../src/runs/history/spending.ts";
import { useLasting } from "../stores/lasting.ts";
import { Button, Panel } from "../ui/index.ts";
import { withGaps } from "./calendar.ts";
import styles from "./history.module.css";
import { Figure } from "./links.tsx";

const MOST_DAYS = 366;
const FIRST = 5;

type SizeOf = (slice: Slice) => number;

const TITLES = { project: "By project", model: "By model", agent: "By agent", subAgents: "Main and sub-agents" };
const BREAKDOWNS = Object.keys(TITLES) as (keyof typeof TITLES)[];

function Breakdown({ by, slices, sizeOf }: { by: keyof typeof TITLES; slices: Slice[]; sizeOf: SizeOf }): ReactNode {
  const [all, setAll] = useLasting(`all spending by ${by}`, false);
  const largest = Math.max(...slices.map(sizeOf)) || 1;
  return (
    <div>
      <h3>{TITLES[by]}</h3>
      {(all ? slices : slices.slice(0, FIRST)).map((slice) => (
        <Figure key={slice.name} with={[`spent-${by}:${slice.name}`]} className={styles.slice}>
          <span>{slice.name}</span>
          <b>{amountOf(slice)}</b>
          <i style={{ width: `${(100 * sizeOf(slice)) / largest}%` }} />
        </Figure>
      ))}
      {!all && slices.length > FIRST && (
        <Button small variant="ghost" onClick={() => setAll(true)}>
          {slices.length - FIRST} more
        </Button>
      )}
    </div>
  );
}

export function CostPanel({ history }: { history: HistoryReport }): ReactNode {
  const { bill, spending } = history;
  const inDollars = bill.cost !== null && bill.unpriced <= bill.tokens / 2;
  const sizeOf: SizeOf = ({ cost, tokens }) => (inDollars ? (cost ?? 0) : tokens);
  const days = withGaps(spending.day, 1, MOST_DAYS);
  const highest = Math.max(0, ...days.map(([, slice]) => (slice ? sizeOf(slice) : 0)));
  const unpriced = unpricedNote(history);
  const mayPrice = history.unpricedModels.some((model) => model !== NO_MODEL);
  // One slice is the whole, which is worth showing only for a model's name.
  const saysSomething = (by: keyof typeof TITLES): boolean =>
    spending[by].length > 1 || (by === "model" && spending[by][0]?.name !== NO_MODEL);
  return (
    <Panel
      title="Cost"
      about={`An estimate at API prices. ${unpriced ? `${unpriced}${mayPrice ? " You can give your own prices." : ""}` : "A subscription is billed otherwise."}`}
      empty={spending.day.length === 0 && "These traces state no tokens or cost."}
    >
      {days.length > 1 && highest > 0 && (
        <div className={styles.chart}>
          <h3>
            By day{" "}
            <small>
              up to {inDollars ? dollars(highest) : `${compact(highest)} tokens`}
              {days.length === MOST_DAYS && ", in the latest year"}
            </small>
          </h3>
          <div className={styles.plot}>
            {days.map(([day, slice]) =>
              slice ? (
                <Figure
                  key={day}
                  with={[`spent-day:${day}`]}
                  label={`${day}: ${amountOf(slice)}`}
                  className={styles.bar}
                >
                  <i style={{ height: `${(100 * sizeOf(slice)) / highest}%` }} />
                </Figure>
              ) : (
                <span key={day} />
              ),
            )}
          </div>
          <p className={styles.axis}>
            <span>{days[0]![0]}</span>
            <span>{days.at(-1)![0]}</span>
          </p>
        </div>
      )}
      <div className={styles.columns}>
        {BREAKDOWNS.filter(saysSomething).map((by) => (
          <Breakdown key={by} by={by} slices={spending[by]} sizeOf={sizeOf} />
        ))}
      </div>
    </Panel>
  );
}
