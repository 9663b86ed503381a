import { type Standing, standingOf, type Watched } from "./state.ts";

/** Enough to outlast any incident, and small enough to store whole. */
const REMEMBERED = 1000;

export interface Alert<Session> extends Standing {
  id: string;
  session: Session;
}

/**
 * The alerts that nobody has been told of, with the list to pass as `told` next time. What had happened before
 * `since` is old news.
 */
export function newAlerts<Session extends Watched>(
  sessions: Iterable<Session>,
  told: readonly string[],
  since: number,
  now: number,
): { alerts: Alert<Session>[]; told: string[] } {
  const alerts: Alert<Session>[] = [];
  for (const session of sessions) {
    const standing = standingOf(session, now);
    const { alert } = standing;
    if (alert && alert.at >= since && !told.includes(alert.id)) alerts.push({ ...standing, id: alert.id, session });
  }
  return { alerts, told: [...told, ...alerts.map(({ id }) => id)].slice(-REMEMBERED) };
}
