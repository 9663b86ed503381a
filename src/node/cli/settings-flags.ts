import { type Command, Option } from "commander";
import type { PlannerName, Settings } from "../../monitor/settings.ts";
import { PRESETS, type Preset } from "../../policy/pomdp.ts";
import { InputError } from "../../trace/input-error.ts";
import { readText } from "../store/files.ts";
import { parseBudget } from "./flag-values.ts";

export interface SettingsFlags {
  model?: string;
  preset?: Preset;
  budget?: number;
  planner?: PlannerName;
  rules?: string;
}

/** The options of every command that runs the Monitor. */
export function withSettingsFlags(command: Command): Command {
  return command
    .optionsGroup("Detection:")
    .option("--model <file>", "a detection model, as written by `driftwatch train`")
    .option("--rules <file>", "hard invariants, in YAML or JSON; breaking one is an incident")
    .addOption(new Option("--preset <name>", "how readily it steps in (default: general)").choices(PRESETS))
    .option(
      "--budget <share>",
      "false-alarm budget: the share of clean runs that may be alerted, such as 2%",
      parseBudget,
    )
    .addOption(new Option("--planner <name>", "which planner decides (default: grid)").choices(["grid", "pomcp"]));
}

export async function settingsFrom({ model, preset, budget, planner, rules }: SettingsFlags): Promise<Settings> {
  const settings: Settings = { costs: preset, budget, planner };
  if (model !== undefined) {
    const { parseModel } = await import("../../health/parse-model.ts");
    const text = readText(model);
    if (text === undefined) {
      throw new InputError(
        `${model}: no such file. --model takes a file from \`driftwatch train\`; LLM_MODEL names a language model.`,
      );
    }
    settings.model = parseModel(text, model);
    if (settings.model.upgraded) console.error((await import("../../health/upgrade-model.ts")).UPGRADE_NOTICE);
  }
  if (rules !== undefined) settings.rules = await (await import("../input/rules-file.ts")).readRules(rules);
  // Working out the policy now refuses an impossible budget before any file is read.
  (await import("../../monitor/settings.ts")).policyOf(settings);
  return settings;
}
