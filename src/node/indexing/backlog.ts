/** Reads many files at rest, on the cores that there are. */

import { setImmediate as breathe } from "node:timers/promises";
import type { Settings } from "../../monitor/settings.ts";
import { groupBy } from "../../trace/group-by.ts";
import type { FollowedFile } from "./followed-file.ts";
import { type FileToRead, type Jobs, jobsUnder } from "./jobs.ts";
import type { Stamp } from "./media.ts";
import { stemOf } from "./reading.ts";
import { isWorthSnapshot } from "./resuming.ts";
import { startThreads, threadsFor } from "./threads.ts";

/** Small files are handed to a thread together, up to these. */
const BATCH_BYTES = 1_000_000;
const BATCH_FILES = 50;
/** A thread has its next batch at hand while its last is being saved. */
const BATCHES_PER_THREAD = 3;
/** A snapshot makes a reading up to a sixth slower, so of many files only the newest get one. */
const MOST_SNAPSHOTS = 10;

export type Waiting = readonly [file: FollowedFile, stamp: Stamp];

/**
 * Finds whose the `changed` files are, and what they and their relatives among `all` inherited. Gives the files whose
 * reading that has put out of date.
 */
export async function surveyFiles(
  changed: readonly FollowedFile[],
  all: Iterable<FollowedFile>,
  jobs: Jobs,
): Promise<FollowedFile[]> {
  const slices = Array.from({ length: Math.ceil(changed.length / BATCH_FILES) }, (_, at) =>
    changed.slice(at * BATCH_FILES, (at + 1) * BATCH_FILES),
  );
  await Promise.all(
    slices.map(async (slice) => {
      const heads = await jobs.heads(slice.map(({ name }) => name));
      slice.forEach((file, at) => {
        // A file that now begins otherwise has been rewritten.
        const same = file.kinship.head?.first?.keys[0] === heads[at]!.first?.keys[0];
        file.kinship = { head: heads[at], inherited: same ? file.kinship.inherited : undefined };
      });
    }),
  );
  if (!changed.some(({ kinship }) => kinship.head?.first)) return [];
  const present = [...all].filter(({ gone, kinship }) => !gone && kinship.head?.first);
  const files = present.map(({ name, kinship }) => ({ name, ...kinship }));
  const copies = await jobs.copies({ files, changed: new Set(changed.map(({ name }) => name)) });
  const found = new Map(copies.map(({ name, inherited }) => [name, inherited]));
  return present.filter((file) => {
    if (!found.has(file.name)) return false;
    file.kinship = { ...file.kinship, inherited: found.get(file.name) };
    return file.isMiscut;
  });
}

/** In the same order, with the files of one session together. */
function batchesOf(waiting: readonly Waiting[]): Waiting[][] {
  const families = groupBy(waiting, ([{ name }]) => stemOf(name));
  const batches: Waiting[][] = [];
  let bytes = BATCH_BYTES;
  for (const family of families.values()) {
    if (bytes >= BATCH_BYTES || batches.at(-1)!.length >= BATCH_FILES) {
      batches.push([]);
      bytes = 0;
    }
    for (const each of family) {
      batches.at(-1)!.push(each);
      bytes += each[1].size;
    }
  }
  return batches;
}

export interface BacklogOwner {
  settings: Settings;
  files: Iterable<FollowedFile>;
  /** These files need reading as well. */
  outdated(files: FollowedFile[]): void;
  /** A file is done with, though perhaps not saved. */
  done(file: FollowedFile, error?: unknown): void;
}

export async function readBacklog(waiting: readonly Waiting[], owner: BacklogOwner): Promise<void> {
  const count = threadsFor(waiting.reduce((total, [, { size }]) => total + size, 0));
  const threads = count > 0 ? startThreads(count, owner.settings) : undefined;
  const jobs = threads ?? jobsUnder(owner.settings, true);
  const newestFirst = waiting.toSorted(([, a], [, b]) => b.modified - a.modified);
  const batches = batchesOf(newestFirst).values();
  const likely = newestFirst.filter(([{ name }, stamp]) => isWorthSnapshot(name, stamp)).slice(0, MOST_SNAPSHOTS);
  const toRead = async (each: Waiting): Promise<FileToRead> => {
    const [file, { inode }] = each;
    return { name: file.name, ...file.kinship, snapshot: await file.snapshot(inode), mayGoOn: likely.includes(each) };
  };
  const readBatch = async (batch: Waiting[]): Promise<void> => {
    const before = batch.map(([{ checkpoint }]) => checkpoint);
    const reading = Promise.all(batch.map(toRead)).then(jobs.read);
    await Promise.all(
      batch.map(([file], at) =>
        reading
          .then((readings) => file.adopt(readings[at]!, before[at]))
          .then(
            () => owner.done(file),
            (error) => owner.done(file, error),
          ),
      ),
    );
  };
  const lane = async (): Promise<void> => {
    for (const batch of batches) await breathe().then(() => readBatch(batch));
  };
  try {
    const files = new Set(waiting.map(([file]) => file));
    owner.outdated((await surveyFiles([...files], owner.files, jobs)).filter((file) => !files.has(file)));
    await Promise.all(Array.from({ length: Math.max(1, count * BATCHES_PER_THREAD) }, lane));
  } finally {
    threads?.stop();
  }
}
