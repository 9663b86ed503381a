/**
 * Moves the files of version 1 of the data folder into the store. Each is taken in by a transaction that also notes
 * that it was, and is deleted only then, so the work can be killed at any moment and begun again.
 */

import { readdirSync, readFileSync, rmdirSync, statSync } from "node:fs";
import { relative, sep } from "node:path";
import { asMemory } from "../../../posture/memory.ts";
import { InputError } from "../../../trace/input-error.ts";
import { asList, asText } from "../../../trace/json.ts";
import { dataPath, errorCode, readLines, readVersioned, realPath, removeFile } from "../files.ts";
import { withLock } from "../lock.ts";
import { alertKey, LOGS, REVIEW_LOGS } from "../logs.ts";
import { updateMarks } from "../marks.ts";
import { rememberTraces } from "../spans.ts";
import { changeSteering, stopAskedBy } from "../steering.ts";
import type { DataStore, StoreWriter } from "../store.ts";
import { replayJournals } from "./journal.ts";

/** The kind of the documents that name the files which are in the store and may still be on the disk. */
const MIGRATED = "migrated";
const FILES_AT_ONCE = 50;
const NEWLINE = 10;
const REVIEW_RUN = /^review-run_[\da-f]{8}\.jsonl$/;
/** A pipe's copy can hold any bytes. These hold lines that Driftwatch wrote, the last of which a crash may have torn. */
const OWN_LINES = /\.(?:trace|otlp|hooks|notes)\.jsonl$|review-run/;

type Take = (writer: StoreWriter, path: string, name: string) => Promise<void>;

const asLog =
  (prefix: string): Take =>
  async (writer, path, name) => {
    const bytes = readFileSync(path);
    const isTorn = OWN_LINES.test(name) && bytes.length > 0 && bytes.at(-1) !== NEWLINE;
    await writer.append(
      prefix + name,
      isTorn ? Buffer.concat([bytes, Buffer.of(NEWLINE)]) : bytes,
      statSync(path).mtimeMs,
    );
    if (name.endsWith(".otlp.jsonl")) await rememberTraces(writer, prefix + name, readLines(path));
  };

const asSteering: Take = async (writer, path) => {
  const { session, notes, stop } = readVersioned<{ version: 1; session: string; notes: string[]; stop: boolean }>(
    path,
    1,
  )!;
  await changeSteering(writer, session, (before) => ({
    notes: [...before.notes, ...notes.map((text) => ({ id: crypto.randomUUID(), text }))],
    stop: before.stop ?? (stop ? stopAskedBy() : undefined),
  }));
};

const asMarks: Take = async (writer, path) => {
  const stored = readVersioned<{ version: 1; project?: string }>(path, 1);
  const { marks } = asMemory(stored, path);
  await updateMarks(writer, stored!.project ?? "", (memory) => ({ ...memory, marks: [...memory.marks, ...marks] }));
};

/** An alert's id begins with its session's file, which for a pushed or hooked session is now a log. */
const asTold: Take = async (writer, path) => {
  const folder = `${realPath(dataPath()).replaceAll(sep, "/")}/`;
  for (const id of asList(readVersioned<{ version: 1; told: unknown }>(path, 1)?.told).map(asText)) {
    const moved = id.replace(`${folder}traces/review-`, `${REVIEW_LOGS}review-`);
    const renamed = moved.startsWith(`${folder}traces/`) ? moved : moved.replace(folder, LOGS);
    await writer.raiseAlert(alertKey(renamed), undefined, Date.now());
  }
};

const KINDS: [folder: string, files: RegExp, take: Take][] = [
  ["pushed", /\.jsonl$/, asLog(`${LOGS}pushed/`)],
  ["hooks", /\.jsonl$/, asLog(`${LOGS}hooks/`)],
  ["hooks", /\.outbox$/, asSteering],
  ["traces", REVIEW_RUN, asLog(REVIEW_LOGS)],
  ["memory", /\.json$/, asMarks],
  ["", /^alerts\.json$/, asTold],
  // It was only a cache of transcripts, which are indexed anew.
  ["", /^summaries\.json$/, async () => {}],
];

function filesIn(folder: string, pattern: RegExp): string[] {
  if (!statSync(dataPath(folder), { throwIfNoEntry: false })?.isDirectory()) return [];
  const entries = readdirSync(dataPath(folder), { withFileTypes: true });
  return entries.flatMap((entry) => (entry.isFile() && pattern.test(entry.name) ? entry.name : [])).sort();
}

const journals = (): string[] => filesIn("journal", /\.log$/).map((name) => dataPath("journal", name));

async function moveIn(store: DataStore, path: string, name: string, take: Take): Promise<void> {
  const { size, mtimeMs } = statSync(path);
  const note = `${relative(dataPath(), path)} ${size} ${mtimeMs}`;
  try {
    await store.write(async (writer) => {
      if (await writer.get(MIGRATED, note)) return;
      await take(writer, path, name);
      await writer.put(MIGRATED, note, true);
    });
    removeFile(path);
  } catch (error) {
    // A damaged file stays where it is, and keeps nothing else from opening.
    if (!(error instanceof InputError && error.message.includes(path))) throw error;
    console.error(`driftwatch: ${error.message}`);
  }
}

function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(dataPath(folder));
  } catch (error) {
    if (!["ENOENT", "ENOTEMPTY", "EEXIST", "ENOTDIR"].includes(errorCode(error) ?? "")) throw error;
  }
}

export async function migrate(store: DataStore): Promise<void> {
  if (journals().length === 0 && KINDS.every(([folder, files]) => filesIn(folder, files).length === 0)) return;
  await withLock(dataPath("migration"), async () => {
    replayJournals(journals());
    for (const [folder, files, take] of KINDS) {
      const names = filesIn(folder, files);
      for (let at = 0; at < names.length; at += FILES_AT_ONCE) {
        const some = names.slice(at, at + FILES_AT_ONCE);
        await Promise.all(some.map((name) => moveIn(store, dataPath(folder, name), name, take)));
      }
    }
    await store.write(async (writer) => {
      for (const note of (await writer.list(MIGRATED)).keys()) await writer.put(MIGRATED, note, undefined);
    });
    ["journal", "pushed", "hooks", "memory", "locks"].forEach(removeIfEmpty);
  });
}
