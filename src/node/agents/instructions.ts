/** Adds a line to a project's CLAUDE.md or AGENTS.md. It only ever appends, and only what the user has seen. */

import { createHash } from "node:crypto";
import { appendFileSync, existsSync, lstatSync, readFileSync, realpathSync, statSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import type { InstructionFile, LinePreview } from "../../runs/history/line-preview.ts";
import { InputError } from "../../trace/input-error.ts";
import { isInside } from "../store/files.ts";

const LARGEST_FILE = 5_000_000;
const CONTEXT_LINES = 3;

/** The real file behind a name. A link is followed only to Markdown in the same project. */
function targetOf(folder: string, name: InstructionFile): { path: string; exists: boolean } {
  if (!isAbsolute(folder) || !statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new InputError(`The project's folder, ${folder}, is not on this machine. Copy the line instead.`);
  }
  const root = realpathSync.native(folder);
  const named = join(root, name);
  if (!lstatSync(named, { throwIfNoEntry: false })) return { path: named, exists: false };
  const path = existsSync(named) ? realpathSync.native(named) : undefined;
  if (!path || !isInside(path, root) || !/\.md$/i.test(path) || statSync(path).nlink > 1) {
    throw new InputError(
      `${named} is a link to something other than this project's own Markdown. Copy the line instead.`,
    );
  }
  const found = statSync(path);
  if (!found.isFile() || found.size > LARGEST_FILE) throw new InputError(`${named} is no plain file of up to 5 MB.`);
  return { path, exists: true };
}

function plan(folder: string, name: InstructionFile, line: string): LinePreview & { text: string } {
  const { path, exists } = targetOf(folder, name);
  const bytes = exists ? readFileSync(path) : Buffer.alloc(0);
  if (bytes.includes(0)) throw new InputError(`${path} is not in UTF-8. Copy the line instead.`);
  const before = new TextDecoder().decode(bytes);
  const ending = /\r\n|\n|\r/.exec(before)?.[0] ?? "\n";
  const lines = before === "" ? [] : before.replace(/(?:\r\n|\n|\r)$/, "").split(/\r\n|\n|\r/);
  const joinsList = /^(?:- |\s*$)/.test(lines.at(-1) ?? "");
  const added = before.includes(line) ? [] : [...(joinsList ? [] : [""]), `- ${line}`];
  const text = (/[^\r\n]$/.test(before) ? ending : "") + added.map((one) => one + ending).join("");
  const seen = createHash("sha256")
    .update(JSON.stringify([path, line]))
    .update(bytes)
    .digest("hex");
  return { path, exists, last: lines.slice(-CONTEXT_LINES), added, seen, text };
}

export function previewLine(folder: string, name: InstructionFile, line: string): LinePreview {
  const { text: _, ...preview } = plan(folder, name, line);
  return preview;
}

/** `seen` comes from the preview, and no longer fits if the file or the line has changed since. */
export function addLine(folder: string, name: InstructionFile, line: string, seen: unknown): void {
  const now = plan(folder, name, line);
  if (now.seen !== seen) throw new InputError(`${now.path} or the line has changed. Look at the difference again.`);
  if (now.added.length > 0) appendFileSync(now.path, now.text, { flag: now.exists ? "a" : "ax" });
}
