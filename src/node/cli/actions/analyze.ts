import { type Memory, recall } from "../../../posture/memory.ts";
import { reportOf } from "../../../session/report.ts";
import type { ScoredSession } from "../../../session/session.ts";
import { scoreSessions } from "../sessions.ts";
import { type SettingsFlags, settingsFrom } from "../settings-flags.ts";
import { printLine } from "../terminal.ts";
import { describeSession } from "./describe-session.ts";
import { SessionTally } from "./many-sessions.ts";

interface AnalyzeFlags extends SettingsFlags {
  all?: boolean;
  json?: boolean;
  memory?: string;
}

const MARKED_AS = { tolerance: "Tolerated: ", threat: "Known problem: ", abstain: "" };

function withMarks(session: ScoredSession, memory: Memory): ScoredSession {
  const incidents = session.incidents.map((incident) => {
    const store = recall(memory, incident.fingerprint)?.store;
    return store ? { ...incident, finding: MARKED_AS[store] + incident.finding } : incident;
  });
  return { ...session, incidents };
}

export async function analyze(paths: string[], flags: AnalyzeFlags): Promise<void> {
  const memoryOf =
    flags.memory === undefined
      ? undefined
      : await (await import("../../store/memory-store.ts")).namedMemory(flags.memory);
  const tally = new SessionTally();
  for await (const session of scoreSessions(paths, await settingsFrom(flags))) {
    const memory = memoryOf?.(session.cwd ?? "");
    const text = flags.json
      ? JSON.stringify(reportOf(session, memory))
      : describeSession(memory ? withMarks(session, memory) : session);
    if (!flags.json) tally.add(session, text);
    if (flags.json || flags.all) await printLine(text);
  }
  process.stdout.write(await tally.ending(flags.all === true));
}
