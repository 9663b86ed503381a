import type { Problem } from "../../src/session/family.ts";
import { wasFound } from "../../workers/found.ts";

/** The message of every file in no known format ends with the same long list. */
export const FORMATS = / Driftwatch reads .*$/;
const MEANT_AS_TRACE = /\.(?:jsonl|ndjson|traj|eval)(?:\.\w+)?$/i;

/** A file that is no trace, and only lay in a folder with some. That is no fault. */
export function isStray({ file, message }: Problem): boolean {
  return FORMATS.test(message) && wasFound(file) && !MEANT_AS_TRACE.test(file);
}
