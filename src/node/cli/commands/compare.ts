import type { Command } from "commander";
import type { CompareFlags } from "../actions/compare.ts";
import { withSettingsFlags } from "../settings-flags.ts";

const HELP = `
Runs are paired by task. The verdict is said of the second, and rests on the
pass rate or, without outcomes, on the share of clean runs.

Exit codes: 0 better or unclear, 1 worse, 2 bad input, 3 too few tasks to tell.`;

export function define(command: Command): void {
  command
    .description("Say whether one version of an agent is better or worse than another")
    .argument("<first>", "the runs of the earlier version: a trace file or a folder")
    .argument("<second>", "the runs of the later version")
    .option(
      "--outcomes <file>",
      "a table with the columns session, outcome and task (default: outcomes.csv or .tsv beside the runs)",
    )
    .option("--report <file>", "also write Markdown for a job summary or, to a file named *.xml, JUnit")
    .option("--json", "print the result as one JSON object")
    .addHelpText("after", HELP);
  withSettingsFlags(command).action(async (first: string, second: string, flags: CompareFlags) =>
    (await import("../actions/compare.ts")).compare(first, second, flags),
  );
}
