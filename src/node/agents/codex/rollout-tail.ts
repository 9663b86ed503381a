/** Codex's hooks do not say how a call ended. Its rollout does, and is written before they fire. */

import { closeSync, fstatSync, openSync, readSync, statSync } from "node:fs";
import { asObject, type Json, tryParse } from "../../../trace/json.ts";
import { errorCode } from "../../store/files.ts";

/** The line is nearly always among the last. The second size holds the longest output that Codex keeps, escaped. */
const TAILS = [1 << 16, 1 << 23];
const NEWLINE = 10;

function lastLineWith(file: number, mark: string, bytes: number): string | undefined {
  const { size } = fstatSync(file);
  const tail = Buffer.alloc(Math.min(size, bytes));
  readSync(file, tail, 0, tail.length, size - tail.length);
  const at = tail.lastIndexOf(mark);
  const [start, end] = [tail.lastIndexOf(NEWLINE, at), tail.indexOf(NEWLINE, at)];
  const isWhole = at >= 0 && end >= 0 && (start >= 0 || tail.length === size);
  return isWhole ? tail.toString("utf8", start + 1, end) : undefined;
}

/** The payload of a rollout's last line that holds `mark`, or an empty one. Only a `thorough` search reads far back. */
export function lastPayloadWith(rollout: unknown, mark: string, thorough: boolean): Json {
  if (typeof rollout !== "string" || !/[\\/]rollout-[\w-]+\.jsonl$/.test(rollout)) return {};
  let file: number | undefined;
  try {
    if (!statSync(rollout).isFile()) return {};
    file = openSync(rollout, "r");
    let line: string | undefined;
    for (const bytes of thorough ? TAILS : TAILS.slice(0, 1)) line ??= lastLineWith(file, mark, bytes);
    return asObject(asObject(tryParse(line ?? "")).payload);
  } catch (error) {
    // The server may run where the rollout cannot be read. The ending is then unknown.
    if (errorCode(error)) return {};
    throw error;
  } finally {
    if (file !== undefined) closeSync(file);
  }
}
