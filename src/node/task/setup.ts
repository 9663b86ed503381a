import { existsSync } from "node:fs";
import { join } from "node:path";
import { isId } from "../../driver/graph.ts";
import { DEFAULT_TASK_SETTINGS } from "../../driver/model.ts";
import { SKILL } from "../../driver/skill.ts";
import { TEMPLATES } from "../../driver/templates.ts";
import { claudeFolder } from "../input/agent-homes.ts";
import { readText, writeAtomic } from "../store/files.ts";
import { readDocument } from "./documents.ts";
import { rootPath } from "./layout.ts";

/** The user's template of this name, else the built-in one. */
export function readTemplate(name: string): string | undefined {
  const own =
    isId(name) && ["yaml", "yml", "md"].map((end) => rootPath("templates", `${name}.${end}`)).find(existsSync);
  return own ? readDocument(own) : TEMPLATES.get(name);
}

export interface Installed {
  path: string;
  outcome: "installed" | "unchanged" | "kept";
}

/** Installs the settings, templates and skill. A file that exists is kept, unless it is the skill and `force` is set. */
export function setUp(force: boolean): Installed[] {
  const install = (path: string, content: string, replace = false): Installed => {
    const old = readText(path);
    if (old === content) return { path, outcome: "unchanged" };
    if (old !== undefined && !replace) return { path, outcome: "kept" };
    writeAtomic(path, content);
    return { path, outcome: "installed" };
  };
  const defaults = Object.entries(DEFAULT_TASK_SETTINGS).map(([name, value]) => `  ${name}: ${value}\n`);
  return [
    install(rootPath("config.yaml"), `defaults:\n${defaults.join("")}`),
    ...[...TEMPLATES].map(([name, plan]) => install(rootPath("templates", `${name}.yaml`), plan)),
    install(join(claudeFolder(), "skills", "mh", "SKILL.md"), SKILL, force),
  ];
}
