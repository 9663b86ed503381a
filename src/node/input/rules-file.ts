import { statSync } from "node:fs";
import type { Rules } from "../../rules/rules.ts";
import { InputError } from "../../trace/input-error.ts";
import { requireText } from "../store/files.ts";
import { packagePath } from "../store/package-path.ts";

export async function readRules(path: string): Promise<Rules> {
  const { LARGEST_RULES_FILE, parseRules } = await import("../../rules/parse-rules.ts");
  const file = statSync(path, { throwIfNoEntry: false });
  if (!file || file.isDirectory())
    throw new InputError(`There is no rules file at ${path}. There are examples in ${packagePath("examples/rules")}.`);
  if (file.size > LARGEST_RULES_FILE) throw new InputError(`${path}: a rules file may be at most 1 MB`);
  return parseRules(requireText(path), path);
}
