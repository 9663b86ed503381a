import type { Command } from "commander";

export function define(command: Command): void {
  command
    .summary("Remove sessions from Driftwatch's store for good")
    .description("Remove sessions from Driftwatch's store for good. Agents' own transcripts are not touched")
    .argument("[session...]", "ids of sessions, or the files or folders that they were read from")
    .option("--project <name>", "only sessions of this project")
    .option("--before <date>", "only sessions last active before this: 2026-03-14, or an age such as 90d")
    .option("--all", "every session")
    .option("--dry-run", "list them, and remove nothing")
    .action(async (names, flags) => (await import("../actions/forget.ts")).forgetSessions(names, flags));
}
