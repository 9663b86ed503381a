import type { Settings } from "../../monitor/settings.ts";
import { Family, findFamilies, type Problem } from "../../session/family.ts";
import type { RecorderOptions } from "../../session/recorder.ts";
import type { ScoredSession, Session } from "../../session/session.ts";
import { InputError } from "../../trace/input-error.ts";
import type { Source } from "../../trace/source.ts";
import { readFamilies } from "../input/families.ts";
import { onDiskAmong, sourcesOf, tracesAmong } from "../input/sources.ts";
import { tuneForAnalysis } from "../input/tune-v8.ts";
import { EXIT } from "./exit.ts";
import { warn } from "./terminal.ts";

/** Says on standard error what is wrong with a file, and makes the command exit as for bad input. */
export function reportProblem({ file, message }: Problem): void {
  warn(`${file}: ${message}`);
  process.exitCode = EXIT.badInput;
}

interface NamedFiles {
  families: Source[][];
  onDisk(source: Source): boolean;
  /** Reports the problems of a reading, and a lone file in which there was nothing. */
  report(read: { sessions: readonly unknown[]; problems: readonly Problem[] }): void;
}

async function filesAt(paths: readonly string[]): Promise<NamedFiles> {
  tuneForAnalysis();
  const { sources, problems } = sourcesOf(paths);
  problems.forEach(reportProblem);
  return {
    families: await findFamilies(await tracesAmong(sources, paths)),
    onDisk: onDiskAmong(sources),
    report({ sessions, problems }) {
      problems.forEach(reportProblem);
      if (sessions.length + problems.length === 0 && paths.length === 1 && sources.length === 1) {
        warn(`${sources[0]!.name} holds no conversation.`);
      }
    },
  };
}

/** The sessions in files and folders, one family at a time, in the order given and by name within a folder. */
export async function* readSessions(paths: readonly string[], options: RecorderOptions): AsyncGenerator<Session> {
  const { families, report } = await filesAt(paths);
  for (const files of families) {
    const family = new Family(files, options);
    await family.read();
    const sessions = family.sessions();
    report({ sessions, problems: family.problems });
    yield* sessions;
  }
}

/** The same sessions without their steps' details, which lets all cores read them. */
export async function* scoreSessions(paths: readonly string[], settings: Settings): AsyncGenerator<ScoredSession> {
  const { families, onDisk, report } = await filesAt(paths);
  for await (const read of readFamilies(families, { settings, depth: "scores" }, onDisk)) {
    report(read);
    yield* read.sessions;
  }
}

const IDS_LISTED = 10;

/** The session with the id `wanted`. Without that, the one with the id `likely`, or else the only one there is. */
export async function chooseSession(
  paths: readonly string[],
  settings: Settings,
  { wanted, likely }: { wanted?: string | undefined; likely?: string },
): Promise<Session> {
  const id = wanted ?? likely;
  const ids: string[] = [];
  let last: Session | undefined;
  for await (last of readSessions(paths, { settings, keep: "text" })) {
    if (last.id === id) return last;
    if (ids.push(last.id) > IDS_LISTED && id === undefined) break;
  }
  if (!last) throw new InputError(`There is no session in ${paths.join(", ")}.`);
  if (ids.length === 1 && wanted === undefined) return last;
  const listed = ids.slice(0, IDS_LISTED).join(", ") + (ids.length > IDS_LISTED ? ", …" : "");
  const problem =
    id === undefined ? "There is more than one session. Give --session one of" : `There is no session ${id}, only`;
  throw new InputError(`${problem}: ${listed}`);
}
