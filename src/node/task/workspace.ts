import { mkdirSync } from "node:fs";
import { basename, join } from "node:path";
import { adopt } from "../../driver/adopt.ts";
import { failureSummary } from "../../driver/history.ts";
import type { Task, TaskEvent } from "../../driver/model.ts";
import { report } from "../../driver/report.ts";
import { begin, introduce, newTask, record, type TaskTurn } from "../../driver/turn.ts";
import { errorCode, makeFolder, pretty } from "../store/files.ts";
import { withLock } from "../store/lock.ts";
import { answered, readAnswer } from "./answers.ts";
import { historyEntry } from "./history.ts";
import { commit, recover } from "./journal.ts";
import { FILES, FOLDERS, namesIn, rootPath } from "./layout.ts";
import { parseSettings, readConfig } from "./settings.ts";
import { readTemplate } from "./setup.ts";
import { changedFiles, readEvents, readTask, type Stored } from "./task-files.ts";

/** A turn on a workspace. Its files are saved together with the task, or not at all. */
export interface Transaction extends TaskTurn {
  workspace: string;
  /** Content by path in the workspace. Null deletes. */
  files: Map<string, string | null>;
}

export type Warn = (line: string) => void;

const timestamp = (): string => `${new Date().toISOString().slice(0, 19)}Z`;
const lockOf = (workspace: string): string => join(workspace, "task");

export function artifactNames(workspace: string): string[] {
  return namesIn(join(workspace, FOLDERS.artifacts)).filter((name) => name !== basename(FILES.report));
}

export function fileReport(turn: Transaction): string {
  const events = [...turn.past(), ...turn.events];
  turn.files.set(FILES.report, report(turn.task, events, artifactNames(turn.workspace), turn.now));
  return join(turn.workspace, FILES.report);
}

async function save(turn: Transaction, before: Stored | undefined, config: string): Promise<void> {
  const { task, events, files } = turn;
  if (events.some((event) => event.action === "replan" || event.type === "replan_limit")) {
    files.set(FILES.failures, pretty(failureSummary(task, [...turn.past(), ...events])));
  }
  const newStatus = task.meta.status !== before?.task.meta.status;
  if (newStatus && task.meta.status !== "running") fileReport(turn);
  await commit(turn.workspace, {
    files: [...files, ...changedFiles(before, { task, config })],
    events,
    history: newStatus ? historyEntry(task, turn.now) : undefined,
  });
}

/** Needs the workspace's lock. */
async function load(workspace: string): Promise<{ turn: Transaction; before: Stored; config: string }> {
  await recover(workspace);
  const before = await readTask(workspace);
  let events: TaskEvent[] | undefined;
  const past = (): TaskEvent[] => (events ??= readEvents(workspace));
  const turn: Transaction = { ...begin(before.task, timestamp(), past), workspace, files: new Map() };
  const config = readConfig();
  if (config !== before.config) {
    turn.task.settings = await parseSettings(config, (line) => turn.notices.push(line));
    if (before.config === undefined) adopt(turn, answered(workspace), (it) => readAnswer(workspace, it));
    else if (turn.task.meta.status === "running") record(turn, "settings", { settings: turn.task.settings });
  }
  return { turn, before, config };
}

/** Runs one command on a workspace, under its lock. If `work` throws, nothing changes. */
export function transact<T>(workspace: string, work: (turn: Transaction) => T | Promise<T>, warn?: Warn): Promise<T> {
  return withLock(lockOf(workspace), async () => {
    const { turn, before, config } = await load(workspace);
    const result = await work(turn);
    await save(turn, before, config);
    if (warn) for (const line of turn.notices) warn(line);
    return result;
  });
}

/** The task as it stands. Looking at a workspace of pymh's does not take it over. */
export function inspect(workspace: string): Promise<Task> {
  return withLock(lockOf(workspace), async () => (await load(workspace)).turn.task);
}

/** Makes the folder of a new task. A goal started twice in one second takes the next second's id. */
async function claimFolder(goal: string): Promise<string> {
  const { createHash } = await import("node:crypto");
  const digest = createHash("sha256").update(goal).digest("hex").slice(0, 8);
  const tasks = makeFolder(rootPath("tasks"));
  for (let second = Math.floor(Date.now() / 1000); ; second++) {
    const workspace = join(tasks, `${second}-${digest}`);
    try {
      mkdirSync(workspace, { mode: 0o700 });
      return workspace;
    } catch (error) {
      if (errorCode(error) !== "EEXIST") throw error;
    }
  }
}

export interface TaskOptions {
  goal: string;
  fuel?: number | undefined;
  template?: string | undefined;
}

/** Starts a task and returns its workspace. */
export async function createTask({ goal, fuel, template }: TaskOptions, warn: Warn = () => {}): Promise<string> {
  const config = readConfig();
  const settings = await parseSettings(config, warn);
  const workspace = await claimFolder(goal);
  for (const folder of Object.values(FOLDERS)) makeFolder(join(workspace, folder));
  const now = timestamp();
  const chosen = { ...settings, fuel: fuel ?? settings.fuel, template: template ?? settings.template };
  if (readTemplate(chosen.template) === undefined) {
    warn(`WARN:no template named ${chosen.template} in ${rootPath("templates")}; the planner will get none`);
  }
  const turn = {
    ...begin(newTask(basename(workspace), goal, chosen, now), now, () => []),
    workspace,
    files: new Map(),
  };
  introduce(turn, "init");
  await withLock(lockOf(workspace), () => save(turn, undefined, config));
  return workspace;
}
