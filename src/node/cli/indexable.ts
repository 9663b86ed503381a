import { statSync } from "node:fs";

/** A pipe or a zip cannot be, so `report` and `search` read it in passing. */
export function canBeIndexed(path: string): boolean {
  const found = statSync(path, { throwIfNoEntry: false });
  return path !== "-" && (!found || found.isDirectory() || (found.isFile() && !/\.zip$/i.test(path)));
}
