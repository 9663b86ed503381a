import { plural } from "../../trace/plural.ts";

export interface AffectedSession {
  key: string;
  id: string;
  version: string | undefined;
  /** When it was found to be affected. */
  at: number;
}

/** One cause that has become common in one service's sessions. */
export interface Outage {
  id: string;
  /** Empty for sessions that name no service and no project. */
  service: string;
  clause: string;
  since: number;
  clearedAt?: number | undefined;
  /** How many sessions it has affected. */
  sessions: number;
  versions: string[];
  /** The latest of those sessions, oldest first. */
  latest: AffectedSession[];
}

const NAMED_VERSIONS = 3;
const clock = (time: number): string => new Date(time).toTimeString().slice(0, 5);

function onVersions(versions: readonly string[]): string {
  const named = versions.filter(Boolean);
  if (named.length === 0) return "";
  if (versions.length === 1) return `, all on ${named[0]}`;
  const others = versions.length > Math.min(named.length, NAMED_VERSIONS) ? ["others"] : [];
  return `, on ${new Intl.ListFormat("en-GB").format([...named.slice(0, NAMED_VERSIONS), ...others])}`;
}

/** "`issue_refund` has failed with 503 in 40 sessions since 14:02, all on 1.1", in local time. */
export function describeOutage({ clause, sessions, since, clearedAt, versions }: Outage): string {
  const extent = plural(sessions, "session");
  if (clearedAt === undefined) return `${clause} in ${extent} since ${clock(since)}${onVersions(versions)}`;
  const past = clause.replace(/ ha(?:s|ve) /, " had ");
  return `Cleared at ${clock(clearedAt)}. ${past} in ${extent} since ${clock(since)}${onVersions(versions)}`;
}
