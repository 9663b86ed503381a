/** Turns changed parts into the rows of joined sessions, for every scope. Any process may do so, one at a time. */

import { searchTagsOf } from "../../live/search.ts";
import { OVER_AFTER, standingOf } from "../../live/state.ts";
import type { Rules } from "../../rules/rules.ts";
import { listTagsOf } from "../../runs/history/listing.ts";
import { recordOf } from "../../runs/history/record.ts";
import { projectFolderOf } from "../../session/project.ts";
import { toldByHooks } from "../agents/told-by-hooks.ts";
import { type JoinedSession, SCOPES } from "../store/catalogue-store.ts";
import { isHookLog, isLog } from "../store/logs.ts";
import type { StoreWriter } from "../store/store.ts";
import { digestOf, groupsOf, type Indexed, joinGroup, timedPart } from "./groups.ts";
import { clansOf, namesOf, withKin } from "./kin.ts";
import { SHARED, scopesIn } from "./scopes.ts";

const MINUTE_MS = 60_000;
/** A session is live until the first of these quiet spells after which it counts as finished. */
const SPELLS_MS = [MINUTE_MS, 31 * MINUTE_MS, OVER_AFTER + MINUTE_MS];

export const keyTag = (key: string): string => `key:${key}`;
/** Any program can push a session, so only transcripts and hooks vouch for the folder that they name. */
export const folderTag = (folder: string): string => `folder:${folder}`;

function liveUntil({ summary, members, hookLog, changedAt }: Indexed): number {
  const session = {
    ...summary,
    ...(hookLog && toldByHooks(timedPart(hookLog.held), timedPart(members[0]!.held))?.standing),
  };
  const spell = SPELLS_MS.find((quiet) => standingOf(session, session.updatedAt! + quiet).state === "finished");
  return spell === undefined ? Number.MAX_SAFE_INTEGER : Math.max(session.updatedAt! + spell, changedAt);
}

function rowOf(indexed: Indexed, scope: number): JoinedSession {
  const { summary, hookLog } = indexed;
  const members = indexed.members.map(({ held }) => held.id!);
  const record = recordOf(digestOf(indexed));
  const tags = [keyTag(summary.key), ...searchTagsOf(summary), ...listTagsOf(record)];
  const folder = projectFolderOf(summary);
  if (folder !== undefined && (!isLog(summary.file) || isHookLog(summary.file))) tags.push(folderTag(folder));
  const id = members[0]! * SCOPES + scope;
  return { id, members, hookLog: hookLog?.held.id, record, tags, liveUntil: liveUntil(indexed) };
}

/** Joins up to `limit` of the parts that wait. `settings` is the hash of those that hold `rules`. */
export async function joinSome(writer: StoreWriter, limit: number, settings: string, rules?: Rules): Promise<void> {
  const { parts, version } = await writer.takeUnjoined(limit);
  if (parts.length === 0) return;
  const [members, scopes] = [await withKin(writer, parts, settings), await scopesIn(writer)];
  const names = new Map<number, string[]>(parts.map((part) => [part, []]));
  for (const member of members) names.set(member.held.id!, namesOf(member));
  await writer.saveKinNames(names);
  const rows = clansOf(members).flatMap((clan) => {
    const isShared = clan.every(({ file }) => isLog(file.name));
    return (isShared ? [{ id: SHARED, covers: isLog }] : scopes).flatMap(({ id, covers }) => {
      return groupsOf(clan.filter(({ file }) => covers(file.name))).map((group) => rowOf(joinGroup(group, rules), id));
    });
  });
  await writer.replaceSessions([...names.keys()], rows, version);
}
