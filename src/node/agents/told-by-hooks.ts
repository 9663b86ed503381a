import type { SessionPart } from "../../session/part.ts";
import type { SessionSummary } from "../../session/session.ts";

/** A call is in the transcript a moment before its hook fires. One that begins this long after the last hook had none. */
const UNHOOKED_AFTER_MS = 60_000;
/** A transcript's last lines can be written a moment after the session's last hook. */
const LAST_LINES_MS = 5000;

export interface ToldByHooks {
  /** Whether the session's hooks still fire, it has ended, or it has gone on without them. */
  hooks: "live" | "ended" | "bypassed";
  /** What a transcript cannot tell: that a permission prompt is up, or that the session has closed. */
  standing?: Pick<SessionSummary, "turn" | "waitingFor">;
}

/** Compares a session's hook log with its transcript, which is the log itself if there is no other. */
export function toldByHooks(log: SessionPart, transcript: SessionPart): ToldByHooks {
  const { turn, waitingFor, updatedAt = 0 } = log.summary;
  const lead = (transcript.summary.updatedAt ?? 0) - updatedAt;
  const standing = { turn, waitingFor };
  if ((transcript.times.at(-1) ?? 0) > updatedAt + UNHOOKED_AFTER_MS) return { hooks: "bypassed" };
  if (turn === "finished") return { hooks: "ended", ...(lead <= LAST_LINES_MS && { standing }) };
  // No hook fires when a person refuses. The transcript then goes on, and closes the call.
  const isAnswered = lead > 0 && (transcript.summary.statuses.pending === 0 || transcript.summary.turn === "ended");
  return { hooks: "live", ...(turn === "waiting" && !isAnswered && { standing }) };
}
