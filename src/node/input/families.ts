/** Reads many families of files to plain data, on several cores when that pays. */
import { once } from "node:events";
import { availableParallelism } from "node:os";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Worker } from "node:worker_threads";
import type { Settings } from "../../monitor/settings.ts";
import { Family, type Problem } from "../../session/family.ts";
import { type ScoredSession, type SessionSummary, scoredOf } from "../../session/session.ts";
import type { Source } from "../../trace/source.ts";
import { packagePath } from "../store/package-path.ts";

/** How much of a session is wanted. */
interface Depths {
  summary: SessionSummary;
  scores: ScoredSession;
}

interface Request<Depth extends keyof Depths> {
  settings: Settings;
  depth: Depth;
}

interface Read<Depth extends keyof Depths> {
  sessions: Depths[Depth][];
  problems: Problem[];
}

/** A file on disk, as another thread is told of it. */
export type FileNote = Pick<Source, "name" | "launch" | "inherited" | "trial">;

const MOST_THREADS = 8;
/** The work that is left is estimated after this long. */
const ALONE_MS = 200;
/** A thread takes a second to start and warm up, so one is started for each two seconds of work that is left. */
const WORTH_A_THREAD_MS = 2000;
/** Small enough that no thread is left working alone at the end, and large enough that messages cost little. */
const JOBS_PER_THREAD = 32;
/** A thread is given jobs ahead, since the main thread hands them out only between its own jobs. */
const JOBS_IN_HAND = 3;

export async function readHere<Depth extends keyof Depths>(
  families: readonly Source[][],
  { settings, depth }: Request<Depth>,
): Promise<Read<Depth>> {
  const read: Read<Depth> = { sessions: [], problems: [] };
  for (const files of families) {
    const family = new Family(files, { settings, keep: depth === "summary" ? "order" : "steps" });
    await family.read();
    read.problems.push(...family.problems);
    const sessions = depth === "summary" ? family.summaries() : family.sessions().map(scoredOf);
    for (const session of sessions) read.sessions.push(session as Depths[Depth]);
  }
  return read;
}

/** Gives the results in pieces, in the order of `families`. Only files that are `onDisk` can go to another thread. */
export async function* readFamilies<Depth extends keyof Depths>(
  families: readonly Source[][],
  request: Request<Depth>,
  onDisk: (source: Source) => boolean,
): AsyncGenerator<Read<Depth>> {
  const cores = families.every((files) => files.every(onDisk)) ? Math.min(availableParallelism(), MOST_THREADS) : 1;
  const size = Math.ceil(families.length / cores / JOBS_PER_THREAD);
  const jobs = Array.from({ length: Math.ceil(families.length / size) || 0 }, (_, at) =>
    families.slice(at * size, (at + 1) * size),
  );
  /** The jobs that have been taken and not yet given out, in order. */
  const underWay: { result: Promise<Read<Depth>>; isOver: boolean }[] = [];
  const workers: Worker[] = [];

  function take(work: (job: Source[][]) => Promise<Read<Depth>>): Promise<unknown> {
    const job = { result: work(jobs.shift()!), isOver: false };
    underWay.push(job);
    // A failure is thrown when the job's turn comes.
    return Promise.allSettled([job.result]).then(() => (job.isOver = true));
  }

  async function startThread(): Promise<void> {
    const { Worker } = await import("node:worker_threads");
    const worker = new Worker(packagePath("dist/node/families-worker.js"), { workerData: request });
    workers.push(worker);
    const waiting: ((result: Read<Depth>) => void)[] = [];
    const failure = once(worker, "exit").then(() => Promise.reject(new Error("A reading thread stopped")));
    // The failure is thrown by any job that the thread leaves undone.
    failure.catch(() => {});
    const send = (job: Source[][]): Promise<Read<Depth>> => {
      const noteOf = ({ name, launch, inherited, trial }: Source): FileNote => ({ name, launch, inherited, trial });
      worker.postMessage(job.map((files) => files.map(noteOf)));
      return Promise.race([new Promise<Read<Depth>>((resolve) => waiting.push(resolve)), failure]);
    };
    // The first message says that the thread is ready.
    worker.on("message", (result: Read<Depth>) => {
      waiting.shift()?.(result);
      while (waiting.length < JOBS_IN_HAND && jobs.length > 0) void take(send);
    });
  }

  const [start, all] = [Date.now(), jobs.length];
  try {
    while (jobs.length > 0) {
      await take((job) => readHere(job, request));
      const spent = Date.now() - start;
      const ahead = spent < ALONE_MS ? 0 : (spent * jobs.length) / (all - jobs.length);
      while (workers.length < Math.min(cores - 1, Math.floor(ahead / WORTH_A_THREAD_MS))) await startThread();
      await nextTurn();
      while (underWay[0]?.isOver) yield await underWay.shift()!.result;
    }
    for (const { result } of underWay) yield await result;
  } finally {
    for (const worker of workers) void worker.terminate();
  }
}
