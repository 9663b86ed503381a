import { type ReactNode, useCallback, useEffect, useState } from "react";
import { type QueueOverview, type Rates, type ReviewRun, resultOf } from "../../src/review/run.ts";
import { useMay } from "../live/access.ts";
import { isAway, useLive, usePendingWords } from "../live/store.ts";
import { setFields, useField } from "../stores/fields.ts";
import { usePlace } from "../stores/place.ts";
import {
  formatCount,
  formatPercent,
  formatTime,
  messageOf,
  Notice,
  Panel,
  Stat,
  Stats,
  showPanel,
  View,
} from "../ui/index.ts";
import { desk, type Submission } from "./desk.ts";
import { FailedSessions } from "./failed-sessions.tsx";
import styles from "./review.module.css";
import { RunPanel } from "./run-panel.tsx";
import { OutcomeBadge } from "./stages.tsx";
import { Examples, TaskForm } from "./task-form.tsx";

/** Other tabs and programs add runs and decisions too. */
const REFRESH_MS = 5000;

/** The run may be off screen, where nobody would see it change. */
function revealRun(): void {
  requestAnimationFrame(() => showPanel("Run"));
}

/** A run can arrive after the user has left for another view. */
function choose(run: string): void {
  if (usePlace.getState().view === "review") setFields({ run });
}

export default function ReviewView(): ReactNode {
  const [overview, setOverview] = useState<QueueOverview>();
  const chosen = useField("run");
  const [submitted, setSubmitted] = useState<ReviewRun>();
  const [busy, setBusy] = useState(false);
  const [problem, setProblem] = useState<string>();
  const [unreachable, setUnreachable] = useState<string>();

  const mayRun = useMay("owner");
  const refresh = useCallback(async (): Promise<void> => {
    try {
      const latest = await desk.overview();
      setOverview(latest);
      setUnreachable(undefined);
    } catch (error) {
      setUnreachable(`The queue could not be read: ${messageOf(error)}`);
    }
  }, []);
  useEffect(() => {
    void refresh();
    const timer = setInterval(() => isAway(useLive.getState()) || refresh(), REFRESH_MS);
    return () => clearInterval(timer);
  }, [refresh]);

  // The first real task that waits is chosen once, since the run on screen must never change under someone who is about to decide.
  const first = overview?.runs.find((run) => isWaiting(run) && !run.scripted)?.id;
  useEffect(() => {
    if (chosen === undefined && first !== undefined) choose(first);
  }, [chosen, first]);

  const attempt = async (action: Promise<unknown>): Promise<void> => {
    setProblem(undefined);
    await action.catch((error) => setProblem(messageOf(error)));
    await refresh();
  };
  const submit = async (submission: Submission): Promise<void> => {
    let shown = false;
    const show = (run: ReviewRun): void => {
      setSubmitted(run);
      if (!shown) choose(run.id);
      shown = true;
    };
    setSubmitted(undefined);
    setBusy(true);
    await attempt(desk.submit(submission, show));
    setBusy(false);
    revealRun();
  };

  const runs = overview?.runs ?? [];
  const fresh = submitted !== undefined && submitted.id === chosen;
  const run = fresh && busy ? submitted : runs.find(({ id }) => id === chosen);
  const finished = runs.filter((each) => !isWaiting(each));
  const pending = usePendingWords();
  const list = {
    chosen,
    onChoose(id: string): void {
      choose(id);
      revealRun();
    },
  };
  return (
    <View title="Review" about="Sessions that failed their review, and tasks that wait for your decision.">
      {(problem ?? unreachable) && <Notice tone="bad">{problem ?? unreachable}</Notice>}
      <div className={styles.desk}>
        <div>
          <RunList
            title="Queue"
            empty={overview ? "Nothing is waiting for you." : pending}
            runs={runs.filter(isWaiting)}
            {...list}
          />
          {mayRun && <TaskForm busy={busy} onSubmit={submit} />}
          {mayRun && <Examples busy={busy} onSubmit={submit} />}
          {finished.length > 0 && <RunList title="History" runs={finished} {...list} />}
          {overview && overview.rates.runs > 0 && <RatesPanel rates={overview.rates} />}
        </div>
        <div>
          {run && (
            <RunPanel
              key={run.id}
              run={run}
              fresh={fresh}
              running={fresh && busy}
              onDecide={(decision) => attempt(desk.decide(run.id, decision))}
            />
          )}
          {!run && chosen !== undefined && overview && !busy && (
            <Panel title="Run" empty="That run is not in this queue." />
          )}
          <FailedSessions />
        </div>
      </div>
    </View>
  );
}

const isWaiting = (run: ReviewRun): boolean => resultOf(run).waiting;

function RatesPanel({ rates }: { rates: Rates }): ReactNode {
  return (
    <Panel
      title="Rates"
      about={rates.scripted ? "Of scripted runs, which say nothing about a model." : "Scripted runs are left out."}
    >
      <Stats>
        <Stat label="Runs" value={formatCount(rates.runs)} />
        <Stat label="Completed unattended" value={formatPercent(rates.auto_completed ?? undefined)} />
        <Stat label="Escalated" value={formatPercent(rates.escalated ?? undefined)} />
        <Stat label="Retries a run" value={rates.mean_retries?.toFixed(2)} />
        <Stat label="Mean confidence" value={rates.mean_confidence?.toFixed(2) ?? "–"} />
      </Stats>
    </Panel>
  );
}

interface RunListProps {
  title: string;
  empty?: string;
  runs: readonly ReviewRun[];
  chosen: string | undefined;
  onChoose(id: string): void;
}

function RunList({ title, empty, runs, chosen, onChoose }: RunListProps): ReactNode {
  return (
    <Panel title={title} empty={runs.length === 0 && empty} flush>
      <ul className={styles.list}>
        {runs.map((run) => (
          <li key={run.id}>
            <button type="button" aria-current={run.id === chosen} onClick={() => onChoose(run.id)}>
              <span>
                <b>{run.task.text.slice(0, 200)}</b>
                <small>
                  {formatTime(run.started)}
                  {run.scripted && " · scripted"}
                </small>
              </span>
              <OutcomeBadge run={run} />
            </button>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
