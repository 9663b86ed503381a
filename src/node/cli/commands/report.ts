import { type Command, Option } from "commander";

export function define(command: Command): void {
  command
    .description("Say what keeps going wrong, what it costs, and the line that would stop it")
    .argument("[path...]", "files or folders (default: the usual agent folders, and what was pushed)")
    .option("--since <when>", "an age or a date, such as 7d or 2026-03-14")
    .option("--project <name>", "one project, by the name of its folder")
    .option("--prices <file>", "your own prices, in JSON (default: prices.json in the data folder)")
    .option("--markdown", "print all of it as Markdown")
    .addOption(new Option("--json", "print all of it as one JSON object").conflicts("markdown"))
    .addHelpText("after", "\nExit codes: 0 whatever it finds, 2 bad input.")
    .action(async (paths, flags) => (await import("../actions/history.ts")).report(paths, flags));
}
