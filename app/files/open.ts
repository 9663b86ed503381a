import { isOutcomeTable } from "../../src/runs/outcomes.ts";
import { wasFound } from "../../workers/found.ts";
import { chartsDrawn } from "../charts/turns.ts";
import { familyOf, openFamilies, publishNow } from "../engine/families.ts";
import { CrashError } from "../engine/pool.ts";
import { answered } from "../engine/use-query.ts";
import { preloadSession } from "../session/preload.ts";
import { type Progress, reportProblems, useActivity, whileBusy } from "../stores/activity.ts";
import { go, showSession, usePlace } from "../stores/place.ts";
import { messageOf } from "../ui/format.ts";
import type { NamedFile } from "./dropped.ts";
import { keep, keptFamilies, warnOfStorage } from "./kept.ts";
import { Load } from "./load.ts";
import { distinctNames, snapshots } from "./prepare.ts";
import { isStray } from "./strays.ts";

const PROGRESS_INTERVAL_MS = 250;
/** The charts' code is slow to compile, so in a long load it waits until the first steps are on screen. */
const STEPS_FIRST_MS = 300;

const loads = new Set<Load>();

function showProgress(): void {
  const sum = (field: keyof Progress): number => [...loads].reduce((total, load) => total + load[field], 0);
  const progress = { files: sum("files"), bytes: sum("bytes"), bytesRead: sum("bytesRead") };
  useActivity.setState({ progress: loads.size > 0 ? progress : undefined });
}

/** Shows the progress of `load` until `work` is done and the screen shows the result. */
async function follow(load: Load, work: Promise<void>): Promise<void> {
  loads.add(load);
  const ticker = setInterval(showProgress, PROGRESS_INTERVAL_MS);
  setTimeout(preloadSession, STEPS_FIRST_MS);
  try {
    await work;
    publishNow();
    if (load.useful.size === 0 && !load.cancelled && useActivity.getState().problems.every(isStray)) {
      reportProblems([{ file: "What you opened", message: "it holds no conversation." }]);
    }
    await preloadSession();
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
    if (shown !== undefined && load.unfinished.has(shown)) go({ view: "home", session: undefined, step: undefined });
    load.cancel();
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
      const picked = await given;
      if (view === "history" && picked.length > 1) show = false;
      const all = await distinctNames(
        picked,
        [...loads, ...openFamilies()].flatMap(({ inputs }) => inputs),
      );
      if (all.length === 0) throw new Error("it holds no files.");
      const isTable = ({ name }: NamedFile): boolean => isOutcomeTable(name, wasFound(name));
      const files = all.filter((file) => !isTable(file));
      if (files.length < all.length) {
        if (show) go({ view: "runs" });
        show = false;
        await addTables(await snapshots(all.filter(isTable)));
        if (files.length === 0) return;
      }
      const load = new Load(onSession);
      await follow(
        load,
        load.sortAndAnalyse(files, (name, blob) => addTables([{ name, blob }])),
      );
      const stillOpen = new Set(openFamilies().map(({ inputs }) => inputs));
      keep([...load.useful].filter((inputs) => stillOpen.has(inputs))).catch(warnOfStorage);
    } catch (error) {
      if (!(error instanceof CrashError)) reportProblems([{ file: "What you opened", message: messageOf(error) }]);
    }
  });
}

/** Opens what was open before a reload. */
export function reopenKept(): Promise<void> {
  return whileBusy(async () => {
    const families = await keptFamilies();
    if (families.length === 0) return;
    const load = new Load();
    await follow(load, load.reopen(families));
  }).catch(warnOfStorage);
}
