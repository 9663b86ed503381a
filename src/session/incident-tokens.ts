import type { SessionIncident } from "./session.ts";

/**
 * The tokens spent in incidents, with each step counted once: rework reaches back over earlier incidents. Where two
 * overlap in part, the later one's tokens are taken to be spread evenly over its steps.
 */
export function tokensInIncidents(incidents: readonly SessionIncident[]): number {
  const countedTo = new Map<number, number>();
  let total = 0;
  for (const { agent, from, to, tokens } of incidents.toSorted((a, b) => a.from - b.from || b.to - a.to)) {
    const start = Math.max(from, (countedTo.get(agent) ?? -1) + 1);
    if (tokens === undefined || start > to) continue;
    total += (tokens * (to - start + 1)) / (to - from + 1);
    countedTo.set(agent, to);
  }
  return Math.round(total);
}
