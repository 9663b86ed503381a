/** Which files' parts make one session. */

import type { Rules } from "../../rules/rules.ts";
import type { Digest } from "../../session/digest.ts";
import { byAncestor } from "../../session/family.ts";
import { identityOf, withoutCopies } from "../../session/identity.ts";
import { joinCosts, joinParts } from "../../session/join.ts";
import type { SessionPart } from "../../session/part.ts";
import type { SessionSummary } from "../../session/session.ts";
import { hookedAgentOf } from "../agents/agents.ts";
import { isHookLog } from "../store/logs.ts";
import type { FileCheckpoint, FiledPart, StoredPart } from "../store/session-store.ts";

/** One session of one file. */
export interface Member {
  id: string;
  parent: string | undefined;
  format: string;
  identity: string;
  file: { name: string; gone: boolean; checkpoint: FileCheckpoint | undefined };
  /** `id` is the part's in the store, once it is saved. */
  held: StoredPart & { id: number | undefined };
  group?: Group | undefined;
  /** Another file holds the same session, so a change to either may change which one counts. */
  hasTwin?: boolean;
}

export interface Group {
  /** The session, then its sub-agents and notes. Its hook log is the first only if there is no transcript. */
  members: Member[];
  hookLog: Member | undefined;
}

/** A session, with the files that it was joined from. */
export interface Indexed extends Group {
  summary: SessionSummary;
  /** When any of its files last changed for it. */
  changedAt: number;
}

export function memberOf(file: Member["file"], held: Member["held"]): Member {
  const { summary } = held.part;
  return { id: summary.id, parent: summary.parent, format: summary.format, identity: identityOf(summary), file, held };
}

/** `settings` is the hash of those that this process judges by. */
export function storedMember(stored: FiledPart, settings: string): Member {
  const { file: name, checkpoint } = stored;
  // The moves in a log of rules mean nothing under other rules.
  if (checkpoint?.settings !== settings) stored.part.ruleLog = undefined;
  return memberOf({ name, checkpoint, gone: checkpoint?.gone === true }, stored);
}

/** A part with the time at which it was last active. */
export function timedPart({ part, changedAt, grew }: StoredPart): SessionPart {
  const { updatedAt = changedAt } = part.summary;
  return { ...part, summary: { ...part.summary, updatedAt: grew ? Math.max(updatedAt, changedAt) : updatedAt } };
}

/** Tells a session after its file was renamed or moved, where its identity cannot. */
export function tracksOf({ identity, id, file: { checkpoint }, held }: Member): string[] {
  const { key, startedAt, title, steps } = held.part.summary;
  // A fork's start, and so its identity, depends on how much of it is found to be a copy.
  if (identity !== key) return checkpoint?.head?.first ? [`${checkpoint.inode} ${id} ${checkpoint.head.time}`] : [];
  // A stored title is masked and a live one is not, so a start tells more.
  return [`${checkpoint?.inode} ${startedAt ?? title}`, `${checkpoint?.ends} ${checkpoint?.size} ${steps}`];
}

function withoutMoved(members: Member[]): Member[] {
  if (!members.some(({ file }) => file.gone)) return members;
  const present = members.filter(({ file }) => !file.gone);
  const tracks = new Map(present.flatMap((member) => tracksOf(member).map((track) => [track, member.identity])));
  const contentOf = ({ identity, held }: Member): string => JSON.stringify([identity, held.part.summary.fingerprint]);
  const contents = new Set(present.filter(({ hasTwin }) => hasTwin).map(contentOf));
  // Of two with one identity the fuller counts, since an old backup can get the inode of a file that was deleted.
  const isMoved = (member: Member): boolean =>
    contents.has(contentOf(member)) ||
    tracksOf(member).some((track) => tracks.has(track) && tracks.get(track) !== member.identity);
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

export function joinGroup(group: Group, rules: Rules | undefined): Indexed {
  const { members, hookLog } = group;
  const { summary } = joinParts(
    members.map(({ held }) => timedPart(held)),
    rules,
  );
  // Nothing more can happen in a transcript that has gone.
  if (members[0]!.file.gone) Object.assign(summary, { turn: "finished", waitingFor: undefined });
  const changedAt = members.reduce((last, { held }) => Math.max(last, held.changedAt), hookLog?.held.changedAt ?? 0);
  return { members, hookLog, summary, changedAt };
}

export function digestOf({ summary, members }: Indexed): Digest {
  return { summary, ...joinCosts(members.map(({ held }) => held.part)) };
}
