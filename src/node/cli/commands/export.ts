import { type Command, Option } from "commander";
import type { ExportFlags } from "../actions/export-file.ts";
import { withSettingsFlags } from "../settings-flags.ts";

export function define(command: Command): void {
  command
    .summary("Write a session or an incident as a file to share, with secrets masked")
    .description(
      "Write a session or an incident as HTML, Markdown or trace.jsonl. Likely secrets and home folders are masked.",
    )
    .argument("<path...>", "a trace file, a folder to include its sub-agents, or - for standard input")
    .option("-o, --output <file>", "a new file to write (default: standard output)")
    .addOption(
      new Option("-f, --format <format>", "default: the output's extension, or md").choices(["html", "md", "jsonl"]),
    )
    .option("--session <id>", "which session, if the paths hold several")
    .option("--incident <n>", "only the nth incident, counted from 1 as analyze lists them")
    .option("--no-mask", "keep secrets and home folders as they are");
  withSettingsFlags(command).action(async (paths: string[], flags: ExportFlags) => {
    await (await import("../actions/export-file.ts")).exportFile(paths, flags);
  });
}
