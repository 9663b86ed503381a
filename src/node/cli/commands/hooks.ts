import { type Command, Option } from "commander";
import type { InstallOptions, InstallScope } from "../../agents/install.ts";
import { HOOK_MODES } from "../../agents/modes.ts";
import { DEFAULT_PORT, parsePort } from "../../server/address.ts";

const AGENT_NAMES = "claude, codex, gemini, opencode or copilot";

function scoped(command: Command): Command {
  return command
    .option("--agent <name>", AGENT_NAMES, "claude")
    .addOption(new Option("--project [folder]", "in one project's settings, which is the default").preset("."))
    .addOption(new Option("--user", "in your own settings, for every project").conflicts("project"));
}

export function define(command: Command): void {
  command.description("Let Driftwatch advise or stop an agent, by editing its settings");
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
  command
    .command("status")
    .description("List the hooks that are installed. `driftwatch doctor` also says whether they fire")
    .option("--agent <name>", `${AGENT_NAMES} (default: all)`)
    .option("--project <folder>", "the folder in which you start the agent", ".")
    .action(status);
}

async function status({ agent, project }: { agent?: string; project: string }): Promise<void> {
  const [{ AGENTS, agentNamed }, { hooksOfAgent }, { describeHooks }] = await Promise.all([
    import("../../agents/agents.ts"),
    import("../../agents/installed.ts"),
    import("../actions/describe-agents.ts"),
  ]);
  for (const { name, label } of agent === undefined ? AGENTS : [agentNamed(agent)]) {
    console.log(describeHooks(label, await hooksOfAgent(name, project)));
  }
}
