import { type Command, InvalidArgumentError, Option } from "commander";
import type { Options, Subcommand } from "../../task/replies.ts";
import { parseCount, wholeNumber } from "../flag-values.ts";

function someText(text: string): string {
  if (text.trim() === "") throw new InvalidArgumentError("Say what the task should achieve.");
  return text;
}

export function define(command: Command): void {
  command
    .summary("Drive a long task: plan, execute, verify")
    .description(
      "Drive a long task through plan, execute and verify. Your agent asks `decide` what to do, does it, saves an " +
        "observation and reports it with `observe`. No model is called; all state is in ~/.mh.",
    )
    .option("--workspace <path>", "the task's folder or id (default: the last running task)")
    .option("--json", "print one JSON object in place of the text")
    .configureHelp({ showGlobalOptions: true })
    .addHelpText("after", "\nExit codes: 0 fine (ESCALATE and ABORT included), 1 refused, 2 bad arguments.");

  const add = (name: Subcommand, description: string): Command =>
    command
      .command(name)
      .description(description)
      .action(async (_, subcommand: Command) => {
        const { reply } = await import("../../task/replies.ts");
        process.exitCode = await reply(name, subcommand.optsWithGlobals<Options>());
      });

  add("init", "Start a task")
    .requiredOption("--goal <text>", "what the task should achieve", someText)
    .option("--fuel <n>", "how many steps it may take (default: 30)", parseCount)
    .option("--template <name>", "sample plan: general, migration, research or one of your own");
  add("setup", "Install the settings, the templates and the Claude Code skill").option("--force", "replace the skill");
  add("compile-plan", "Compile ctrlflow/plans/current.yaml and start on it");
  add("decide", "Print what to do next").addOption(
    new Option("--phase <phase>", "plan or verify now, whatever the phase").choices(["plan", "exec", "verify"]),
  );
  add("observe", "Count the observation that a worker saved")
    .option("--node <id>", "the node that was worked on")
    .option("--attempt <n>", "its attempt number (default: the latest)", wholeNumber(0))
    .addOption(new Option("--parallel <ids>", "members of a parallel group, comma-separated").conflicts("node"));
  add("status", "Show where the task stands");
  add("report", "Write the task's report and print its path");
  add("resume", "Apply ctrlflow/resolution.json to an escalation");
  add("fuel", "Add fuel").requiredOption("--add <n>", "steps to add", wholeNumber(Number.NEGATIVE_INFINITY));
  add("abort", "Give up on the task");
}
