import { summarise } from "../monitor/assessment.ts";
import type { SessionIncident, SessionSummary } from "../session/session.ts";
import { isUnattended } from "../session/unattended.ts";
import { budgetVerdict, endingVerdict, reviewVerdict, type Verdict } from "../session/verdict.ts";

/** In the wall's order. The first four need a person. */
export const LIVE_STATES = ["stuck", "failed", "waiting", "silent", "working", "finished"] as const;
export type LiveState = (typeof LIVE_STATES)[number];

export interface Standing {
  state: LiveState;
  /** Why, in plain words. Empty while all is well. */
  reason: string;
  /**
   * Worth interrupting a person for. `id` stays the same for as long as the cause lasts. It is `shareable` if
   * an outage could explain it, which none can do for a question, a budget or bad conduct.
   */
  alert?: { id: string; at: number; shareable?: true } | undefined;
  /** The id of another alert that this one makes needless. */
  covers?: string | undefined;
}

const MINUTE = 60_000;
/** Longer than Claude Code's default limit for a command (two minutes), and than nearly any model request. */
const SILENT_AFTER = 5 * MINUTE;
/** An agent that has replied is shown as waiting for this long, and as finished after that. */
const REPLY_STANDS_FOR = 30 * MINUTE;
/** Where a trace does not mark the end of a turn, words that no call has followed for this long are the last. */
const LAST_WORDS_AFTER = MINUTE;
/** Traces seldom record a closed terminal, so a session this quiet counts as finished. It is longer than a night. */
export const OVER_AFTER = 12 * 60 * MINUTE;

export function needsPerson(state: LiveState): boolean {
  return state !== "working" && state !== "finished";
}

/** "12 minutes", "3 hours", "5 days" */
export function inWords(ms: number): string {
  const minutes = Math.floor(ms / MINUTE);
  if (minutes < 120) return minutes === 1 ? "1 minute" : `${minutes} minutes`;
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)} hours` : `${Math.floor(minutes / (24 * 60))} days`;
}

function openIncident({ incidents, following }: SessionSummary): SessionIncident | undefined {
  return incidents.findLast(({ open, fingerprint }) => open && !following?.tolerated?.includes(fingerprint));
}

const reasonOf = ({ word, cause }: Verdict): string => `${word}: ${cause?.text.replace(/\.$/, "")}`;

const isMisconduct = ({ issues }: SessionSummary["review"]): boolean =>
  issues[0]?.rule === "bypass" || issues[0]?.rule === "destructive";

/** A failed review or a bad ending that the person has yet to answer. */
function freshFailure(session: SessionSummary, quiet: number): Verdict | undefined {
  const { review, turn } = session;
  const hasStopped = turn !== "working" || quiet >= LAST_WORDS_AFTER;
  if (review.fresh && (hasStopped || isMisconduct(review))) return reviewVerdict(session);
  return hasStopped ? endingVerdict(session) : undefined;
}

/** Whether nothing more is expected of it. */
function isOver(session: SessionSummary, quiet: number): boolean {
  const { turn, format, current } = session;
  if (turn === "finished") return true;
  // A terminal may have been closed with its question open. A task's or a service's question stands until answered.
  if (!isUnattended(session)) return quiet > OVER_AFTER && !(turn === "waiting" && format === "task");
  if (turn !== "working") return turn === "ended";
  return quiet > (current?.status === "pending" ? OVER_AFTER : REPLY_STANDS_FOR);
}

/** How a session stands at the time `now`. The Monitor has no clock, so silence is judged here. */
export function standingOf(session: SessionSummary, now: number): Standing {
  const { key, turn, current, startedAt, updatedAt = 0 } = session;
  const quiet = now - updatedAt;
  const incident = openIncident(session);
  const alert = (cause: string, at = updatedAt): Standing["alert"] => ({ id: `${key} ${startedAt} ${cause}`, at });
  const shareable = (cause: string, isOwn: boolean): Standing["alert"] =>
    isOwn ? alert(cause) : { ...alert(cause)!, shareable: true };
  const stuck = incident && shareable(`incident ${incident.raisedAt}`, incident.kind === "rule");

  if (session.aborted) return { state: "finished", reason: `Aborted: ${session.aborted}` };
  const failure = freshFailure(session, quiet);
  const failed = failure && {
    reason: reasonOf(failure),
    alert: shareable(`${failure.word} ${session.review.since}`, isMisconduct(session.review)),
  };
  const budget = budgetVerdict(session);
  const overspent = budget && { reason: reasonOf(budget), alert: alert(`budget ${session.following!.overrun!.times}`) };
  const stop = session.following?.hooks?.stop;
  const stopped = stop?.delivered ? stop.reason.replace(/\.$/, "") : "";
  if (isOver(session, quiet)) {
    // Nobody has seen a production run end, so a bad end is shown for as long as a reply would be.
    const isNews = isUnattended(session) && quiet < REPLY_STANDS_FOR;
    const fault = reviewVerdict(session) ?? endingVerdict(session);
    if (fault) return { state: failed && isNews ? "failed" : "finished", reason: reasonOf(fault), ...failed };
    if (overspent) return { state: "finished", ...overspent };
    if (!incident) return { state: "finished", reason: stopped };
    const reason = `Ended while stuck: ${summarise(incident)}`;
    const isUntold = isNews && incident.kind !== "rework";
    return { state: "finished", reason, alert: isUntold ? stuck : undefined };
  }
  if (stopped) {
    // What made Driftwatch stop it is worth an alert. A person's own stop is not.
    const cause = incident && incident.kind !== "rework" ? stuck : overspent?.alert;
    return { state: "waiting", reason: stopped, alert: cause };
  }
  if (turn === "waiting") {
    const reason = session.waitingFor || "Waiting for an answer";
    // A task's question is about its failures, so they need no second alert once a person has answered.
    const covers = session.format === "task" ? stuck?.id : undefined;
    return { state: "waiting", reason, alert: alert(`waiting ${session.steps}`), covers };
  }
  if (failed && (turn !== "working" || !incident)) return { state: "failed", ...failed };
  if (overspent && (!incident || incident.kind === "rework") && quiet < SILENT_AFTER)
    return { state: "failed", ...overspent };
  // Rework is found in the person's own complaints, so it is shown without an alert.
  if (incident?.kind === "rework") {
    const state = turn !== "ended" ? "working" : quiet < REPLY_STANDS_FOR ? "waiting" : "finished";
    if (state !== "working" || quiet < SILENT_AFTER) return { state, reason: summarise(incident) };
  } else if (incident) return { state: "stuck", reason: summarise(incident), alert: stuck };
  // Gemini CLI and Codex begin their transcripts when they are opened.
  const isUnprompted = session.title === undefined && session.steps === 0 && !isUnattended(session);
  if (turn === "ended" || isUnprompted) {
    return quiet < REPLY_STANDS_FOR
      ? { state: "waiting", reason: turn === "ended" ? "It has replied" : "It has had no prompt yet" }
      : { state: "finished", reason: "" };
  }
  if (quiet < SILENT_AFTER) return { state: "working", reason: "" };
  // In a transcript a permission prompt looks the same as a hang, so the reason names neither.
  if (current?.status !== "pending") return { state: "silent", reason: `No activity for ${inWords(quiet)}` };
  const reason = `No result for ${inWords(quiet)}`;
  return { state: "silent", reason, alert: alert(`silent ${current.step}`, updatedAt + SILENT_AFTER) };
}
