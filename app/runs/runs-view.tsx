import { Table2, X } from "lucide-react";
import { type ReactNode, useDeferredValue, useMemo } from "react";
import { type Batch, batchOf, type JudgedRun } from "../../src/runs/batch.ts";
import { CAUSES, type ViolationCause } from "../../src/runs/causes.ts";
import { violationOf } from "../../src/runs/gate.ts";
import { batchRemarks, unusualSettings } from "../../src/runs/wording.ts";
import type { SessionSummary } from "../../src/session/session.ts";
import { serverSettings } from "../live/served.ts";
import { usePendingWords } from "../live/store.ts";
import { useStoredSessions } from "../live/stored.ts";
import { whileBusy } from "../stores/activity.ts";
import { queryWith, setFields, useField, useQueryOf } from "../stores/fields.ts";
import { go } from "../stores/place.ts";
import { useSessions } from "../stores/sessions.ts";
import { useSettings } from "../stores/settings.ts";
import { Button, capitalise, FileButton, formatCount, Notice, Panel, Segmented, View } from "../ui/index.ts";
import { ComparePanel } from "./compare-panel.tsx";
import { AGENT_FACETS, filtered, type Run } from "./facets.ts";
import { CommonestPanel, GatePanels } from "./gate-panels.tsx";
import { QueuePanel } from "./queue-panel.tsx";
import styles from "./runs.module.css";
import { RunsTable } from "./runs-table.tsx";
import { addTables, removeTable, useTables } from "./tables.ts";

const ORIGINS = [
  { value: "opened", label: "Opened files" },
  { value: "followed", label: "Followed sessions" },
] as const;
const TABS = ["gate", "compare", "mark"] as const;
/** A followed session that was at work this recently has not ended, and its open call is no fault. */
const AT_WORK_MS = 10 * 60_000;

const isAtWork = ({ turn, updatedAt = 0 }: SessionSummary): boolean =>
  (turn === "working" || turn === "waiting") && Date.now() - updatedAt < AT_WORK_MS;

/** The gate counts a run with incidents as clean unless it was escalated, but it should not look spotless. */
function withResult(run: JudgedRun, ignore: readonly ViolationCause[]): Run {
  const violation = violationOf(run, ignore);
  const spotless = run.incidents.length + run.causes.length === 0;
  const result = violation ? capitalise(violation) : spotless ? "Clean" : "No violation";
  return { ...run, result, violates: violation !== undefined };
}

function Sources({ batch }: { batch: Batch }): ReactNode {
  const [leftOut] = batchRemarks({ ...batch, tables: [] });
  if (!leftOut && batch.tables.length === 0) return null;
  return (
    <ul className={styles.sources}>
      {batch.tables.map((table) => (
        <li key={table.name} data-tone={table.matched === 0 && batch.runs.length > 0 ? "warn" : "neutral"}>
          {batchRemarks({ runs: [], leftOut: { copies: 0, scripted: 0, idle: 0 }, tables: [table] })}
          <Button
            small
            variant="ghost"
            icon={X}
            label={`Remove ${table.name}`}
            onClick={() => removeTable(table.name)}
          />
        </li>
      ))}
      {leftOut && <li>{leftOut}</li>}
    </ul>
  );
}

function GateTab({
  runs,
  ignore,
  unusual,
}: {
  runs: readonly Run[];
  ignore: ViolationCause[];
  unusual: string[];
}): ReactNode {
  const scope = useQueryOf(AGENT_FACETS);
  const gated = useMemo(() => filtered(runs, scope), [runs, scope]);
  const inWords = [...new URLSearchParams(scope)].map(([name, value]) => `the ${name} ${value}`).join(" and ");
  return (
    <>
      <GatePanels runs={gated} ignore={ignore} unusual={unusual} scope={inWords} />
      <CommonestPanel runs={gated} />
      <RunsTable runs={runs} />
    </>
  );
}

/** The gate is worked out in the page, so it takes only so many of the server's sessions. */
const MOST_STORED = 10_000;

export default function RunsView(): ReactNode {
  const sessions = useDeferredValue(useSessions());
  const stored = useStoredSessions(MOST_STORED);
  const pending = usePendingWords();
  const { tables } = useTables();
  const settings = useSettings();
  const [wantedOrigin, wantedTab, ignored, pair] = [
    useField("origin"),
    useField("tab"),
    useField("ignore"),
    useField("pair"),
  ];
  const tab = TABS.find((name) => name === wantedTab) ?? "gate";
  // Runs that were opened to be judged are never mixed with the user's everyday sessions.
  const origins = useMemo(() => {
    const { opened, followed } = sessions;
    return {
      opened: [...opened.values()].filter(({ key }) => !followed.has(key)),
      followed: stored ? [...new Map([...stored, ...followed]).values()].filter((session) => !isAtWork(session)) : [],
    };
  }, [sessions, stored]);
  const choices = ORIGINS.filter(({ value }) => origins[value].length > 0);
  const origin = (choices.find(({ value }) => value === wantedOrigin) ?? choices[0] ?? ORIGINS[0]).value;
  const batch = useMemo(() => batchOf(origins[origin], tables), [origins, origin, tables]);
  const ignore = useMemo(() => CAUSES.filter((cause) => ignored?.split(",").includes(cause)), [ignored]);
  const runs = useMemo(() => batch.runs.map((run) => withResult(run, ignore)), [batch, ignore]);
  // A slider in the Lab does not reach the server.
  const judgedBy = origin === "followed" ? serverSettings() : settings;

  return (
    <View
      title="Runs"
      about="Whether this agent is fit to ship, and better than the last."
      actions={
        <>
          {choices.length > 1 && (
            <Segmented
              label="Which runs"
              options={choices}
              value={origin}
              onChange={(next) => setFields({ origin: next })}
            />
          )}
          <FileButton
            icon={Table2}
            accept=".csv,.tsv,.txt"
            title="A table with the columns session, outcome and task"
            onFile={(blob) => whileBusy(() => addTables([{ name: blob.name, blob }]))}
          >
            Add outcomes
          </FileButton>
          <Segmented
            label="Screen"
            options={TABS}
            value={tab}
            onChange={(next) => go({ query: queryWith({ tab: next, pair: undefined }) })}
          />
        </>
      }
    >
      {settings.rules && !judgedBy.rules && (
        <Notice tone="warn">
          The server judges these sessions without the rules loaded in this page. Open their folder here to apply them.
        </Notice>
      )}
      {origin === "followed" && stored && stored.size >= MOST_STORED && (
        <Notice tone="warn">Only the latest {formatCount(MOST_STORED)} followed sessions count here.</Notice>
      )}
      {pair === undefined && <Sources batch={batch} />}
      {runs.length === 0 && !stored && <p className="quiet">{pending}</p>}
      {runs.length === 0 && stored && (
        <Panel
          title="Release gate"
          empty={`${batch.leftOut.scripted > 0 ? "Scripted examples say nothing about a real agent, and never count." : "No finished runs are open."} Drop a folder of traces anywhere on this page: each session in it is one run.`}
        />
      )}
      {runs.length > 0 && tab === "gate" && (
        <GateTab runs={runs} ignore={ignore} unusual={unusualSettings(judgedBy, ignore)} />
      )}
      {runs.length > 0 && tab === "compare" && <ComparePanel runs={runs} unusual={unusualSettings(judgedBy)} />}
      {runs.length > 0 && tab === "mark" && <QueuePanel runs={runs} />}
    </View>
  );
}
