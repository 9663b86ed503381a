import { groupCopies } from "../../session/identity.ts";
import { isLog, logName } from "../store/logs.ts";
import { forgetOpinions } from "../store/opinions.ts";
import { forgetTraces } from "../store/spans.ts";
import { STEERING } from "../store/steering.ts";
import { type Member, tracksOf } from "./groups.ts";
import { FORGOTTEN, tombstoneOf } from "./saving.ts";
import type { Indexed, SessionIndex } from "./session-index.ts";

/** The kind of the document that counts removals, by which a running server learns of them. */
export const REMOVALS = "removals";
const MEMBERS_AT_ONCE = 20;

export function sessionsBefore(index: SessionIndex, time: number): Indexed[] {
  return [...index.sessions().values()].filter(({ summary, members, changedAt }) => {
    // Pushed events exist nowhere else, so they count from their arrival, whatever times they state.
    return summary.updatedAt! < time && (changedAt < time || !members.some(({ file }) => isLog(file.name)));
  });
}

/**
 * Removes sessions from the store, with their copies, events and notes. Transcripts are never touched. A session that
 * is not forgotten `forGood` comes back if its transcript changes. `store.erase` then wipes what was removed.
 */
export async function forget(
  index: SessionIndex,
  sessions: readonly Indexed[],
  { forGood }: { forGood: boolean },
): Promise<void> {
  if (sessions.length === 0) return;
  const { follower } = index;
  const { store } = follower;
  const own = new Set(sessions.flatMap(({ members, hookLog }) => (hookLog ? [...members, hookLog] : members)));
  const notes = new Set(sessions.map(({ summary }) => logName("notes", summary.id)));
  const tracks = new Set(sessions.flatMap(({ members }) => members.flatMap(tracksOf)));
  const wasMoved = (member: Member): boolean =>
    member.file.gone && !member.group && tracksOf(member).some((track) => tracks.has(track));
  const members = groupCopies(index.members(), ({ held }) => held.part.summary)
    .filter((copies) => copies.some((one) => own.has(one) || notes.has(one.file.name) || wasMoved(one)))
    .flat();
  const leaving = new Set(members.map(({ held }) => held));
  const files = [...new Set(members.map(({ file }) => file))];
  const emptied = new Set(files.filter((file) => [...file.sessions.values()].every((held) => leaving.has(held))));
  for (let at = 0; at < members.length; at += MEMBERS_AT_ONCE) {
    await store.write(async (writer) => {
      for (const { file, held, id } of members.slice(at, at + MEMBERS_AT_ONCE)) {
        const isEmptied = emptied.has(file);
        if (held.id !== undefined) await writer.removePart(held.id);
        if (isEmptied && isLog(file.name)) await writer.removeLog(file.name);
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
  await store.write(forgetTraces);
  await follower.dropRemoved();
}
