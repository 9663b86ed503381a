import { ArrowDown, ArrowUp, ChevronDown, ChevronRight, Download } from "lucide-react";
import { memo, type ReactNode, useDeferredValue, useMemo, useRef } from "react";
import { titleOf } from "../session/state.ts";
import { reportProblems, whileBusy } from "../stores/activity.ts";
import { setFields, useField, useQueryOf } from "../stores/fields.ts";
import { sessionHref } from "../stores/place.ts";
import { Badge, Button, download, formatCount, formatPercent, messageOf, Panel, plural } from "../ui/index.ts";
import { useWidth } from "../ui/use-width.ts";
import { COLUMNS, type Column, fitting, nameOf, sorted, sortingIn } from "./columns.ts";
import { FACET_NAMES, filtered, groupsOf, type Run } from "./facets.ts";
import { FILTERS, Filters } from "./filters.tsx";
import { Rows } from "./rows.tsx";
import styles from "./runs.module.css";

export const ROW_HEIGHT = 44;

type Line = { run: Run; group: string | undefined } | { heading: string; members: readonly Run[] };

export function RunLink({ run }: { run: Run }): ReactNode {
  return (
    <>
      <a href={sessionHref(run.key)} title={titleOf(run)}>
        {nameOf(run)}
      </a>
      {nameOf(run) !== run.id && <small title={run.file}>{run.id}</small>}
    </>
  );
}

function Cell({ column, run }: { column: Column; run: Run }): ReactNode {
  const value = column.value(run);
  if (column.format) return <td data-numeric>{column.format(value as number | undefined)}</td>;
  if (column.name === "Run")
    return (
      <td>
        <RunLink run={run} />
      </td>
    );
  if (column.name !== "Result")
    return <td title={value as string | undefined}>{value ?? <span className="quiet">–</span>}</td>;
  return (
    <td title={run.causes.join(", ")}>
      <Badge tone={run.violates ? "bad" : run.result === "Clean" ? "good" : "neutral"}>{run.result}</Badge>
    </td>
  );
}

const RunRow = memo(({ run, columns, index }: { run: Run; columns: readonly Column[]; index: number }) => (
  <tr aria-rowindex={index + 2}>
    {columns.map((column) => (
      <Cell key={column.name} column={column} run={run} />
    ))}
  </tr>
));

function describeGroup(runs: readonly Run[]): string {
  const scored = runs.filter(({ passed }) => passed !== undefined);
  const share = (count: number, of: readonly Run[]): string => formatPercent(count / of.length);
  return [
    plural(runs.length, "run"),
    scored.length > 0 && `${share(scored.filter(({ passed }) => passed).length, scored)} passed`,
    `${share(runs.filter(({ violates }) => violates).length, runs)} violations`,
    `${formatCount(runs.reduce((total, { steps }) => total + steps, 0) / runs.length)} steps a run`,
  ]
    .filter(Boolean)
    .join(" · ");
}

function Head({ columns }: { columns: readonly Column[] }): ReactNode {
  const { column: active, descending } = sortingIn(useField("sort"));
  const Arrow = descending ? ArrowDown : ArrowUp;
  return (
    <thead>
      <tr aria-rowindex={1}>
        {columns.map((column) => {
          const down = column === active ? !descending : column.format !== undefined;
          return (
            <th
              key={column.name}
              style={{ width: column.width }}
              title={column.unit}
              data-numeric={column.format && true}
              aria-sort={column === active ? (descending ? "descending" : "ascending") : undefined}
            >
              <button
                type="button"
                className={styles.sort}
                onClick={() => setFields({ sort: (down ? "-" : "") + column.name.toLowerCase() })}
              >
                {column.name}
                {column === active && <Arrow size={12} />}
              </button>
            </th>
          );
        })}
      </tr>
    </thead>
  );
}

export function RunsTable({ runs }: { runs: readonly Run[] }): ReactNode {
  const filter = useDeferredValue(useQueryOf(FILTERS));
  const [sort, group, open] = [useField("sort"), useField("group"), useField("open")];
  const facet = FACET_NAMES.find((name) => name === group);
  const filled = useMemo(() => COLUMNS.filter(({ value }) => runs.some((run) => value(run) !== undefined)), [runs]);
  const frame = useRef<HTMLDivElement>(null);
  const room = useWidth(frame);
  const columns = useMemo(() => fitting(filled, room), [filled, room]);
  const matching = useMemo(() => sorted(filtered(runs, filter), sortingIn(sort)), [runs, filter, sort]);
  const groups = useMemo(() => facet && [...groupsOf(matching, facet)], [matching, facet]);
  const linesWith = (isOpen: (heading: string) => boolean): Line[] =>
    groups?.flatMap(([heading, members]): Line[] => [
      { heading, members },
      ...(isOpen(heading) ? members.map((run) => ({ run, group: heading })) : []),
    ]) ?? matching.map((run) => ({ run, group: undefined }));
  const lines = linesWith((heading) => heading === open);

  const exportCsv = async (): Promise<void> => {
    const rows = linesWith(() => true).filter((line) => "run" in line);
    download("runs.csv", await (await import("./csv.ts")).csvOf(rows, filled), "text/csv");
  };
  const row = (index: number): ReactNode => {
    const line = lines[index]!;
    if ("run" in line) return <RunRow key={line.run.key} run={line.run} columns={columns} index={index} />;
    const isOpen = line.heading === open;
    return (
      <tr key={`group ${line.heading}`} className={styles.group} aria-rowindex={index + 2}>
        <td colSpan={columns.length}>
          <button
            type="button"
            aria-expanded={isOpen}
            onClick={() => setFields({ open: isOpen ? undefined : line.heading })}
          >
            {isOpen ? <ChevronDown size={14} /> : <ChevronRight size={14} />}
            <strong>{line.heading}</strong>
            <span>{describeGroup(line.members)}</span>
          </button>
        </td>
      </tr>
    );
  };
  return (
    <Panel
      title="All runs"
      flush
      className={styles.long}
      actions={
        <>
          <span className="quiet" role="status">
            {matching.length < runs.length && `${formatCount(matching.length)} of `}
            {plural(runs.length, "run")}
          </span>
          <Button
            small
            icon={Download}
            onClick={() =>
              whileBusy(exportCsv).catch((error) => reportProblems([{ file: "runs.csv", message: messageOf(error) }]))
            }
          >
            Export CSV
          </Button>
        </>
      }
    >
      <div ref={frame}>
        <Filters runs={runs} />
      </div>
      <table aria-label="Runs" aria-rowcount={lines.length + 1} className={styles.table}>
        <Head columns={columns} />
        <Rows count={lines.length} height={ROW_HEIGHT} row={row} />
      </table>
      {matching.length === 0 && <p className={styles.nothing}>No run meets these filters.</p>}
    </Panel>
  );
}
