import { proxy } from "comlink";
import { isOutcomeTable } from "../../src/runs/outcomes.ts";
import type { Input } from "../../workers/inputs.ts";
import type { Update } from "../../workers/workspace.ts";
import { chartsDrawn } from "../charts/turns.ts";
import { ask, closeFamily, familyOf, isReplaced, openFamilies, openFamily, publishNow } from "../engine/families.ts";
import { CrashError, type EngineWorker, pool } from "../engine/pool.ts";
import { answered } from "../engine/use-query.ts";
import { preloadSession } from "../session/preload.ts";
import { type Progress, reportProblems, useActivity, whileBusy } from "../stores/activity.ts";
import { go, showSession, usePlace } from "../stores/place.ts";
import { messageOf } from "../ui/format.ts";
import type { NamedFile } from "./dropped.ts";
import { keep, keptFamilies, sizeOf, warnOfStorage } from "./kept.ts";
import { distinctNames, snapshots, withSizes } from "./prepare.ts";

/** Starting a worker costs about as much as analysing this many small files, or this many bytes. */
const FILES_PER_WORKER = 16;
const BYTES_PER_WORKER = 16e6;
/** A worker is given this many families at once, so that it analyses one while others wait for their bytes. */
const FAMILIES_IN_HAND = 3;
const PROGRESS_INTERVAL_MS = 250;
/** The charts' code is slow to compile, so in a long load it waits until the first steps are on screen. */
const STEPS_FIRST_MS = 300;

/** One drop of files on its way through the pool. */
interface Load extends Progress {
  inputs: Input[];
  cancelled: boolean;
  /** Families that have been started and are not yet whole. */
  unfinished: Set<string>;
}

const loads = new Set<Load>();

function showProgress(): void {
  const sum = (field: keyof Progress): number => [...loads].reduce((total, load) => total + load[field], 0);
  const progress = { files: sum("files"), bytes: sum("bytes"), bytesRead: sum("bytesRead") };
  useActivity.setState({ progress: loads.size > 0 ? progress : undefined });
}

/** Shares families out among the workers. Returns those that gave a session. */
async function analyse(families: Input[][], load: Load, onSession?: (key: string) => void): Promise<Input[][]> {
  const queue = [...families];
  const useful: Input[][] = [];
  async function work(worker: EngineWorker): Promise<void> {
    while (queue.length > 0 && !load.cancelled) {
      const inputs = queue.shift()!;
      const { name } = inputs[0]!;
      let latest: Update | undefined;
      const onUpdate = (update: Update): void => {
        load.bytesRead += update.bytesRead - (latest?.bytesRead ?? 0);
        latest = update;
        if (update.sessions[0]) onSession?.(update.sessions[0].key);
      };
      load.unfinished.add(name);
      await openFamily(name, inputs, { worker: pool().includes(worker) ? worker : pool()[0]!, onUpdate });
      load.unfinished.delete(name);
      // A file that was opened again meanwhile now belongs to the later load.
      if (isReplaced(name, inputs) || (latest?.done && latest.sessions.length > 0)) useful.push(inputs);
      else closeFamily(name);
    }
  }
  const wanted = Math.ceil(Math.max(queue.length / FILES_PER_WORKER, load.bytes / BYTES_PER_WORKER));
  const workers = pool(Math.max(1, Math.min(wanted, queue.length)));
  await Promise.all(Array.from({ length: FAMILIES_IN_HAND }, () => workers.map(work)).flat());
  return useful;
}

/** Shows progress on `files` while they are sorted into `families` and analysed. */
async function load(
  files: Input[],
  families: Promise<Input[][]> | Input[][],
  onSession?: (key: string) => void,
): Promise<Input[][]> {
  const load: Load = {
    files: files.length,
    bytes: sizeOf(files),
    bytesRead: 0,
    inputs: files,
    cancelled: false,
    unfinished: new Set(),
  };
  loads.add(load);
  const ticker = setInterval(showProgress, PROGRESS_INTERVAL_MS);
  setTimeout(preloadSession, STEPS_FIRST_MS);
  try {
    const useful = await analyse(await families, load, onSession);
    publishNow();
    if (useful.length === 0 && !load.cancelled && useActivity.getState().problems.length === 0) {
      reportProblems([{ file: "What you opened", message: "it holds no conversation." }]);
    }
    await preloadSession();
    return useful;
  } finally {
    clearInterval(ticker);
    loads.delete(load);
    publishNow();
    showProgress();
    await answered();
    await chartsDrawn();
  }
}

/** Stops loading. Sessions that are already whole stay. */
export function cancelLoading(): void {
  const shown = familyOf(usePlace.getState().session ?? "")?.name;
  for (const load of loads) {
    load.cancelled = true;
    if (shown !== undefined && load.unfinished.has(shown)) go({ view: "home", session: undefined, step: undefined });
    for (const name of load.unfinished) closeFamily(name);
  }
}

const addTables = async (files: NamedFile[]): Promise<void> => (await import("../runs/tables.ts")).addTables(files);

/** Analyses files and shows the first session to arrive, unless the user is in a view that works on many. */
export function openFiles(given: NamedFile[] | Promise<NamedFile[]>): Promise<void> {
  const { view } = usePlace.getState();
  let show = view !== "runs" && view !== "lab";
  const onSession = (key: string): void => {
    if (!show) return;
    show = false;
    publishNow();
    showSession(key);
  };
  useActivity.setState({ problems: [] });
  return whileBusy(async () => {
    try {
      const sized = await withSizes(await given);
      const open = [...loads, ...openFamilies()].flatMap(({ inputs }) => inputs);
      const all = await snapshots(await distinctNames(sized, open));
      if (all.length === 0) throw new Error("it holds no files.");
      const isTable = ({ name }: NamedFile): boolean => isOutcomeTable(name, name.includes("/"));
      const files = all.filter((file) => !isTable(file));
      if (files.length < all.length) {
        if (show) go({ view: "runs" });
        show = false;
        await addTables(all.filter(isTable));
        if (files.length === 0) return;
      }
      const families = ask(undefined, (engine) =>
        engine.group(
          files,
          proxy((name: string, blob: Blob) => addTables([{ name, blob }])),
        ),
      );
      const useful = await load(files, families, onSession);
      const stillOpen = new Set(openFamilies().map(({ inputs }) => inputs));
      keep(useful.filter((inputs) => stillOpen.has(inputs))).catch(warnOfStorage);
    } catch (error) {
      if (!(error instanceof CrashError)) reportProblems([{ file: "What you opened", message: messageOf(error) }]);
    }
  });
}

/** Opens what was open before a reload. */
export function reopenKept(): Promise<void> {
  return whileBusy(async () => {
    const families = await keptFamilies();
    if (families.length > 0) await load(families.flat(), families);
  }).catch(warnOfStorage);
}
