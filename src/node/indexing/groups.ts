/** Which files' parts make one session. */

import { byAncestor } from "../../session/family.ts";
import { identityOf, withoutCopies } from "../../session/identity.ts";
import type { SessionPart } from "../../session/part.ts";
import { hookedAgentOf } from "../agents/agents.ts";
import { isHookLog } from "../store/logs.ts";
import type { FollowedFile } from "./followed-file.ts";
import type { Held } from "./held.ts";

/** One session of one file. */
export interface Member {
  id: string;
  parent: string | undefined;
  format: string;
  identity: string;
  file: FollowedFile;
  held: Held;
  group?: Group | undefined;
  /** Another file holds the same session, so a change to either may change which one counts. */
  hasTwin?: boolean;
}

export interface Group {
  /** The session, then its sub-agents and notes. Its hook log is the first only if there is no transcript. */
  members: Member[];
  hookLog: Member | undefined;
}

export function memberOf(file: FollowedFile, held: Held): Member {
  const { summary } = held.part;
  return { id: summary.id, parent: summary.parent, format: summary.format, identity: identityOf(summary), file, held };
}

/** A part with the time at which it was last active. */
export function timedPart({ part, changedAt, grew }: Held): SessionPart {
  const { updatedAt = changedAt } = part.summary;
  return { ...part, summary: { ...part.summary, updatedAt: grew ? Math.max(updatedAt, changedAt) : updatedAt } };
}

/** Tells a session whose trace states no id of its own after its file was renamed or moved. */
export function tracksOf({ file: { checkpoint }, held }: Member): string[] {
  const { startedAt, title, steps } = held.part.summary;
  // A stored title is masked and a live one is not, so a start tells more.
  return [`${checkpoint?.inode} ${startedAt ?? title}`, `${checkpoint?.ends} ${checkpoint?.size} ${steps}`];
}

function withoutMoved(members: Member[]): Member[] {
  if (!members.some(({ file }) => file.gone)) return members;
  const present = members.filter(({ file }) => !file.gone);
  const tracks = new Set(present.flatMap(tracksOf));
  const contentOf = ({ identity, held }: Member): string => JSON.stringify([identity, held.part.summary.fingerprint]);
  const contents = new Set(present.filter(({ hasTwin }) => hasTwin).map(contentOf));
  const isMoved = (member: Member): boolean =>
    contents.has(contentOf(member)) ||
    (member.identity === member.held.part.summary.key && tracksOf(member).some((track) => tracks.has(track)));
  return members.filter((member) => !member.file.gone || !isMoved(member));
}

/** Groups members as `analyze` does. Copies of a session are left out. */
export function groupsOf(all: readonly Member[]): Group[] {
  const hookLogs = new Map<string, Member>();
  const others: Member[] = [];
  const twins = new Map<string, Member>();
  for (const member of all) {
    const twin = twins.get(member.identity);
    member.hasTwin = twin !== undefined;
    if (twin) twin.hasTwin = true;
    twins.set(member.identity, member);
    if (isHookLog(member.file.name)) hookLogs.set(member.id, member);
    else others.push(member);
  }
  const transcribed = new Set(others.flatMap(({ format, id }) => (hookLogs.has(id) ? `${format} ${id}` : [])));
  const alone = [...hookLogs.values()].filter(
    ({ id, file }) => !transcribed.has(`${hookedAgentOf(file.name).transcript} ${id}`),
  );
  const counted = withoutCopies(withoutMoved(others), ({ held }) => held.part.summary);
  return byAncestor([...counted, ...alone]).flatMap((members) => {
    const { id, parent, steps } = members[0]!.held.part.summary;
    // A file of notes is not shown without the session that it is about.
    return parent !== undefined && steps === 0 ? [] : { members, hookLog: hookLogs.get(id) };
  });
}
