/** Which hooks of ours an agent's settings hold, and what would keep them from running. Nothing is changed. */

import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { InputError } from "../../trace/input-error.ts";
import { readRules } from "../input/rules-file.ts";
import type { Obstacle } from "./adapter.ts";
import { requireSyntax } from "./hook-settings.ts";
import { type InstallScope, installationOf, projectFolder } from "./install.ts";
import { HOOK_PATH } from "./modes.ts";

export interface InstalledHooks {
  scope: "project" | "user";
  file: string;
  /** The mode and the server's port. Both are null if only rules are installed. */
  mode: string | null;
  port: number | null;
  rules: string | null;
  /** When the file was last changed. A session that began earlier need not have these hooks. */
  changedAt: number;
}

export interface HookFindings {
  hooks: InstalledHooks[];
  problems: Obstacle[];
}

/** Only this machine's server, because `doctor` sends it the token, and a project's settings may be a stranger's. */
const ADDRESS = new RegExp(`^http://127\\.0\\.0\\.1:(\\d+)${HOOK_PATH}/(\\w+)`);

/** A command begins with the paths of Node and of our script. */
function missingPrograms(commands: string[][]): Obstacle[] {
  const paths = new Set(commands.flatMap((words) => (words.length > 1 ? words.slice(0, 2) : [])));
  return [...paths]
    .filter((path) => !existsSync(path))
    .map((path) => ({ kind: "broken", text: `The hooks run ${path}, which has gone. Install them again.` }));
}

async function inspect(found: HookFindings, scope: InstallScope, folder: string): Promise<void> {
  const { adapter, setup, file, text, holdsOurs } = await installationOf(scope);
  if (!holdsOurs || found.hooks.some((known) => known.file === file)) return;
  const commands = setup.installed(file, text);
  const address = commands
    .flat()
    .map((word) => ADDRESS.exec(word))
    .find(Boolean);
  const rules = commands.find((words) => words.length > 1 && !words.some((word) => word.includes(HOOK_PATH)))?.at(-1);
  found.hooks.push({
    scope: scope.user ? "user" : "project",
    file,
    mode: address?.[2] ?? null,
    port: address ? Number(address[1]) : null,
    rules: rules ?? null,
    changedAt: Math.floor(statSync(file).mtimeMs),
  });
  if (setup.syntax) requireSyntax(file, text, adapter.label, setup.syntax);
  found.problems.push(...missingPrograms(commands), ...setup.obstacles(file, text, folder));
  if (rules !== undefined) await readRules(rules);
}

/** The hooks that an agent would run in a project: the user's, then the project's own. */
export async function hooksOfAgent(agent: string, project: string): Promise<HookFindings> {
  const found: HookFindings = { hooks: [], problems: [] };
  const folder = resolve(projectFolder(project));
  for (const user of [true, false]) {
    await inspect(found, { agent, user, project }, folder).catch((error) => {
      if (!(error instanceof InputError)) throw error;
      found.problems.push({ kind: "unreadable", text: error.message });
    });
  }
  return found;
}
