import { type Command, Option } from "commander";
import type { InstallOptions, InstallScope } from "../../agents/install.ts";
import { HOOK_MODES } from "../../agents/modes.ts";
import { DEFAULT_PORT, parsePort } from "../../server/address.ts";

function scoped(command: Command): Command {
  return command
    .addOption(
      new Option("--project [folder]", "one project: its .claude/settings.local.json (default: this folder)").preset(
        ".",
      ),
    )
    .addOption(new Option("--user", "every project: ~/.claude/settings.json").conflicts("project"));
}

export function define(command: Command): void {
  command.description("Let Driftwatch advise or stop Claude Code, by editing its settings");
  const modes = Object.entries(HOOK_MODES).map(([mode, effect]) => `\n  ${mode}  ${effect}`);
  scoped(command.command("install"))
    .description("Add the hooks, or change their mode. Other settings are kept")
    .addOption(new Option("--mode <mode>", "how far to step in").choices(Object.keys(HOOK_MODES)).default("nudge"))
    .option("--port <number>", "the port that Driftwatch listens on", parsePort, DEFAULT_PORT)
    .option("--rules <file>", "also deny calls that would break these rules, in any mode")
    .addHelpText("after", `\nModes:${modes.join("")}`)
    .action(async (options: InstallOptions) =>
      console.log(await (await import("../../agents/install.ts")).install(options)),
    );
  scoped(command.command("uninstall"))
    .description("Remove the hooks. Other settings are kept")
    .action(async (scope: InstallScope) =>
      console.log(await (await import("../../agents/install.ts")).uninstall(scope)),
    );
}
