/** Reads the runs and outcomes that `gate` and `compare` judge. */
import { existsSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import type { Settings } from "../../monitor/settings.ts";
import { type Batch, batchOf } from "../../runs/batch.ts";
import { isOutcomeTable, type OutcomeTable } from "../../runs/outcomes.ts";
import { Family, findFamilies } from "../../session/family.ts";
import type { RecorderOptions } from "../../session/recorder.ts";
import type { Session, SessionSummary } from "../../session/session.ts";
import { InputError } from "../../trace/input-error.ts";
import { baseName, type Source } from "../../trace/source.ts";
import { textOfBlob } from "../../trace/text.ts";
import { readFamilies } from "../input/families.ts";
import { onDiskAmong, sourcesOf, tracesAmong } from "../input/sources.ts";
import { tuneForAnalysis } from "../input/tune-v8.ts";
import { requireText } from "../store/files.ts";
import { EXIT } from "./exit.ts";
import { reportProblem } from "./sessions.ts";
import { printable } from "./terminal.ts";

export interface BatchInput {
  families: Source[][];
  onDisk(source: Source): boolean;
  tables: OutcomeTable[];
  /** Tables that were only lying beside a named file, and may be about other runs. */
  nearby: Set<string>;
}

const slashed = (path: string): string => path.replaceAll(sep, "/");

async function tableOf(name: string, text: string): Promise<OutcomeTable> {
  return (await import("../../runs/outcome-table.ts")).readOutcomeTable(text, name);
}

/** `outcomes` replaces the tables among the paths and beside them. */
export async function inputOf(paths: readonly string[], outcomes: string | undefined): Promise<BatchInput> {
  const given = outcomes === undefined ? undefined : await tableOf(slashed(outcomes), requireText(outcomes));
  tuneForAnalysis();
  const { sources, problems } = sourcesOf(paths);
  problems.forEach(reportProblem);
  const named = new Set(paths.map(slashed));
  const among = new Set(sources.map(({ name }) => name).filter((name) => isOutcomeTable(name, !named.has(name))));
  const files = sources.filter(({ name }) => !among.has(name));
  const zipped = new Map<string, Blob>();
  const traces = await tracesAmong(files, paths, (name, blob) => isOutcomeTable(name, true) && zipped.set(name, blob));
  const input: BatchInput = {
    families: await findFamilies(traces),
    onDisk: onDiskAmong(files),
    tables: [],
    nearby: new Set(),
  };
  // A table applies to the runs under its folder. Without a folder in its name, it applies to all.
  if (given) return { ...input, tables: [{ ...given, name: baseName(given.name) }] };

  const folders = new Set(
    files.filter(({ name, piped }) => named.has(name) && !piped).map(({ name }) => dirname(name)),
  );
  const beside = [...folders].flatMap((folder) =>
    ["csv", "tsv"].map((kind) => slashed(join(folder, `outcomes.${kind}`))),
  );
  input.nearby = new Set(beside.filter((path) => existsSync(path) && !among.has(path)));
  for (const name of [...among, ...input.nearby]) input.tables.push(await tableOf(name, requireText(name)));
  for (const [name, blob] of zipped) input.tables.push(await tableOf(name, await textOfBlob(blob)));
  return input;
}

/** Each session with as much as `options` keep, one family at a time. */
export async function* sessionsIn({ families }: BatchInput, options: RecorderOptions): AsyncGenerator<Session> {
  for (const files of families) {
    const family = new Family(files, options);
    await family.read();
    family.problems.forEach(reportProblem);
    yield* family.sessions();
  }
}

/** Refuses what could only give a wrong verdict: a file that cannot be read may be the run that went wrong. */
export function checkedBatch(sessions: readonly SessionSummary[], input: BatchInput, paths: readonly string[]): Batch {
  // A line that was skipped, or a sub-agent's file that is missing, may hold a violation.
  const warnings = sessions.flatMap(({ file, warnings }) => warnings.map((warning) => `Warning: ${file}: ${warning}`));
  for (const warning of new Set(warnings)) console.error(printable(warning));
  if (process.exitCode === EXIT.badInput) {
    throw new InputError("No decision was made, since not every file could be read.");
  }
  const batch = batchOf(sessions, input.tables);
  if (batch.runs.length === 0) {
    const why = batch.leftOut.scripted > 0 ? " Scripted examples never count." : "";
    throw new InputError(`There is no run with any steps in ${paths.join(", ")}.${why}`);
  }
  return { ...batch, tables: batch.tables.filter(({ name, matched }) => matched > 0 || !input.nearby.has(name)) };
}

/** A table that names none of the runs would let every failed task through. */
export function requireMatches(...batches: Batch[]): void {
  const tables = batches.flatMap((batch) => batch.tables);
  const idle = tables.find(({ name }) => tables.every((table) => table.name !== name || table.matched === 0));
  if (!idle) return;
  const example = batches[0]!.runs[0]!.id;
  throw new InputError(
    `${idle.name} names none of these runs. Its session column must hold ids such as ${example}, or files' names.`,
  );
}

export async function readBatch(
  paths: readonly string[],
  outcomes: string | undefined,
  settings: Settings,
): Promise<Batch> {
  const input = await inputOf(paths, outcomes);
  const sessions: SessionSummary[] = [];
  for await (const read of readFamilies(input.families, { settings, depth: "summary" }, input.onDisk)) {
    read.problems.forEach(reportProblem);
    for (const session of read.sessions) sessions.push(session);
  }
  return checkedBatch(sessions, input, paths);
}
