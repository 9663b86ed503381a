/**
 * Taking hooks out of a settings file cannot bring back its layout, or tell a `"hooks": {}` of the user's from one of
 * ours. So the file's bytes are kept, and put back if nothing else has changed it meanwhile.
 */
import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { dataPath, readVersioned, removeFile, writeAtomic, writeJson } from "../store/files.ts";

interface Original {
  version: 1;
  /** In base64, or null if there was no file. */
  bytes: string | null;
  /** The hash of the file as it was installed. */
  installed: string;
}

const hash = (content: string | Uint8Array): string => createHash("sha256").update(content).digest("hex");
const placeOf = (file: string): string => dataPath("settings", `${hash(file)}.json`);

function stillValid(file: string): Original | undefined {
  const original = readVersioned<Original>(placeOf(file), 1);
  return existsSync(file) && original?.installed === hash(readFileSync(file)) ? original : undefined;
}

/** Replaces a settings file. If it holds no hook of ours yet, it is `untouched`, and becomes the original. */
export function writeKeepingOriginal(file: string, text: string, untouched: boolean): void {
  const present = existsSync(file) ? readFileSync(file, "base64") : null;
  const bytes = untouched ? present : stillValid(file)?.bytes;
  if (bytes === undefined) removeFile(placeOf(file));
  else writeJson(placeOf(file), { version: 1, bytes, installed: hash(text) } satisfies Original);
  writeAtomic(file, text);
}

/** Puts the original back or, if the file has been edited since, writes `text`. */
export function restoreOriginal(file: string, text: string): void {
  const original = stillValid(file);
  if (original?.bytes === null) removeFile(file);
  else writeAtomic(file, original ? Buffer.from(original.bytes, "base64") : text);
  removeFile(placeOf(file));
}
