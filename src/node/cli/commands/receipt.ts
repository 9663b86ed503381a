import type { Command } from "commander";
import { withSettingsFlags } from "../settings-flags.ts";

export function define(command: Command): void {
  command.description("Record every decision on a session in a hash chain, or check such a receipt");
  withSettingsFlags(
    command
      .command("export")
      .description("Print a session's receipt. It holds digests of the trace, and none of its text")
      .argument("<path...>", "the trace, with its sub-agents' files or folder")
      .option("--session <id>", "which session, if there are several"),
  ).action(async (paths, flags) => (await import("../actions/receipt.ts")).exportReceipt(paths, flags));
  command
    .command("check")
    .description("Replay a trace under the receipt's settings. Exits 1 and names the first step that differs")
    .argument("<receipt>", "a file written by `receipt export` or by the Posture panel")
    .argument("<path...>", "the trace, with its sub-agents' files or folder")
    .action(async (file, paths) => (await import("../actions/receipt.ts")).checkReceiptFile(file, paths));
}
