/**
 * A judge's opinions on the sessions that the server follows, by session id. They are plain files, so that any command
 * or thread can read them without opening the database.
 */

import { existsSync } from "node:fs";
import { isObject, tryParse } from "../../trace/json.ts";
import type { KeptOpinion } from "../../trace/source.ts";
import { appendLines, dataPath, readText, removeFile } from "./files.ts";

const VERSION = 1;

function pathOf(session: string): string {
  // Every command that reads a trace loads this file, and few of them need to hash.
  const { createHash } = process.getBuiltinModule("node:crypto");
  return dataPath("opinions", `${createHash("sha256").update(session).digest("hex").slice(0, 32)}.jsonl`);
}

function isOpinion(line: unknown): line is KeptOpinion {
  if (!isObject(line) || line.version !== VERSION) return false;
  const { step, stuck, mark, reason, model } = line;
  return [step, stuck].every(Number.isFinite) && [mark, reason, model].every((text) => typeof text === "string");
}

/** A line that a crash cut short was never observed, and is passed over. */
export function keptOpinions(session: string): KeptOpinion[] {
  // A data folder that cannot be entered must not stop a command that has no other use for it.
  if (!existsSync(dataPath("opinions"))) return [];
  const path = pathOf(session);
  return existsSync(path) ? (readText(path) ?? "").split("\n").map(tryParse).filter(isOpinion) : [];
}

export function keepOpinion(opinion: KeptOpinion): void {
  appendLines(pathOf(opinion.session), [{ version: VERSION, ...opinion }], { sync: false });
}

export function forgetOpinions(session: string): void {
  removeFile(pathOf(session));
}
