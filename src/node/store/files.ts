import {
  closeSync,
  existsSync,
  fchmodSync,
  fchownSync,
  fdatasyncSync,
  fstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  realpathSync,
  renameSync,
  statSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve, sep } from "node:path";
import { InputError, messageOf } from "../../trace/input-error.ts";
import { isObject, type Json, tryParse } from "../../trace/json.ts";
import { decodeText } from "../../trace/text.ts";

// Traces hold secrets, so what Driftwatch creates is for its owner alone.
const PRIVATE_FOLDER = 0o700;
const PRIVATE_FILE = 0o600;
const NEWLINE = 10;

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** Node's message without its code and system call: "no such file or directory". */
export function causeOf(error: unknown): string {
  return messageOf(error).replace(/^\w+: ([^,]*).*/s, "$1");
}

/** Deletes a file, if there is one. */
export function removeFile(path: string): void {
  try {
    unlinkSync(path);
  } catch (error) {
    if (errorCode(error) !== "ENOENT") throw error;
  }
}

/** A path in the data folder: `DRIFTWATCH_HOME`, else `~/.driftwatch`. Nothing is created until it is written. */
export function dataPath(...parts: string[]): string {
  return resolve(process.env.DRIFTWATCH_HOME || resolve(homedir(), ".driftwatch"), ...parts);
}

/** A path with every link resolved, as far as it exists. */
export function realPath(path: string): string {
  const isEnd = existsSync(path) || dirname(path) === path;
  return isEnd ? realpathSync(path) : join(realPath(dirname(path)), basename(path));
}

/** Whether an absolute path is a folder or lies below it. */
export const isInside = (path: string, folder: string): boolean => join(path, sep).startsWith(join(folder, sep));

/** Creates a private folder, with its parents, and returns its path. */
export function makeFolder(path: string): string {
  mkdirSync(path, { recursive: true, mode: PRIVATE_FOLDER });
  return path;
}

/**
 * Replaces a file whole or not at all, creating its folder. A new file is private; an existing one keeps its mode
 * and any link to it. `sync: false` skips the wait for the disk, for what can be rebuilt after a power cut.
 */
export function writeAtomic(path: string, content: string | Uint8Array, { sync = true } = {}): void {
  // Not write-file-atomic: when the disk fills up, it renames a cut-off file over the good one and reports success.
  const old = statSync(path, { throwIfNoEntry: false });
  if (!old) makeFolder(dirname(path));
  const target = old ? realpathSync.native(path) : path;
  const draft = `${target}.${Math.random().toString(36).slice(2)}.tmp`;
  const file = openSync(draft, "wx", PRIVATE_FILE);
  try {
    try {
      writeFileSync(file, content);
      if (old && process.getuid?.() === 0) fchownSync(file, old.uid, old.gid);
      if (old) fchmodSync(file, old.mode);
      if (sync) fdatasyncSync(file);
    } finally {
      closeSync(file);
    }
    renameSync(draft, target);
  } catch (error) {
    removeFile(draft);
    throw error;
  }
}

export const pretty = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

export function writeJson(path: string, value: unknown, options?: { sync: boolean }): void {
  writeAtomic(path, pretty(value), options);
}

function openToAppend(path: string): number {
  try {
    return openSync(path, "a+", PRIVATE_FILE);
  } catch (error) {
    if (errorCode(error) !== "ENOENT") throw error;
    makeFolder(dirname(path));
    return openSync(path, "a+", PRIVATE_FILE);
  }
}

/**
 * Appends one JSON line per record, in one write, and returns once they are on the disk (or, with `sync: false`,
 * safe from the death of this process). A last line torn by a crash is closed first, so it spoils no other.
 * Gives the file's size before and after.
 */
export function appendLines(
  path: string,
  records: readonly unknown[],
  { sync = true } = {},
): { from: number; to: number } {
  const file = openToAppend(path);
  try {
    const { size } = fstatSync(file);
    const last = Buffer.of(NEWLINE);
    if (size > 0) readSync(file, last, 0, 1, size - 1);
    let text = last[0] === NEWLINE ? "" : "\n";
    for (const record of records) text += `${JSON.stringify(record)}\n`;
    writeFileSync(file, text);
    if (sync) fdatasyncSync(file);
    return { from: size, to: size + Buffer.byteLength(text) };
  } finally {
    closeSync(file);
  }
}

/** A file's text without any byte order mark, or undefined if there is no such file. */
export function readText(path: string): string | undefined {
  try {
    // Asking first is several times cheaper than an exception, and absent files are common.
    return statSync(path, { throwIfNoEntry: false }) && decodeText(readFileSync(path));
  } catch (error) {
    if (errorCode(error) === "ENOENT") return undefined;
    throw new InputError(`${path}: ${causeOf(error)}`);
  }
}

/** As `readText`, for a file that must exist. */
export function requireText(path: string): string {
  const text = readText(path);
  if (text === undefined) throw new InputError(`${path}: no such file or directory`);
  return text;
}

/** The objects in a file that `appendLines` wrote, without any line that a crash tore. None if there is no such file. */
export function readLines(path: string): Json[] {
  return (readText(path) ?? "").split("\n").map(tryParse).filter(isObject);
}

function damaged(path: string, why: string): InputError {
  return new InputError(
    `${path} is damaged (${why}). It was left as it is: repair it, or move it away to start afresh.`,
  );
}

/** The JSON object in a file, or undefined if there is no such file. A damaged file is an error, never empty. */
export function readJson(path: string): Json | undefined {
  const text = readText(path);
  if (text === undefined) return undefined;
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw damaged(path, messageOf(error));
  }
  if (!isObject(value)) throw damaged(path, "it is not a JSON object");
  return value;
}

/** As `readJson`, for a file of ours whose `version` field must be `version`. */
export function readVersioned<T extends { version: number }>(path: string, version: T["version"]): T | undefined {
  const value = readJson(path);
  if (value === undefined || value.version === version) return value as T | undefined;
  if (typeof value.version === "number" && value.version > version) {
    throw new InputError(
      `${path} was written by a newer Driftwatch (format ${value.version}; this one reads ${version}). Update Driftwatch.`,
    );
  }
  throw damaged(path, `its "version" is not ${version}`);
}
