import { type ReactNode, useDeferredValue, useState } from "react";
import type { TaskView } from "../../src/driver/task-view.ts";
import { machineOf } from "../../src/live/forwarding.ts";
import type { SessionSummary } from "../../src/session/session.ts";
import { area } from "../engine/pool.ts";
import { useQuery } from "../engine/use-query.ts";
import { useCursor, useSessions } from "../stores/sessions.ts";
import { Badge, Notice, Panel, Segmented, type Tone } from "../ui/index.ts";
import { Fuel, Invariants, Profile, Surprise } from "./gauges.tsx";
import { PlanGraph } from "./plan-graph.tsx";
import { TaskActions } from "./task-actions.tsx";
import styles from "./task-graph-panel.module.css";
import { useCompanions } from "./use-companions.ts";

const STATUSES: Record<TaskView["status"], [string, Tone]> = {
  planning: ["Planning", "neutral"],
  running: ["Running", "neutral"],
  verifying: ["Verifying", "neutral"],
  waiting: ["Waiting for a person", "info"],
  done: ["Verified", "good"],
  unverified: ["Done, not verified", "warn"],
  aborted: ["Aborted", "bad"],
};

function Plans({ view: { plans } }: { view: TaskView }): ReactNode {
  // A choice lasts until there is a newer plan to show.
  const [choice, setChoice] = useState({ index: 0, among: 0 });
  const index = choice.among === plans.length ? choice.index : plans.length - 1;
  const plan = plans[index];
  if (!plan) return <p className={styles.hint}>No plan has been compiled yet.</p>;
  const options = plans.map(({ version }, value) => ({ value, label: `Plan ${version}` }));
  return (
    <>
      {plans.length > 1 && (
        <div>
          <Segmented
            label="Plan version"
            options={options}
            value={index}
            onChange={(index) => setChoice({ index, among: plans.length })}
          />
        </div>
      )}
      <PlanGraph key={index} plan={plan} />
      {plan.dropped && <p className={styles.hint}>Given up: {plan.dropped}</p>}
      {plan.sketched && (
        <p className={styles.hint}>
          This trace does not hold the plan, so these are the steps that ran. Open the workspace's folder for the rest.
        </p>
      )}
    </>
  );
}

export default function TaskPanel({ session }: { session: SessionSummary }): ReactNode {
  const step = useCursor();
  const followed = useSessions(({ followed }) => followed.has(session.key));
  const described = useQuery(async (engine, key) => (await area(engine, "task")).describesItself(key), []).data;
  const { files, error: unread } = useCompanions(session, described === false);
  const { data, error } = useQuery(
    async (engine, key) => (await area(engine, "task")).task(key, step, files),
    [step, files],
  );
  const view = useDeferredValue(data);
  if (!view) return <Panel title="Task graph" empty={error} />;
  const [word, tone] = STATUSES[view.status];
  const problem = unread ?? view.problems[0];
  return (
    <Panel
      title="Task graph"
      about={`The plan and its progress${step < session.steps ? ` after step ${step}` : ""}. Select a step for its attempts.`}
      actions={
        <>
          <Badge tone={tone}>{word}</Badge>
          {followed && !machineOf(session) && <TaskActions session={session} />}
        </>
      }
    >
      {view.goal && view.goal !== session.title && <p className={styles.goal}>{view.goal}</p>}
      {view.question && <Notice tone="info">{view.question}</Notice>}
      {problem && <Notice>{problem}</Notice>}
      <Plans view={view} />
      <div className={styles.sections}>
        <div>
          <Fuel view={view} />
          <Invariants view={view} />
          <Profile view={view} unknown={!view.limits.stated && !files} />
        </div>
        <div>
          <Surprise view={view} />
        </div>
      </div>
    </Panel>
  );
}
