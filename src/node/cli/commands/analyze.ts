import { once } from "node:events";
import type { Command } from "commander";
import { type Memory, recall } from "../../../posture/memory.ts";
import type { ScoredSession } from "../../../session/session.ts";
import { type SettingsFlags, settingsFrom, withSettingsFlags } from "../settings-flags.ts";

export function define(command: Command): void {
  command
    .description("Say whether each session went off the rails, where, and what to do")
    .addHelpText("after", "\nExit codes: 0 whatever it finds, 2 bad input.")
    .argument("<path...>", "trace files or folders, or - for standard input")
    .option("--all", "describe every session, also if there are many")
    .option("--json", "print one JSON line per session")
    .option(
      "--memory <path>",
      "mark incidents that were judged in the dashboard: ~/.driftwatch/memory, or one of its files",
    );
  withSettingsFlags(command).action(analyze);
}

async function analyze(
  paths: string[],
  flags: SettingsFlags & { all?: boolean; json?: boolean; memory?: string },
): Promise<void> {
  const [{ scoreSessions }, { reportOf }, { describeSession }, { SessionTally }] = await Promise.all([
    import("../sessions.ts"),
    import("../../../session/report.ts"),
    import("../reports/describe-session.ts"),
    import("../reports/many-sessions.ts"),
  ]);
  const memoryOf =
    flags.memory === undefined
      ? undefined
      : await (await import("../../store/memory-store.ts")).namedMemory(flags.memory);
  const tally = new SessionTally(async () => (await import("../../input/prices-file.ts")).usualPrices());
  for await (const session of scoreSessions(paths, await settingsFrom(flags))) {
    const memory = memoryOf?.(session.cwd ?? "");
    const text = flags.json
      ? JSON.stringify(reportOf(session, memory))
      : describeSession(memory ? withJudgements(session, memory) : session);
    if (!flags.json) tally.add(session, text);
    if ((flags.json || flags.all) && !process.stdout.write(`${text}\n`)) await once(process.stdout, "drain");
  }
  process.stdout.write(await tally.ending(flags.all === true));
}

const JUDGEMENTS = { tolerance: "Tolerated: ", threat: "Known problem: ", abstain: "" };

function withJudgements(session: ScoredSession, memory: Memory): ScoredSession {
  const incidents = session.incidents.map((incident) => {
    const store = recall(memory, incident.fingerprint)?.store;
    return store ? { ...incident, finding: JUDGEMENTS[store] + incident.finding } : incident;
  });
  return { ...session, incidents };
}
