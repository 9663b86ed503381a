import { createHash } from "node:crypto";
import { existsSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { asMemory, EMPTY_MEMORY, type Memory } from "../../posture/memory.ts";
import { InputError } from "../../trace/input-error.ts";
import { dataPath, readVersioned } from "./files.ts";
import { MARKS } from "./marks.ts";
import { openStore, STORE_FILE } from "./open.ts";
import { openSqlite } from "./sqlite/sqlite-store.ts";

/** The name of a project's file in a folder of memories. */
function fileNameOf(project: string): string {
  const name = (project.match(/[\w-]+/g)?.at(-1) ?? "no-project").slice(0, 40);
  return `${name}-${createHash("sha256").update(project).digest("hex").slice(0, 12)}.json`;
}

function load(path: string): Memory | undefined {
  const value = readVersioned(path, 1);
  return value && asMemory(value, path);
}

/**
 * The marks at a path that the user named: any data folder, one file for every session, or a folder with a file for each
 * project. Release 0.1.0 kept such files in the data folder's `memory`, so paths there mean the store's marks.
 */
export async function namedMemory(path: string): Promise<(project: string) => Memory> {
  const full = resolve(path);
  const elsewhere = join(full, STORE_FILE);
  if (full !== dataPath() && existsSync(elsewhere)) {
    const marks = await (await openSqlite(elsewhere)).list<Memory>(MARKS);
    return (project) => marks.get(project) ?? EMPTY_MEMORY;
  }
  const isWhole = full === dataPath() || full === dataPath("memory");
  if (isWhole || (dirname(full) === dataPath("memory") && !existsSync(full))) {
    const marks = await (await openStore()).list<Memory>(MARKS);
    if (isWhole) return (project) => marks.get(project) ?? EMPTY_MEMORY;
    const named = [...marks].find(([project]) => fileNameOf(project) === basename(full));
    if (named) return () => named[1];
  }
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
    return (project) => load(join(path, fileNameOf(project))) ?? EMPTY_MEMORY;
  }
  const memory = load(path);
  if (!memory) throw new InputError(`There is no memory at ${path}. For the dashboard's, name ${dataPath()}.`);
  return () => memory;
}
