import { once } from "node:events";
import type { Command } from "commander";
import { type SettingsFlags, settingsFrom, withSettingsFlags } from "../settings-flags.ts";

export function define(command: Command): void {
  command
    .summary("Say whether each session went off the rails, where, and what to do")
    .description("Say whether each session went off the rails, where, and what to do. Exits 2 if a file is no trace.")
    .argument("<path...>", "trace files or folders, or - for standard input")
    .option("--json", "print one JSON line per session");
  withSettingsFlags(command).action(analyze);
}

async function analyze(paths: string[], flags: SettingsFlags & { json?: boolean }): Promise<void> {
  const [{ readSessions }, { reportOf }, { describeSession }] = await Promise.all([
    import("../sessions.ts"),
    import("../../monitor/report.ts"),
    import("../describe-session.ts"),
  ]);
  for await (const session of readSessions(paths, { settings: await settingsFrom(flags), keep: "steps" })) {
    const text = flags.json ? JSON.stringify(reportOf(session)) : describeSession(session);
    if (!process.stdout.write(`${text}\n`)) await once(process.stdout, "drain");
  }
}
