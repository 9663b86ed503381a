import { isId } from "../../driver/graph.ts";
import { DEFAULT_TASK_SETTINGS, Mistake, type TaskSettings } from "../../driver/model.ts";
import { asObject, isObject } from "../../trace/json.ts";
import { readDocument, withYaml } from "./documents.ts";
import { rootPath } from "./layout.ts";

/** The least value of each setting that counts something. The others are thresholds, from 0 up. */
const LEAST: Record<string, number> = {
  fuel: 1,
  max_task_attempts: 1,
  max_consecutive_failures: 1,
  fuel_warning_threshold: 0,
  max_replan_count: 0,
};

export function readConfig(): string {
  return readDocument(rootPath("config.yaml")) ?? "";
}

function checked(name: string, value: unknown): unknown {
  const at = ["defaults", name];
  const least = LEAST[name];
  if (name === "template") {
    if (typeof value !== "string" || !isId(value)) throw new Mistake("template must be the name of a template", at);
  } else if (least !== undefined) {
    if (!Number.isSafeInteger(value) || Number(value) < least)
      throw new Mistake(`${name} must be a whole number, at least ${least}`, at);
  } else if (!Number.isFinite(value) || Number(value) < 0)
    throw new Mistake(`${name} must be a number, at least 0`, at);
  return value;
}

export async function parseSettings(config: string, warn: (line: string) => void): Promise<TaskSettings> {
  if (config.trim() === "") return DEFAULT_TASK_SETTINGS;
  return withYaml(rootPath("config.yaml"), config, "core", (value, locate) => {
    const { defaults, ...misplaced } = asObject(value);
    if (value != null && !(isObject(value) && (defaults == null || isObject(defaults)))) {
      throw new Mistake("Settings go under `defaults:`, one `name: value` to a line", ["defaults"]);
    }
    for (const name of Object.keys(misplaced)) {
      warn(`WARN:${locate(new Mistake(`${name} is ignored: settings go under \`defaults:\`, indented`, [name]))}`);
    }
    const settings: Record<string, unknown> = { ...DEFAULT_TASK_SETTINGS };
    for (const [name, given] of Object.entries(asObject(defaults))) {
      if (Object.hasOwn(settings, name)) settings[name] = checked(name, given);
      else warn(`WARN:${locate(new Mistake(`unknown setting ${name}`, ["defaults", name]))}`);
    }
    return settings as TaskSettings;
  });
}
