import type { Outage } from "../runs/outages/outage.ts";
import type { SessionSummary } from "../session/session.ts";
import { isUnattended } from "../session/unattended.ts";
import { type Standing, standingOf } from "./state.ts";

/** Alerts that still stand are all remembered, and this many others, in case they stand again. */
const REMEMBERED = 1000;

/** A production run's alert waits this long, which gives the server time to find an outage that explains it. */
const OUTAGE_FOUND_IN = 15_000;

export interface Alert extends Standing {
  id: string;
  session: SessionSummary;
}

/**
 * The alerts that nobody has been told of, with the list to pass as `told` next time. What happened before
 * `since` gives no alert, and nor does what one of the `outages` explains.
 */
export function newAlerts(
  sessions: Iterable<SessionSummary>,
  told: readonly string[],
  since: number,
  now: number,
  outages: readonly Outage[] = [],
): { alerts: Alert[]; told: string[] } {
  const alerts: Alert[] = [];
  const known = new Set(told);
  const standing = new Set<string>();
  const explainedUntil = new Map<string, number>();
  for (const { latest, clearedAt = Number.POSITIVE_INFINITY } of outages)
    for (const { key } of latest) explainedUntil.set(key, Math.max(clearedAt, explainedUntil.get(key) ?? 0));
  for (const session of sessions) {
    const present = standingOf(session, now);
    const { alert, covers } = present;
    if (covers) standing.add(covers);
    if (!alert || (alert.at < since && !known.has(alert.id))) continue;
    const isExplained = alert.shareable && alert.at <= (explainedUntil.get(session.key) ?? -1);
    const isUntold = !known.has(alert.id) && !isExplained;
    if (isUntold && alert.shareable && isUnattended(session) && now - alert.at < OUTAGE_FOUND_IN) continue;
    if (isUntold) alerts.push({ ...present, id: alert.id, session });
    standing.add(alert.id);
  }
  return { alerts, told: [...told.filter((id) => !standing.has(id)).slice(-REMEMBERED), ...standing] };
}
