import { type Remote, wrap } from "comlink";
import type { Settings } from "../../src/monitor/settings.ts";
import type { Area, AreaName } from "../../workers/areas.ts";
import type { Engine } from "../../workers/engine.ts";
import type { ReportMessage } from "../../workers/workspace.ts";
import { useSettings } from "../stores/settings.ts";

export type RemoteEngine = Remote<Engine>;

/** Beyond this many workers, reading the disk is the limit and each one only costs memory. */
const MOST_WORKERS = 6;

/** A worker stopped, and took with it whatever it had open. */
export class CrashError extends Error {
  override name = "CrashError";
}

/** One worker running the engine. */
export class EngineWorker {
  readonly #engine: RemoteEngine;
  readonly #waiting = new Set<(error: CrashError) => void>();
  #crash: CrashError | undefined;

  constructor(settings: Settings) {
    const worker = new Worker(new URL("../../workers/engine.ts", import.meta.url), { type: "module" });
    this.#engine = wrap<Engine>(worker);
    worker.addEventListener("message", ({ data }) => "ticket" in data && reportListener?.(data));
    worker.addEventListener("error", ({ message }) => {
      worker.terminate();
      this.#crash = new CrashError(message || "its code could not be loaded");
      workers.splice(workers.indexOf(this), 1);
      for (const reject of this.#waiting) reject(this.#crash);
      for (const listener of crashListeners) listener(this, this.#crash);
    });
    void this.#engine.configure(settings);
  }

  /** Comlink would wait for ever on a worker that has died; this rejects instead. */
  ask<T>(request: (engine: RemoteEngine) => Promise<T>): Promise<T> {
    if (this.#crash) return Promise.reject(this.#crash);
    return new Promise((resolve, reject) => {
      this.#waiting.add(reject);
      request(this.#engine)
        .then(resolve, reject)
        .finally(() => this.#waiting.delete(reject));
    });
  }
}

const workers: EngineWorker[] = [];
const crashListeners: ((worker: EngineWorker, error: CrashError) => void)[] = [];

let reportListener: ((message: ReportMessage) => void) | undefined;

export function onReport(listener: (message: ReportMessage) => void): void {
  reportListener = listener;
}

export function onCrash(listener: (worker: EngineWorker, error: CrashError) => void): void {
  crashListeners.push(listener);
}

/**
 * Every worker, after starting enough to have `wanted` if the machine has the cores. One core is left to the browser,
 * which reads the files, compiles each worker's code and draws.
 */
export function pool(wanted = 1): readonly EngineWorker[] {
  const size = Math.min(wanted, navigator.hardwareConcurrency - 1 || 1, MOST_WORKERS);
  while (workers.length < size) workers.push(new EngineWorker(useSettings.getState()));
  return workers;
}

const areas = new WeakMap<RemoteEngine, Map<string, Promise<unknown>>>();

/**
 * The functions of `workers/queries/NAME.ts`, in the worker of `engine`.
 *
 * @example
 * (await area(engine, "review")).transcript(key)
 */
export function area<Name extends AreaName>(engine: RemoteEngine, name: Name): Promise<Remote<Area<Name>>> {
  if (!areas.has(engine)) areas.set(engine, new Map());
  const loaded = areas.get(engine)!;
  if (!loaded.has(name)) {
    const loading = engine.area(name);
    // Vite announces the page's own failed imports by this event, but not a worker's.
    loading.catch(() => dispatchEvent(new Event("vite:preloadError")));
    loaded.set(name, loading);
  }
  return loaded.get(name) as Promise<Remote<Area<Name>>>;
}
