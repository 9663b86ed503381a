import { groupCopies } from "../../session/identity.ts";
import { isLog, logName, MASKED } from "../store/logs.ts";
import { forgetOpinions } from "../store/opinions.ts";
import { retirePosition } from "../store/positions.ts";
import { forgetTraces } from "../store/spans.ts";
import { STEERING } from "../store/steering.ts";
import type { DataStore } from "../store/store.ts";
import type { Catalogue } from "./catalogue.ts";
import { groupsOf, type Indexed, type Member, tracksOf } from "./groups.ts";
import { withKin } from "./kin.ts";
import { FORGOTTEN, tombstoneOf } from "./saving.ts";

/** The kind of the document that counts removals, by which a running server learns of them. */
export const REMOVALS = "removals";
const MEMBERS_AT_ONCE = 20;
/** How long a retried push is known by its Idempotency-Key. */
const KEYS_KEPT_MS = 24 * 3_600_000;

/** Pushed events exist nowhere else, so they count from their arrival, whatever times they state. */
export const endedBefore = ({ summary, members, changedAt }: Indexed, time: number): boolean =>
  summary.updatedAt! < time && (changedAt < time || !members.some(({ file }) => isLog(file.name)));

/** The members of some sessions, with their copies and notes, and what they were before their files were moved. */
async function membersOf(catalogue: Catalogue, sessions: readonly Indexed[]): Promise<Member[]> {
  const own = sessions.flatMap(({ members, hookLog }) => (hookLog ? [...members, hookLog] : members));
  const ids = new Set(own.map(({ held }) => held.id!));
  const related = await withKin(catalogue.store, [...ids], catalogue.follower.settingsHash);
  const kin = related.filter(({ file }) => catalogue.covers(file.name));
  const counted = new Set(groupsOf(kin).flatMap(({ members }) => members));
  const notes = new Set(sessions.map(({ summary }) => logName("notes", summary.id)));
  const tracks = new Set(sessions.flatMap(({ members }) => members.flatMap(tracksOf)));
  const wasMoved = (member: Member): boolean =>
    member.file.gone && !counted.has(member) && tracksOf(member).some((track) => tracks.has(track));
  return groupCopies(kin, ({ held }) => held.part.summary)
    .filter((copies) => copies.some((one) => ids.has(one.held.id!) || notes.has(one.file.name) || wasMoved(one)))
    .flat();
}

/**
 * Removes sessions from the store, with their copies, events and notes. Transcripts are never touched. A session that
 * is not forgotten `forGood` comes back if its transcript changes. `wipe` must follow.
 */
export async function forget(
  catalogue: Catalogue,
  sessions: readonly Indexed[],
  { forGood }: { forGood: boolean },
): Promise<void> {
  const { store } = catalogue;
  const members = await membersOf(catalogue, sessions);
  const leaving = new Set(members.map(({ held }) => held.id));
  const emptied = new Set<string>();
  for (const name of new Set(members.map(({ file }) => file.name))) {
    if ([...(await store.partIds(name)).values()].every((id) => leaving.has(id))) emptied.add(name);
  }
  for (let at = 0; at < members.length; at += MEMBERS_AT_ONCE) {
    await store.write(async (writer) => {
      for (const { file, held, id } of members.slice(at, at + MEMBERS_AT_ONCE)) {
        const isEmptied = emptied.has(file.name);
        await writer.removePart(held.id!);
        if (isEmptied && isLog(file.name)) {
          await forgetTraces(writer, file.name);
          await writer.removeLog(file.name);
          await writer.put(MASKED, file.name, undefined);
          if (!forGood) await retirePosition(writer, file.name);
        }
        if (isEmptied && (isLog(file.name) || file.gone)) await writer.removeFile(file.name);
        // A session that is pushed again under the same id is a new one.
        if (forGood && !(isEmptied && isLog(file.name)))
          await writer.put(FORGOTTEN, tombstoneOf(held.part.summary), true);
        await writer.put(STEERING, id, undefined);
      }
      await writer.put(REMOVALS, "count", ((await writer.get<number>(REMOVALS, "count")) ?? 0) + 1);
    });
  }
  for (const { id } of members) forgetOpinions(id);
}

/** Ends the removal of sessions: their rows and sums go, and what was removed is overwritten on the disk. */
export async function wipe(catalogue: Catalogue): Promise<void> {
  await catalogue.follower.dropRemoved();
  await catalogue.join();
  await catalogue.store.erase();
}

/** Removes what Driftwatch kept for its own use and no longer needs. None of it is the user's. */
export async function forgetExpired(store: DataStore): Promise<void> {
  const now = Date.now();
  while (await store.write((writer) => writer.forgetPushKeys(now - KEYS_KEPT_MS), "derived"));
  while (await store.write((writer) => writer.forgetExpired(now), "derived"));
}
