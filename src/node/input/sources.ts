import { closeSync, createReadStream, fstatSync, openSync, readdirSync, readSync, statSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import type { Problem } from "../../session/family.ts";
import { findTraces, type Shelf } from "../../trace/find-traces.ts";
import { UnreadableError } from "../../trace/input-error.ts";
import { Recent } from "../../trace/recent.ts";
import { blobSource, type Source } from "../../trace/source.ts";
import { causeOf } from "../store/files.ts";
import { keptOpinions } from "../store/opinions.ts";
import { folderBeside } from "./folder-beside.ts";
import { gunzip } from "./gunzip.ts";
import { DATABASE_NAME, databaseSession, isInDatabase, isSqlite, sessionsIn } from "./opencode-database.ts";

/** More than are read at once, so a session that changes meanwhile is read as it was at one moment. */
const snapshots = new Recent<Uint8Array>(8);

function databaseSource(name: string): Source {
  return {
    name,
    async read(offset, length) {
      if (!snapshots.get(name)) snapshots.set(name, databaseSession(name)?.bytes() ?? new Uint8Array(0));
      return snapshots.get(name)!.subarray(offset, offset + length);
    },
  };
}

/** Pieces of this size are still in the processor's cache when they are parsed, and their memory is used again. */
const LARGEST_READ_BYTES = 128 * 1024;

/** A file on disk. It is opened for each read, so that thousands of followed files hold no descriptors. */
export function fileSource(path: string): Source {
  const name = path.replaceAll(sep, "/");
  if (isInDatabase(name)) return databaseSource(name);
  return {
    name,
    cwd: folderBeside(name),
    largestRead: LARGEST_READ_BYTES,
    gunzip,
    opinions: keptOpinions,
    async read(offset, length) {
      try {
        const descriptor = openSync(path, "r");
        try {
          const bytes = Buffer.allocUnsafe(Math.max(0, Math.min(length, fstatSync(descriptor).size - offset)));
          return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, offset));
        } finally {
          closeSync(descriptor);
        }
      } catch (error) {
        throw new UnreadableError(causeOf(error));
      }
    },
  };
}

function pipeSource(name: string, stream: AsyncIterable<Uint8Array>): Source {
  const chunks = stream[Symbol.asyncIterator]();
  return {
    name,
    piped: true,
    gunzip,
    opinions: keptOpinions,
    read: async () => (await chunks.next()).value ?? new Uint8Array(0),
  };
}

/** The files under a folder, by name. Links to folders are not entered. What cannot be opened is added to `problems`. */
function filesUnder(folder: string, problems: Problem[]): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.name === ".git" || entry.name === "node_modules") return [];
      try {
        if (entry.isDirectory()) return filesUnder(path, problems);
        return entry.isFile() || statSync(path, { throwIfNoEntry: false })?.isFile() ? [path] : [];
      } catch (error) {
        problems.push({ file: path, message: causeOf(error) });
        return [];
      }
    });
}

/** The files that command-line PATHs name: files, folders, and `-` for standard input. */
export function sourcesOf(paths: readonly string[]): { sources: Source[]; problems: Problem[] } {
  const sources = new Map<string, Source>();
  const problems: Problem[] = [];
  const add = (file: string, isDatabase: boolean): void => {
    try {
      const names = isDatabase ? sessionsIn(file).map(({ name }) => name) : [file];
      if (names.length === 0) problems.push({ file, message: "this database holds no sessions" });
      for (const name of names) sources.set(resolve(name), fileSource(name));
    } catch (error) {
      problems.push({ file, message: causeOf(error) });
    }
  };
  for (const path of paths) {
    try {
      if (isInDatabase(path)) {
        if (databaseSession(path)) add(path, false);
        else problems.push({ file: path, message: "the database has no such session" });
        continue;
      }
      const kind = path === "-" ? undefined : statSync(path);
      if (!kind) sources.set(path, pipeSource("stdin", process.stdin));
      else if (kind.isFile()) add(path, isSqlite(path));
      else if (!kind.isDirectory()) sources.set(path, pipeSource(path, createReadStream(path)));
      else {
        const files = filesUnder(path, problems);
        if (files.length === 0) problems.push({ file: path, message: "this folder holds no traces" });
        for (const file of files) add(file, DATABASE_NAME.test(file));
      }
    } catch (error) {
      problems.push({ file: path, message: causeOf(error) });
    }
  }
  return { sources: [...sources.values()], problems };
}

/** Tells the files that another thread can open by name from pipes, and from what was unpacked in memory. */
export function onDiskAmong(sources: readonly Source[]): (source: Source) => boolean {
  const readers = new Set(sources.flatMap(({ read, piped }) => (piped ? [] : read)));
  return ({ read }) => readers.has(read);
}

/** The traces among the files that PATHs name, with zips unpacked and sidecars left out. */
export function tracesAmong(
  sources: readonly Source[],
  paths: readonly string[],
  unpacked?: Shelf<Source>["unpacked"],
): Promise<Source[]> {
  const named = new Set(paths.map((path) => path.replaceAll(sep, "/")));
  return findTraces(sources, {
    sourceOf: (source) => source,
    fileOf: blobSource,
    unpacked,
    wasFound: ({ name, piped }) => !piped && !named.has(name),
  });
}
