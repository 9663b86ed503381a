import { Download } from "lucide-react";
import { type ReactNode, useEffect, useMemo } from "react";
import { episodesBy, leastSureFirst, peakOf, type RunLabel } from "../../src/runs/labels.ts";
import { verdictOf } from "../../src/session/verdict.ts";
import { hrefOf } from "../stores/place.ts";
import { Button, download, formatCount, formatPercent, Notice, Panel, plural } from "../ui/index.ts";
import { outcomeOf, type Run } from "./facets.ts";
import { refreshLabels, useLabels } from "./labels.ts";
import { Rows } from "./rows.tsx";
import styles from "./runs.module.css";
import { ROW_HEIGHT, RunLink } from "./runs-table.tsx";

/** The marks on these runs as the lines of an episodes.jsonl. */
function episodeLines(runs: readonly Run[], labels: ReadonlyMap<string, RunLabel>): string {
  const episodesOf = episodesBy(labels.values());
  const lines = runs.flatMap(({ id, fingerprint: { name } }) => {
    const agents = new Set(labels.get(name)!.episodes.flatMap(({ inFile }) => inFile.agent ?? []));
    const files = [{ id, name }, ...Array.from(agents, (agent) => ({ id: agent }))];
    return files.map((file) => `${JSON.stringify({ session: file.id, episodes: episodesOf(file) })}\n`);
  });
  return lines.join("");
}

export function QueuePanel({ runs }: { runs: readonly Run[] }): ReactNode {
  const { labels, error } = useLabels();
  useEffect(refreshLabels, []);
  const marked = runs.filter(({ fingerprint }) => labels.has(fingerprint.name));
  const queue = useMemo(
    () => leastSureFirst(runs.filter(({ fingerprint, steps }) => steps > 0 && !labels.has(fingerprint.name))),
    [runs, labels],
  );
  const row = (index: number): ReactNode => {
    const run = queue[index]!;
    return (
      <tr key={run.key} aria-rowindex={index + 2}>
        <td>
          <RunLink run={run} />
        </td>
        <td className="wide-only">{verdictOf(run).word}</td>
        <td className="wide-only">{outcomeOf(run) ?? "–"}</td>
        <td data-numeric>{formatCount(run.steps)}</td>
        <td data-numeric>{formatPercent(peakOf(run))}</td>
      </tr>
    );
  };
  return (
    <Panel
      title="Least sure"
      about="Open a run, read it, and press Mark. Those that the detector is least sure of come first, since they teach it most."
      flush
      className={styles.long}
      empty={queue.length === 0 && "Every run is marked."}
      actions={
        <>
          <span className="quiet" role="status">
            {formatCount(marked.length)} of {plural(runs.length, "run")} marked ·{" "}
            <a href={hrefOf({ view: "lab", session: undefined, step: undefined })}>Train in the Lab</a>
          </span>
          <Button
            small
            icon={Download}
            disabled={marked.length === 0}
            onClick={() => download("episodes.jsonl", episodeLines(marked, labels))}
          >
            Save marks
          </Button>
        </>
      }
    >
      {error && <Notice tone="bad">{error}</Notice>}
      <table aria-label="Unmarked runs" aria-rowcount={queue.length + 1} className={styles.table}>
        <thead>
          <tr aria-rowindex={1}>
            <th>Run</th>
            <th className="wide-only" style={{ width: 130 }}>
              Verdict
            </th>
            <th className="wide-only" style={{ width: 80 }}>
              Outcome
            </th>
            <th data-numeric style={{ width: 60 }}>
              Steps
            </th>
            <th data-numeric className={styles.chance}>
              Highest chance of trouble
            </th>
          </tr>
        </thead>
        <Rows count={queue.length} height={ROW_HEIGHT} row={row} />
      </table>
    </Panel>
  );
}
