import { ArrowLeftRight } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import type { Change } from "../../src/runs/change.ts";
import { compareRuns, type Measure, type RunComparison } from "../../src/runs/compare.ts";
import { changeRows, comparisonRemarks, explainComparison, explainSettings } from "../../src/runs/wording.ts";
import { setFields, useField } from "../stores/fields.ts";
import { Button, Field, Panel, plural, Table } from "../ui/index.ts";
import { AGENT_FACETS, groupsOf, type Run } from "./facets.ts";
import { MOST_CHOICES } from "./filters.tsx";
import { Remarks } from "./gate-panels.tsx";
import { PairView } from "./pair-view.tsx";
import { PairsTable } from "./pairs-table.tsx";
import styles from "./runs.module.css";

const TONES = { better: "good", worse: "bad", unclear: "warn" } as const;

/** An interval against the line of no change. It has a colour only if it keeps clear of that line. */
function IntervalBar({ measure, change: { change, interval } }: { measure: Measure; change: Change }): ReactNode {
  if (!interval) return null;
  const reach = 1.1 * Math.max(...interval.map(Math.abs), Math.abs(change)) || 1;
  const x = (value: number): string => `${50 + (50 * value) / reach}%`;
  const gain = measure === "passRate" || measure === "cleanRate" ? change : -change;
  const tone = interval[0] <= 0 && interval[1] >= 0 ? "neutral" : gain > 0 ? "good" : "bad";
  return (
    <svg className={styles.interval} data-tone={tone} aria-hidden>
      <line x1="50%" x2="50%" y1="0" y2="100%" stroke="var(--line-strong)" />
      <line x1={x(interval[0])} x2={x(interval[1])} y1="50%" y2="50%" stroke="var(--tone-fill)" strokeWidth={2} />
      <circle cx={x(change)} cy="50%" r={3.5} fill="var(--tone-fill)" />
    </svg>
  );
}

function Changes({ comparison }: { comparison: RunComparison }): ReactNode {
  const rows = changeRows(comparison);
  if (rows.length === 0) return null;
  return (
    <Table label="Changes">
      <thead>
        <tr>
          <th>Measure</th>
          {["First", "Second", "Change", "95% interval"].map((name) => (
            <th key={name} data-numeric>
              {name}
            </th>
          ))}
          <th className={`${styles.scale} wide-only`}>Lower · no change · higher</th>
        </tr>
      </thead>
      <tbody>
        {rows.map(({ measure, name, cells }) => (
          <tr key={measure}>
            <th scope="row">{measure === comparison.decidedBy ? <strong>{name}</strong> : name}</th>
            {cells.map((cell, at) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: a cell is known by its column
              <td key={at} data-numeric>
                {cell}
              </td>
            ))}
            <td className="wide-only">
              <IntervalBar measure={measure} change={comparison.changes[measure]!} />
            </td>
          </tr>
        ))}
      </tbody>
    </Table>
  );
}

export function ComparePanel({ runs, unusual }: { runs: readonly Run[]; unusual: readonly string[] }): ReactNode {
  const [by, wantedFirst, wantedSecond, pairKey] = [
    useField("by"),
    useField("first"),
    useField("second"),
    useField("pair"),
  ];
  const usable = useMemo(
    () =>
      AGENT_FACETS.map((facet) => ({ facet, groups: groupsOf(runs, facet) })).filter(({ groups }) => groups.size > 1),
    [runs],
  );
  const { facet, groups } = usable.find((one) => one.facet === by) ?? usable[0] ?? {};
  const largest = [...(groups?.keys() ?? [])].slice(0, MOST_CHOICES);
  // Versions and dated folders sort by their age, so the earlier of the two largest comes first.
  const likely = largest.slice(0, 2).sort(new Intl.Collator("en", { numeric: true }).compare);
  const first = largest.find((name) => name === wantedFirst) ?? likely[0]!;
  const second = [wantedSecond, ...likely].find((name) => name !== first && largest.includes(name!))!;
  const comparison = useMemo(
    () => groups && compareRuns(groups.get(first)!, groups.get(second)!),
    [groups, first, second],
  );
  if (!groups || !comparison) {
    return (
      <Panel
        title="Comparison"
        empty="To compare, open the runs of two versions or models, or from two folders or files."
      />
    );
  }
  const pair = comparison.pairs.find(({ key }) => key === pairKey);
  if (pair) return <PairView key={pair.key} pair={pair} names={[first, second]} />;

  const choose = (label: string, field: "first" | "second", value: string): ReactNode => (
    <Field label={label}>
      <select value={value} onChange={({ target }) => setFields({ first, second, [field]: target.value })}>
        {largest
          .filter((name) => field === "first" || name !== first)
          .map((name) => (
            <option key={name} value={name}>
              {name} ({plural(groups.get(name)!.length, "run")})
            </option>
          ))}
      </select>
    </Field>
  );
  return (
    <>
      <Panel title="Comparison" about="Two versions on the same tasks. The verdict is said of the second." flush>
        <div className={styles.compared}>
          <div className={styles.sides}>
            <Field label="Compare by">
              <select
                value={facet}
                onChange={({ target }) => setFields({ by: target.value, first: undefined, second: undefined })}
              >
                {usable.map((one) => (
                  <option key={one.facet}>{one.facet}</option>
                ))}
              </select>
            </Field>
            {choose("First", "first", first)}
            <Button
              icon={ArrowLeftRight}
              label="Swap the two"
              onClick={() => setFields({ first: second, second: first })}
            />
            {choose("Second", "second", second)}
          </div>
          <div>
            <p className={styles.verdict} data-tone={TONES[comparison.verdict]}>
              {explainComparison(comparison)}
            </p>
            {unusual.length > 0 && <p className={styles.settings}>{explainSettings(unusual)}</p>}
            <Remarks remarks={comparisonRemarks(comparison)} />
          </div>
        </div>
        <Changes comparison={comparison} />
      </Panel>
      {comparison.pairs.length > 0 && <PairsTable comparison={comparison} />}
    </>
  );
}
