import type { Command } from "commander";

export function define(command: Command): void {
  command.description("Check a file of hard rules on tool order, or enforce it as an agent's hook");
  command
    .command("check")
    .description("Say what a rules file allows in each state, or name the line at fault")
    .argument("<file>", "rules in YAML or JSON")
    .action(async (file) => (await import("../actions/check-rules.ts")).checkRules(file));
  command
    .command("hook")
    .description(
      "Answer one hook event from standard input, as the hook of `driftwatch hooks install --rules FILE` does",
    )
    .argument("<file>", "rules in YAML or JSON")
    .option("--agent <name>", "the agent whose event it is", "claude")
    .option("--tools <matcher>", "the tools that the hook was installed for")
    .action(async (file, { agent, tools }) =>
      (await import("../../agents/rules-hook.ts")).runRulesHook(agent, file, tools),
    );
}
