import { type CSSProperties, type KeyboardEvent, type ReactNode, useEffect, useState } from "react";
import type { Row, RowFilter } from "../../../src/session/queries/rows.ts";
import type { SessionSummary } from "../../../src/session/session.ts";
import { useQuery } from "../../engine/use-query.ts";
import { useKeys } from "../../shell/keys.ts";
import { setStep, usePlace } from "../../stores/place.ts";
import { currentCursor } from "../../stores/sessions.ts";
import { formatCount } from "../../ui/index.ts";
import { useListWindow, VirtualList } from "../../ui/virtual-list.tsx";
import { incidentTone } from "../state.ts";
import { useViewing } from "../viewing.ts";
import { choose, ListRow, nameWidth, ROW_HEIGHT } from "./list-row.tsx";
import styles from "./step-list.module.css";

/** Rows are fetched in blocks of this many, one block beyond the view on each side. */
const BLOCK = 40;

/** The rows that pass a filter. The view goes where the cursor goes, and with the tail until the user scrolls away. */
export function StepList({ session, filter }: { session: SessionSummary; filter: RowFilter }): ReactNode {
  const { step, moves } = usePlace();
  const note = useViewing((viewing) => viewing.note?.index);
  // Rows arrive with their position, so a jump never shows an empty list.
  const { data: around, error } = useQuery(
    async (engine, key) => ({ ...(await engine.rowsAround(key, filter, step, BLOCK)), step, moves, filter }),
    [filter, step, moves],
    { urgent: true },
  );
  // Those requests wait for each other. This one does not, and makes the worker drop a search that is no longer wanted.
  useQuery((engine) => engine.searchFor(filter.text), [filter.text], { urgent: true });
  const view = useListWindow(around?.total ?? 0, ROW_HEIGHT);
  const covered = !around || (view.start >= around.start && view.end <= around.start + around.rows.length);
  const [first, last] = [Math.max(0, Math.floor(view.start / BLOCK) - 1), Math.ceil(view.end / BLOCK) + 1];
  const scrolled = useQuery(
    !covered &&
      (async (engine, key) => ({ ...(await engine.rows(key, filter, first * BLOCK, (last - first) * BLOCK)), filter })),
    [filter, first, last],
  ).data;
  const rowAt = (index: number): Row | undefined =>
    around?.rows[index - around.start] ??
    (scrolled?.filter === filter ? scrolled.rows[index - scrolled.start] : undefined);

  // Adjusted while rendering, so that new rows and their scroll position reach the screen in one layout.
  const [{ shown, height }, setShown] = useState<{ shown?: typeof around; height?: number }>({});
  if (around && (around !== shown || view.height !== height)) {
    setShown({ shown: around, height: view.height });
    const moved =
      !shown ||
      shown.moves !== around.moves ||
      shown.step !== around.step ||
      shown.filter !== around.filter ||
      view.height !== height;
    if (moved || (around.step === undefined && view.end >= shown.total)) view.reveal(around.position);
  }

  const scrolledAway = view.end < (around?.total ?? 0);
  useEffect(() => {
    useViewing.setState({ scrolledAway });
    return () => useViewing.setState({ scrolledAway: false });
  }, [scrolledAway]);

  // The column of names only ever widens, so that it holds still during a scrub.
  const [nameColumn, setNameColumn] = useState(0);
  const widest = Math.max(0, ...[...(around?.rows ?? []), ...(scrolled?.rows ?? [])].map(nameWidth));
  if (widest > nameColumn) setNameColumn(widest);

  const cursor = Math.min(around?.step ?? session.steps, session.steps);
  const isChosen = (row: Row | undefined): boolean =>
    row?.type === "note" ? row.note === note : note === undefined && row?.step === cursor;
  const indices = Array.from({ length: Math.max(0, view.end - view.start) }, (_, at) => view.start + at);
  const chosen = indices.find((index) => isChosen(rowAt(index)));

  /** Under a filter, the next step is the next that passes it. */
  const byStep = (direction: 1 | -1) => (): void => {
    const here = currentCursor();
    const passing =
      around?.rows.flatMap((row) => (row.type === "step" && direction * (row.step - here) > 0 ? row.step : [])) ?? [];
    const filtered = Object.values(filter).some((condition) => condition !== undefined);
    const next = filtered ? passing.at(direction > 0 ? 0 : -1) : here + direction;
    if (next !== undefined && next >= 1 && next <= session.steps) setStep(next);
  };
  useKeys({ j: byStep(1), ArrowRight: byStep(1), k: byStep(-1), ArrowLeft: byStep(-1) });

  function onKeyDown(event: KeyboardEvent): void {
    const direction = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!direction || !around) return;
    event.preventDefault();
    const index = chosen === undefined ? around.position : chosen + direction;
    const row = rowAt(index);
    if (!row) return;
    choose(row);
    view.reveal(index);
  }

  let status = error;
  if (around && around.filter !== filter) status = filter.text && "Searching…";
  else if (around?.total === 0) status ??= session.steps === 0 ? "Nothing has happened yet." : "No step matches.";
  else if (around && filter.text) status ??= `${formatCount(around.total)} found`;
  return (
    <>
      {status && (
        <p role="status" className={styles.status}>
          {status}
        </p>
      )}
      <VirtualList
        view={view}
        className={styles.list}
        style={{ "--name-column": nameColumn } as CSSProperties}
        role="listbox"
        aria-label="Steps and messages"
        aria-activedescendant={chosen === undefined ? undefined : `row-${chosen}`}
        tabIndex={0}
        onKeyDown={onKeyDown}
      >
        {indices.map((index) => {
          const row = rowAt(index);
          const incident = row?.type === "step" ? session.incidents[row.incident!] : undefined;
          // With keys that recur, a jump rewrites the rows in place instead of building them anew.
          return (
            <ListRow
              key={index % indices.length}
              row={row}
              index={index}
              total={around!.total}
              chosen={index === chosen}
              tone={incident && incidentTone(incident)}
              cwd={session.cwd}
            />
          );
        })}
      </VirtualList>
    </>
  );
}
