import { memo, type ReactNode } from "react";
import { machineOf } from "../../src/live/forwarding.ts";
import { inWords, type LiveState } from "../../src/live/state.ts";
import { projectOf } from "../../src/session/project.ts";
import type { SessionSummary } from "../../src/session/session.ts";
import { budgetVerdict, endingVerdict, reviewVerdict } from "../../src/session/verdict.ts";
import { Sparkline } from "../charts/sparkline.tsx";
import { titleOf } from "../session/state.ts";
import { relativeTo } from "../session/steps/status.ts";
import { sessionHref } from "../stores/place.ts";
import { TaskActions } from "../task-graph/task-actions.tsx";
import { Badge, capitalise, formatCount, Prose } from "../ui/index.ts";
import { AgentActions, isWaiting } from "./agent-actions.tsx";
import { ContextWarning } from "./context-warning.tsx";
import styles from "./session-card.module.css";
import { lookOf, STATE_LOOKS } from "./states.ts";

interface Props {
  session: SessionSummary;
  state: LiveState;
  reason: string;
  /** Whole minutes since it last moved, so that a card at rest is seldom drawn again. */
  quietMinutes: number;
}

export const SessionCard = memo(function SessionCard({ session, state, reason, quietMinutes }: Props): ReactNode {
  const fault =
    (session.aborted ? undefined : reviewVerdict(session)) ?? endingVerdict(session) ?? budgetVerdict(session);
  const isFault = fault && reason.startsWith(`${fault.word}: `);
  const { word, tone, icon } = isFault ? { ...STATE_LOOKS.failed, ...fault } : lookOf(session, state);
  const version = session.service && session.agentVersion && `version ${session.agentVersion}`;
  const { key, current, context } = session;
  const { by, hooks } = session.following ?? {};
  const finished = state === "finished";
  const hooked = hooks !== undefined && (isWaiting(hooks) || (hooks.live && !finished));
  const isTask = by === "server" && session.format === "task" && !machineOf(session) && session.turn !== "finished";
  return (
    <li className={styles.card} data-state={state}>
      <div className={styles.head}>
        <Badge tone={tone} icon={icon}>
          {word}
        </Badge>
        {fault && !isFault && <Badge tone={fault.tone}>{fault.word}</Badge>}
        {!finished && context && <ContextWarning context={context} />}
        {by === "replay" && <Badge>Replay</Badge>}
        <span className={styles.project} title={session.cwd ?? session.file}>
          {[projectOf(session), version, machineOf(session)].filter(Boolean).join(" · ")}
        </span>
        <span>{quietMinutes < 1 ? "just now" : `${inWords(quietMinutes * 60_000)} ago`}</span>
      </div>
      <h3>
        <a href={sessionHref(key)}>{titleOf(session)}</a>
      </h3>
      {reason && (
        <p className={styles.reason} data-tone={tone}>
          <Prose>{capitalise(isFault ? reason.slice(word.length + 2) : reason)}</Prose>
        </p>
      )}
      <div className={styles.health}>
        <Sparkline values={session.sparkline} tone={state === "stuck" ? tone : "neutral"} />
      </div>
      <p className={styles.step}>
        {current ? (
          <>
            <span>Step {formatCount(session.steps)}</span>
            <b>{current.name}</b>
            <code>{relativeTo(session.cwd, current.label)}</code>
            <span data-tone={current.status === "failed" ? "bad" : "neutral"} className={styles.status}>
              {current.status === "pending" ? "no result yet" : current.status}
            </span>
          </>
        ) : (
          "No steps yet"
        )}
      </p>
      {(hooked || isTask) && (
        <div className={styles.actions}>
          {hooked && <AgentActions session={session.id} hooks={hooks} finished={finished} />}
          {isTask && <TaskActions session={session} />}
          {hooks?.mode && <span className={styles.mode}>{capitalise(hooks.mode)} mode</span>}
        </div>
      )}
    </li>
  );
});
