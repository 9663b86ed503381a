import { createHash } from "node:crypto";
import type { TraceSink } from "../../harness/overseer.ts";
import { messageOf } from "../../trace/input-error.ts";
import { appendLines, dataPath } from "../store/files.ts";

/** A session's id can hold a user's thread id, which is no safe file name. */
export function tracePath(session: string): string {
  const safe = /^[\w-]{1,100}$/.test(session)
    ? session
    : createHash("sha256").update(session).digest("hex").slice(0, 32);
  return dataPath("traces", `${safe}.jsonl`);
}

let warned = false;

/** Appends to a file in the data folder, which the dashboard follows. A full disk does not stop the agent. */
export const dataFolderSink: TraceSink = (session, lines) => {
  try {
    appendLines(tracePath(session), lines, { sync: false });
  } catch (error) {
    if (!warned) process.emitWarning(`Driftwatch cannot write ${tracePath(session)}: ${messageOf(error)}`);
    warned = true;
  }
};
