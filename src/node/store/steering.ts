import type { AgentStop, Steering } from "../../monitor/steering.ts";
import { REMEMBERED_MS, type StoreWriter } from "./store.ts";

/** The kind of the documents that hold waiting notes and standing stops, by session. */
export const STEERING = "steering";

export const stopAskedBy = (person = "you"): AgentStop => ({
  reason: `Stopped by ${person}, from the Driftwatch page.`,
  delivered: false,
});

/** Gives what is stored afterwards. A session with nothing waiting has no document. */
export async function changeSteering(
  writer: StoreWriter,
  session: string,
  change: (before: Steering) => Steering,
): Promise<Steering | undefined> {
  const after = change((await writer.get<Steering>(STEERING, session)) ?? { notes: [] });
  const kept = after.stop || after.notes.length > 0 ? after : undefined;
  const isDelivered = after.notes.length === 0 && after.stop?.delivered;
  await writer.put(STEERING, session, kept, isDelivered ? Date.now() + REMEMBERED_MS : undefined);
  return kept;
}
