/** How far each machine has forwarded each file. A position outlives its log, or the machine would send the file again. */

import { hash } from "node:crypto";
import { FORWARDED_LOGS, type Position } from "../../live/forwarding.ts";
import { REMEMBERED_MS, type StoreReader, type StoreWriter } from "./store.ts";

const POSITIONS = "forwarded";

/** A hash, so that nothing names a session that was forgotten. */
const keyOf = (log: string): string => hash("sha256", JSON.stringify(log)).slice(0, 32);

export const positionOf = (store: StoreReader, log: string): Promise<Position | undefined> =>
  store.get(POSITIONS, keyOf(log));

export const savePosition = (writer: StoreWriter, log: string, position: Position, expires?: number): Promise<void> =>
  writer.put(POSITIONS, keyOf(log), position, expires);

/** Lets the position of a log expire that was removed for its age. If the file is sent again, it is removed again. */
export async function retirePosition(writer: StoreWriter, log: string): Promise<void> {
  const position = log.startsWith(FORWARDED_LOGS) && (await positionOf(writer, log));
  if (position) await savePosition(writer, log, position, Date.now() + REMEMBERED_MS);
}
