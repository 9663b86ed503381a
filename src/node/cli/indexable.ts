import { statSync } from "node:fs";

/** A pipe or a zip cannot be indexed, so `report` and `search` read it without the store. */
export function canBeIndexed(path: string): boolean {
  const found = statSync(path, { throwIfNoEntry: false });
  return path !== "-" && (!found || found.isDirectory() || (found.isFile() && !/\.zip$/i.test(path)));
}
