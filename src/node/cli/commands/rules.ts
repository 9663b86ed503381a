import { text } from "node:stream/consumers";
import type { Command } from "commander";
import { InputError, messageOf } from "../../../trace/input-error.ts";
import { explainFileError } from "../../store/file-errors.ts";

export function define(command: Command): void {
  command.description("Check a file of hard rules on tool order, or enforce it as an agent's hook");
  command
    .command("check")
    .description("Say what a rules file allows in each state, or name the line at fault")
    .argument("<file>", "rules in YAML or JSON")
    .action(check);
  command
    .command("hook")
    .description(
      "Answer one hook event from standard input, as the hook of `driftwatch hooks install --rules FILE` does",
    )
    .argument("<file>", "rules in YAML or JSON")
    .option("--agent <name>", "the agent whose event it is", "claude")
    .option("--tools <matcher>", "the tools that the hook was installed for")
    .action(hook);
}

async function check(file: string): Promise<void> {
  const [{ readRules }, { namedActions }, { Automaton }, { printable }] = await Promise.all([
    import("../../input/rules-file.ts"),
    import("../../../rules/rules.ts"),
    import("../../../rules/automaton.ts"),
    import("../terminal.ts"),
  ]);
  const rules = await readRules(file);
  const automaton = new Automaton(rules);
  const ignored = rules.ignore === "*" ? [] : (rules.ignore ?? []);
  const actions = [...namedActions(rules).keys()].filter((action) => !ignored.includes(action));
  const lines = [rules.name ?? "Rules"];
  rules.states.forEach((state, index) => {
    const allowed = automaton.actions(index);
    const moves = allowed.map((action) => `${action} → ${rules.states[automaton.target(index, action)!]}`);
    const denied = actions.filter((action) => !allowed.includes(action));
    lines.push(`${state}${index === automaton.initial ? " (initial)" : ""}`);
    lines.push(`  allows  ${moves.join(", ") || "nothing"}`, `  denies  ${denied.join(", ") || "nothing"}`);
  });
  const toolNames = actions.filter((action) => !Object.hasOwn(rules.actions ?? {}, action));
  if (toolNames.length > 0) lines.push(`Taken as tool names: ${toolNames.join(", ")}.`);
  if (ignored.length > 0) lines.push(`Always allowed: ${ignored.join(", ")}.`);
  lines.push(`Any other call is ${rules.ignore === "*" ? "allowed" : "denied"}.`);
  console.log(printable(lines.join("\n")));
}

async function hook(file: string, { agent, tools }: { agent: string; tools?: string }): Promise<void> {
  try {
    const { answerRulesHook } = await import("../../agents/rules-hook.ts");
    const answer = await answerRulesHook(agent, file, await text(process.stdin), tools);
    if (answer) console.log(JSON.stringify(answer));
  } catch (error) {
    // Only exit code 2 blocks a call, and a rule that cannot be checked must not let one through.
    throw new InputError(explainFileError(error) ?? messageOf(error));
  }
}
