import { proxy } from "comlink";
import type { Input } from "../../workers/inputs.ts";
import type { Peek } from "../../workers/sorting.ts";
import type { Update } from "../../workers/workspace.ts";
import { ask, closeFamily, familyOf, isReplaced, openFamilies, openFamily, publishNow } from "../engine/families.ts";
import { CrashError, type EngineWorker, pool } from "../engine/pool.ts";
import type { Progress } from "../stores/activity.ts";
import { go, usePlace } from "../stores/place.ts";
import type { NamedFile } from "./dropped.ts";
import { sizeOf } from "./kept.ts";
import { snapshots, withSizes } from "./prepare.ts";

/** Starting a worker costs about as much as analysing this many small files, or this many bytes. */
const FILES_PER_WORKER = 16;
const BYTES_PER_WORKER = 16e6;
/** A worker is given this many jobs at once, so that it works on one while others wait for their bytes. */
const JOBS_IN_HAND = 3;
const FILES_PER_PEEK = 32;

/** Whether sorting found that a file has no relatives, and that no file beside it says anything about it. */
function standsAlone(family: Input[]): boolean {
  const stated = Object.entries(family[0]!).filter(([, value]) => value !== undefined);
  return family.length === 1 && stated.every(([field]) => field === "name" || field === "blob");
}

function unlessCrashed(error: unknown): Peek[] {
  if (error instanceof CrashError) return [];
  throw error;
}

/** One drop of files on its way through the pool. */
export class Load implements Progress {
  inputs: Input[] = [];
  bytes = 0;
  bytesRead = 0;
  cancelled = false;
  /** The names of the families that have been started and are not yet whole. */
  readonly unfinished = new Set<string>();
  /** The families that gave a session. */
  readonly useful = new Set<Input[]>();
  readonly #onSession: ((key: string) => void) | undefined;

  constructor(onSession?: (key: string) => void) {
    this.#onSession = onSession;
  }

  get files(): number {
    return this.inputs.length;
  }

  /** Sessions that are already whole stay. */
  cancel(): void {
    this.cancelled = true;
    for (const name of this.unfinished) closeFamily(name);
  }

  /** Of files that are already sorted. */
  reopen(families: Input[][]): Promise<void> {
    this.inputs = families.flat();
    this.bytes = sizeOf(this.inputs);
    return this.#analyse(families);
  }

  /**
   * Which files belong together is known only when all have been peeked at. Among many, a small one that names no
   * parent is analysed at its peek, and again in the rare case that it has relatives.
   */
  async sortAndAnalyse(files: NamedFile[], onTable: (name: string, blob: Blob) => void): Promise<void> {
    this.inputs = files;
    const [{ peeks, early }, copied] = await Promise.all([this.#peek(files), this.#secure(files)]);
    if (this.cancelled) return;
    const families = await ask(undefined, (engine) => engine.group(this.inputs, peeks, proxy(onTable)));
    if (this.cancelled) return;
    const late = families.filter((family) => {
      const { name } = family[0]!;
      return !(standsAlone(family) && !copied.has(name) && early.delete(name));
    });
    const shown = familyOf(usePlace.getState().session!)?.name;
    for (const [name, inputs] of early) {
      this.bytesRead -= sizeOf(inputs);
      this.useful.delete(inputs);
      if (!isReplaced(name, inputs)) closeFamily(name);
    }
    await this.#analyse(late);
    if (early.has(shown!)) showSuccessor(shown!);
  }

  /** Sizes the files, and puts copies in place of those that may change. Returns the names of these. */
  async #secure(given: NamedFile[]): Promise<Set<string>> {
    this.bytes = sizeOf(await withSizes(given));
    this.inputs = await snapshots(given);
    return new Set(this.inputs.filter((input, at) => input !== given[at]).map(({ name }) => name));
  }

  #analyse(families: Input[][]): Promise<void> {
    return this.#share(families, (inputs, worker) => this.#open(inputs, worker));
  }

  async #peek(files: NamedFile[]): Promise<{ peeks: Map<string, Peek>; early: Map<string, Input[]> }> {
    const [peeks, early] = [new Map<string, Peek>(), new Map<string, Input[]>()];
    const waiting = files.length > 1 ? files.filter(({ name }) => /\.jsonl?$/.test(name)) : [];
    const batches: NamedFile[][] = [];
    while (waiting.length > 0) batches.push(waiting.splice(0, FILES_PER_PEEK));
    let latest: Promise<Peek[]> = Promise.resolve([]);
    await this.#share(batches, async (batch, worker) => {
      // After a crash, sorting peeks at these files itself.
      const peeking = worker.ask((engine) => engine.peek(batch, batches.length > 1)).catch(unlessCrashed);
      // Files open in the order given, so that the same drop shows the same session first.
      latest = Promise.all([peeking, latest]).then(([own]) => own);
      const found = await latest;
      const opening = found.map((peek, at) => {
        const input = batch[at]!;
        peeks.set(input.name, peek);
        if (!peek.isHeld) return undefined;
        early.set(input.name, [input]);
        return this.#open(early.get(input.name)!, worker);
      });
      await Promise.all(opening);
    });
    return { peeks, early };
  }

  /** Shares jobs out among as many workers as this load is worth. */
  async #share<Job>(jobs: Job[], work: (job: Job, worker: EngineWorker) => Promise<void>): Promise<void> {
    const queue = jobs.values();
    const drain = async (worker: EngineWorker): Promise<void> => {
      for (const job of queue) if (!this.cancelled) await work(job, pool().includes(worker) ? worker : pool()[0]!);
    };
    const wanted = Math.ceil(Math.max(this.files / FILES_PER_WORKER, this.bytes / BYTES_PER_WORKER));
    const workers = pool(Math.max(1, Math.min(wanted, jobs.length)));
    await Promise.all(Array.from({ length: JOBS_IN_HAND }, () => workers.map(drain)).flat());
  }

  async #open(inputs: Input[], worker: EngineWorker): Promise<void> {
    const { name } = inputs[0]!;
    let latest: Update | undefined;
    let counted = 0;
    const onProgress = (bytesRead: number): void => {
      this.bytesRead += bytesRead - counted;
      counted = bytesRead;
    };
    const onUpdate = (update: Update): void => {
      latest = update;
      if (update.sessions[0]) this.#onSession?.(update.sessions[0].key);
    };
    this.unfinished.add(name);
    await openFamily(name, inputs, { worker, onUpdate, onProgress });
    this.unfinished.delete(name);
    // A file that was opened again meanwhile now belongs to the later load.
    if (isReplaced(name, inputs) || (latest?.done && latest.sessions.length > 0)) this.useful.add(inputs);
    else closeFamily(name);
  }
}

/** The session on screen was of a file that turned out to be a copy or a fork, and now has another key or none. */
function showSuccessor(file: string): void {
  publishNow();
  const { view, session } = usePlace.getState();
  if (familyOf(session!)) return;
  const family = openFamilies().find(({ inputs }) => inputs.some(({ name }) => name === file));
  const key = family?.update?.sessions[0]?.key;
  go({ view: key === undefined && view === "session" ? "home" : view, session: key, step: undefined });
}
