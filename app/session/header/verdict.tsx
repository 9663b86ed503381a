import type { ReactNode } from "react";
import type { SessionIncident, SessionSummary } from "../../../src/session/session.ts";
import { showStep } from "../../charts/step-link.tsx";
import { capitalise, formatCount, Prose, plural, Row } from "../../ui/index.ts";
import { AdviceButtons } from "../advice-buttons.tsx";
import { asSentence, type SessionState } from "../state.ts";
import { useStanding } from "../use-standing.ts";
import styles from "./verdict.module.css";

function Jump({ step }: { step: number }): ReactNode {
  return (
    <button type="button" className={styles.jump} onClick={() => showStep(step)}>
      step {step}
    </button>
  );
}

/** Where the trouble began, when earlier incidents of the agent lead into this one without a break. */
function onsetOf({ incidents }: SessionSummary, { agent, from }: SessionIncident): number {
  return incidents.reduceRight(
    (onset, earlier) =>
      earlier.agent === agent && earlier.kind !== "rule" && earlier.to >= onset - 1
        ? Math.min(onset, earlier.from)
        : onset,
    from,
  );
}

function reviewLine({ review }: SessionSummary): string {
  const doubts = review.issues.filter(({ severity }) => severity === "medium").length;
  return doubts > 0
    ? `Review finds ${plural(doubts, "thing")} worth a look.`
    : "Review finds no claim that its steps contradict.";
}

/** The answer, and the line beneath it. */
function wording(
  session: SessionSummary,
  { word, tone, incident, cause, silence, stop }: SessionState,
): { headline: ReactNode; detail: ReactNode } {
  const { incidents, steps, statuses, turn, waitingFor, review } = session;
  if (incident) {
    const onset = onsetOf(session, incident);
    return {
      headline: (
        <>
          {word}
          {incident.from > 0 && (
            <>
              {incident.kind === "rule" ? " at" : " since"} <Jump step={incident.from} />
            </>
          )}
          {incident.kind === "rework" ? ". " : ": "}
          <Prose>{asSentence(incident.finding)}</Prose>
        </>
      ),
      detail: (
        <>
          {incident.escalated && <strong className={styles.escalated}>Needs a person. </strong>}
          {onset > 0 && onset < incident.from && (
            <>
              The trouble began at <Jump step={onset} />.{" "}
            </>
          )}
          <strong>{capitalise(incident.advice.name)}:</strong> <Prose>{incident.advice.text}</Prose>
        </>
      ),
    };
  }
  if (cause) {
    return {
      headline: (
        <>
          {word}
          {cause.step && (
            <>
              {" "}
              at <Jump step={cause.step} />
            </>
          )}
          : <Prose>{cause.text}</Prose>
        </>
      ),
      detail:
        cause.text !== review.issues[0]?.detail ? (
          "The run ended before its work was done."
        ) : (
          <>
            {!review.fresh && "That was in an earlier turn. "}
            <strong>Tell the agent:</strong> {review.issues[0]?.fix_hint}
          </>
        ),
    };
  }
  if (stop) return { headline: asSentence(stop), detail: "A new prompt starts it again." };
  if (turn === "waiting")
    return {
      headline: `${word}.`,
      detail: (
        <span className={styles.question} title={waitingFor}>
          {waitingFor}
        </span>
      ),
    };
  if (silence)
    return {
      headline: `${silence}.`,
      detail: "The agent may be waiting for a permission, working on something slow, or hung.",
    };
  if (steps === 0)
    return { headline: "No steps to judge.", detail: "A step is a tool call, and this session holds none." };
  if (tone === "info") {
    return { headline: `${word}.`, detail: "The latest steps look unsteady, but not enough to step in." };
  }
  const last = incidents.at(-1);
  if (last) {
    return {
      headline: (
        <>
          {word} after <Jump step={Math.max(1, last.to)} />.
        </>
      ),
      detail: (
        <>
          From <Jump step={Math.max(1, last.from)} />: <Prose>{asSentence(last.finding)}</Prose>
          {!last.recovered && " Nothing since shows that this was put right."}
          {incidents.length > 1 && ` ${plural(incidents.length, "incident")} in all.`}
        </>
      ),
    };
  }
  const failures =
    statuses.failed > 0 ? `${plural(statuses.failed, "call")} failed, with no pattern worth stepping in for. ` : "";
  return {
    headline: `${word}: no incident in ${plural(steps, "step")}.`,
    detail: failures + reviewLine(session),
  };
}

export function Verdict({ session, partial }: { session: SessionSummary; partial: boolean }): ReactNode {
  const state = useStanding(session);
  const { headline, detail } = partial
    ? {
        headline: "Analysing…",
        detail: `${formatCount(session.steps)} steps and ${plural(session.incidents.length, "incident")} so far.`,
      }
    : wording(session, state);
  return (
    <section aria-label="Verdict" className={styles.verdict} data-tone={state.tone}>
      <state.icon />
      <h2 aria-live="polite">{headline}</h2>
      <p>{state.tolerated ? "You marked this pattern as not a problem. Undo that under Incidents." : detail}</p>
      <Row>{state.incident && <AdviceButtons session={session} incident={state.incident} />}</Row>
    </section>
  );
}
