import type { Command } from "commander";
import { withSettingsFlags } from "../settings-flags.ts";

export function define(command: Command): void {
  command
    .description("Say whether each session went off the rails, where, and what to do")
    .addHelpText("after", "\nExit codes: 0 whatever it finds, 2 bad input.")
    .argument("<path...>", "trace files or folders, or - for standard input")
    .option("--all", "describe every session, also if there are many")
    .option("--json", "print one JSON line per session")
    .option("--memory <path>", "show what you marked in the dashboard: give its data folder, ~/.driftwatch");
  withSettingsFlags(command).action(async (paths, flags) =>
    (await import("../actions/analyze.ts")).analyze(paths, flags),
  );
}
