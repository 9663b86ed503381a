import { Family, findFamilies, type Problem } from "../monitor/family.ts";
import type { RecorderOptions } from "../monitor/recorder.ts";
import type { Session } from "../monitor/session.ts";
import { EXIT } from "./exit.ts";
import { sourcesOf, tracesAmong } from "./sources.ts";
import { printable } from "./terminal.ts";

/** Says on standard error what is wrong with a file, and makes the command exit as for bad input. */
export function reportProblem({ file, message }: Problem): void {
  console.error(printable(`driftwatch: ${file}: ${message}`));
  process.exitCode = EXIT.badInput;
}

/** The sessions in files and folders, one family at a time, in the order given and by name within a folder. */
export async function* readSessions(
  paths: readonly string[],
  options: RecorderOptions = { keep: "steps" },
  onProblem: (problem: Problem) => void = reportProblem,
): AsyncGenerator<Session> {
  const { sources, problems } = sourcesOf(paths);
  problems.forEach(onProblem);
  for (const files of await findFamilies(await tracesAmong(sources, paths))) {
    const family = new Family(files, options);
    await family.read();
    family.problems.forEach(onProblem);
    yield* family.sessions();
  }
}
