import type { Settings } from "../../src/monitor/settings.ts";
import type { Problem } from "../../src/session/family.ts";
import { groupBy } from "../../src/trace/group-by.ts";
import type { Input } from "../../workers/inputs.ts";
import type { Update } from "../../workers/workspace.ts";
import { reportProblems, useActivity, whileBusy } from "../stores/activity.ts";
import { listSessions } from "../stores/sessions.ts";
import { useSettings } from "../stores/settings.ts";
import { messageOf } from "../ui/format.ts";
import { CrashError, type EngineWorker, onCrash, onReport, pool, type RemoteEngine } from "./pool.ts";

/** A session's file with those of its sub-agents, open in one worker. */
export interface OpenFamily {
  name: string;
  inputs: Input[];
  worker: EngineWorker;
  /** The latest that the worker has sent. */
  update: Update | undefined;
  ticket: number;
  options: OpenOptions;
  /** Ends the wait of whoever opened it. */
  release(): void;
}

const families = new Map<string, OpenFamily>();
const bySession = new Map<string, OpenFamily>();
let tickets = 0;
let lost: OpenFamily[] = [];

/** The first update reaches the screen at once; those that follow this closely are shown together. */
const BATCH_MS = 80;
/** While many files load, each batch lists them all again, so batches are spaced out as the list grows. */
const BATCH_MS_PER_FAMILY = 0.5;
let batching = false;
let stale = false;
let problems: Problem[] = [];

function publish(): void {
  stale = false;
  bySession.clear();
  const sessions = [...families.values()].flatMap((family) => {
    const own = family.update?.sessions ?? [];
    for (const { key } of own) bySession.set(key, family);
    return own;
  });
  listSessions("opened", sessions);
  reportProblems(problems);
  problems = [];
}

function publishSoon(): void {
  stale = true;
  if (batching) return;
  batching = true;
  publish();
  setTimeout(
    () => {
      batching = false;
      if (stale) publishSoon();
    },
    BATCH_MS + (useActivity.getState().progress ? BATCH_MS_PER_FAMILY * families.size : 0),
  );
}

/** Brings the list of sessions up to date without waiting for the batch. */
export function publishNow(): void {
  if (stale) publish();
}

interface OpenOptions {
  worker?: EngineWorker;
  onUpdate?(update: Update): void;
  onProgress?(bytesRead: number): void;
}

/** Analyses files that belong together, and lists their sessions as they come. A failure is shown, not thrown. */
export async function openFamily(name: string, inputs: Input[], options: OpenOptions = {}): Promise<void> {
  const worker = families.get(name)?.worker ?? options.worker ?? pool()[0]!;
  const ticket = ++tickets;
  const family: OpenFamily = {
    name,
    inputs,
    worker,
    update: undefined,
    ticket,
    options,
    release() {},
  };
  const wholeOrClosed = new Promise<void>((resolve) => {
    family.release = resolve;
  });
  families.get(name)?.release();
  families.set(name, family);
  try {
    await worker.ask((engine) => engine.open(name, inputs, ticket));
    // A change of settings starts the analysis again, and then the call returns before the last update.
    await wholeOrClosed;
  } catch (error) {
    if (!(error instanceof CrashError)) reportProblems([{ file: name, message: messageOf(error) }]);
  }
}

onReport(({ name, ticket, bytesRead, update }) => {
  const family = families.get(name);
  if (family?.ticket !== ticket) return;
  family.options.onProgress?.(bytesRead);
  if (!update) return;
  const known = new Set(family.update?.problems.map(({ file }) => file));
  problems.push(...update.problems.filter(({ file }) => !known.has(file)));
  family.update = update;
  publishSoon();
  family.options.onUpdate?.(update);
  if (update.done) family.release();
});

/** A family's files have grown. `fresh` are those that are new to it, or were truncated or rewritten. */
export async function familyGrew(name: string, fresh: Input[] = []): Promise<void> {
  const family = families.get(name);
  if (!family) return;
  family.inputs = [...new Map([...family.inputs, ...fresh].map((input) => [input.name, input])).values()];
  await family.worker.ask((engine) => engine.grew(name, fresh));
}

/** Forgets a family, and stops loading it. */
export function closeFamily(name: string): void {
  void families.get(name)?.worker.ask((engine) => engine.close(name));
  drop(name);
  publishSoon();
}

function drop(name: string): void {
  families.get(name)?.release();
  families.delete(name);
}

/** Whether a family has been opened anew, from other inputs than these. */
export function isReplaced(name: string, inputs: Input[]): boolean {
  return (families.get(name)?.inputs ?? inputs) !== inputs;
}

export function openFamilies(): OpenFamily[] {
  return [...families.values()];
}

export function familyOf(key: string): OpenFamily | undefined {
  return bySession.get(key);
}

/** Whether a session's files are still being read for the first time, so that any verdict would be premature. */
export function isPartial(key: string): boolean {
  return familyOf(key)?.update?.done === false;
}

/** Asks the worker that has the session `key` open or, without one, any worker. */
export function ask<T>(key: string | undefined, request: (engine: RemoteEngine) => Promise<T>): Promise<T> {
  return (bySession.get(key!)?.worker ?? pool()[0]!).ask(request);
}

/** Asks each worker about those of these sessions that it has open. */
export function askEach<T>(
  keys: readonly string[],
  request: (engine: RemoteEngine, own: string[]) => Promise<T>,
): Promise<T>[] {
  const byWorker = groupBy(keys, (key) => familyOf(key)?.worker);
  return [...byWorker.values()].map((own) => ask(own[0], (engine) => request(engine, own)));
}

let configuring: Promise<unknown> = Promise.resolve();

/** Judges every open session anew. Of changes that come faster than that, only the last is analysed. */
export function changeSettings(change: Partial<Settings>): Promise<void> {
  useSettings.setState(change);
  const settings = useSettings.getState();
  const configure = async (): Promise<void> => {
    if (settings !== useSettings.getState()) return;
    await Promise.all(pool().map((worker) => worker.ask((engine) => engine.configure(settings))));
  };
  return whileBusy(() => {
    // Deciding by POMCP can take minutes on a long session, so a change of planner interrupts instead of waiting.
    const configured = "planner" in change ? configure() : configuring.then(configure, configure);
    configuring = configured;
    return configured;
  });
}

onCrash((worker, error) => {
  lost.push(...openFamilies().filter((family) => family.worker === worker));
  for (const { name } of lost) drop(name);
  publishSoon();
  useActivity.setState({ crash: error.message });
});

/** Opens again, in a fresh worker, what a crashed one had open. */
export function recover(): Promise<void> {
  const again = lost;
  lost = [];
  useActivity.setState({ crash: undefined });
  return whileBusy(async () => {
    pool();
    for (const { name, inputs } of again) await openFamily(name, inputs);
    publishNow();
  });
}
