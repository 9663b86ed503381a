import type { ReactNode } from "react";
import type { JudgedRun } from "../../src/runs/batch.ts";
import { mean } from "../../src/runs/change.ts";
import { type RunComparison, shiftOf } from "../../src/runs/compare.ts";
import { describeShare } from "../../src/runs/wording.ts";
import { hrefWith, setFields, useField, useQueryOf } from "../stores/fields.ts";
import { Badge, capitalise, formatCount, Panel, plural, Segmented } from "../ui/index.ts";
import { Rows } from "./rows.tsx";
import styles from "./runs.module.css";

const ROW_HEIGHT = 36;

function Side({
  runs,
  share,
  decidedBy,
}: { runs: JudgedRun[]; share: number | undefined } & Pick<RunComparison, "decidedBy">): ReactNode {
  const causes = [...new Set(runs.flatMap((run) => run.causes))].filter((cause) => cause !== "failed task");
  const facts = [plural(Math.round(mean(runs.map(({ steps }) => steps))), "step"), ...causes].join(" · ");
  return (
    <td title={facts}>
      <Badge tone={share === 1 ? "good" : share === 0 ? "bad" : "neutral"}>
        {capitalise(describeShare(share, runs.length, decidedBy))}
      </Badge>
      <span className={`${styles.facts} wide-only`}>{facts}</span>
    </td>
  );
}

export function PairsTable({ comparison: { pairs, decidedBy } }: { comparison: RunComparison }): ReactNode {
  const lists = {
    regressed: pairs.filter((pair) => shiftOf(pair) < 0),
    improved: pairs.filter((pair) => shiftOf(pair) > 0).reverse(),
    all: pairs,
  };
  const names = Object.keys(lists) as (keyof typeof lists)[];
  const wanted = useField("tasks");
  // The links below hold these fields.
  useQueryOf(["by", "first", "second"]);
  const shown = names.find((name) => name === wanted) ?? (lists.regressed.length > 0 ? "regressed" : "all");
  const row = (index: number): ReactNode => {
    const { key, task, first, second, shares } = lists[shown][index]!;
    return (
      <tr key={key} aria-rowindex={index + 2}>
        <td>
          <a href={hrefWith({ pair: key })} title={task}>
            {task}
          </a>
        </td>
        <Side runs={first} share={shares[0]} decidedBy={decidedBy} />
        <Side runs={second} share={shares[1]} decidedBy={decidedBy} />
      </tr>
    );
  };
  return (
    <Panel
      title="Tasks"
      about="Open one to see its two runs side by side."
      flush
      className={styles.long}
      actions={
        <Segmented
          label="Which tasks"
          options={names.map((value) => ({ value, label: `${capitalise(value)} ${formatCount(lists[value].length)}` }))}
          value={shown}
          onChange={(tasks) => setFields({ tasks })}
        />
      }
    >
      <table aria-label="Tasks" aria-rowcount={lists[shown].length + 1} className={styles.table}>
        <thead>
          <tr aria-rowindex={1}>
            <th>Task</th>
            <th className={styles.side}>First</th>
            <th className={styles.side}>Second</th>
          </tr>
        </thead>
        <Rows count={lists[shown].length} height={ROW_HEIGHT} row={row} />
      </table>
    </Panel>
  );
}
