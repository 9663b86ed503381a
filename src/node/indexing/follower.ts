import { EventEmitter } from "node:events";
import { lstatSync } from "node:fs";
import { setImmediate as breathe } from "node:timers/promises";
import { Masker } from "../../masking/masker.ts";
import type { Settings } from "../../monitor/settings.ts";
import type { Judging } from "../../session/opinion-desk.ts";
import { messageOf } from "../../trace/input-error.ts";
import { Recent } from "../../trace/recent.ts";
import { databaseSession, isInDatabase, sessionsIn } from "../input/opencode-database.ts";
import { explainFileError } from "../store/file-errors.ts";
import { causeOf } from "../store/files.ts";
import { isLog } from "../store/logs.ts";
import type { DataStore } from "../store/store.ts";
import { readBacklog, surveyFiles, type Waiting } from "./backlog.ts";
import { filesOf, isDatabase, isUnder, type Root } from "./folders.ts";
import { FollowedFile, type Keeper } from "./followed-file.ts";
import { jobsUnder } from "./jobs.ts";
import { inSlices, LogOwner } from "./log-owner.ts";
import { isUnchanged, type Stamp, stampOfFile } from "./media.ts";
import { hashOf, PRODUCT, stemOf } from "./reading.ts";
import { saveOutdated } from "./saving.ts";

/** A search of the folders pauses after this many files. */
const FILES_PER_BREATH = 500;
/** A failure that lasts, such as a full disk, is told this often. */
const REPEAT_WARNING_MS = 60_000;

export interface FollowOptions {
  roots: Root[];
  /** Whether pushed and hooked sessions count too. */
  logs: boolean;
  /** Whether what is stored of files outside the roots counts too. They are not read. */
  elsewhere?: boolean;
  /** Without any, what is stored stands whatever settings judged it, and the rest is judged by the defaults. */
  settings?: Settings | undefined;
  /** Lets active sessions take second opinions. */
  judging?: Judging | undefined;
}

/** The files under some roots and the store's logs, each as the store knows it and brought up to date. */
export class Follower extends EventEmitter<{ change: [FollowedFile]; progress: []; warning: [string] }> {
  readonly store: DataStore;
  readonly options: FollowOptions;
  /** Every file under the roots, and the logs that are being read. */
  readonly files = new Map<string, FollowedFile>();
  readonly settingsHash: string;
  /** The OpenCode databases among the roots' files, each with what was last wrong with it. Their sessions are `files`. */
  readonly databases = new Map<string, string | undefined>();
  /** How many files have been read since there were last none to read. */
  read = 0;
  hasFailed = false;
  readonly logs: LogOwner;
  readonly #keeper: Keeper;
  readonly #waiting = new Map<FollowedFile, Stamp>();
  readonly #underWay = new Set<FollowedFile>();
  #scans = 0;
  #working: Promise<void> | undefined;
  #warnedAt = 0;

  constructor(store: DataStore, options: FollowOptions) {
    super();
    this.store = store;
    this.options = options;
    const { settings = {} } = options;
    this.settingsHash = hashOf(settings);
    const maskers = new Recent<Masker>();
    const jobs = jobsUnder(settings, true);
    this.#keeper = {
      store,
      settings,
      settingsHash: this.settingsHash,
      judging: options.judging,
      maskerOf(name) {
        const masker = maskers.get(stemOf(name)) ?? new Masker();
        maskers.set(stemOf(name), masker);
        return masker;
      },
      survey: async (file) => {
        this.#readAgain((await surveyFiles([file], this.files.values(), jobs)).filter((other) => other !== file));
      },
      changed: (file) => this.#changed(file),
      discard: (file) => file.isAtRest && this.files.delete(file.name),
    };
    this.logs = new LogOwner({
      ...{ store, files: this.files, settingsHash: options.settings && this.settingsHash },
      fileNamed: (name) => this.#fileNamed(name),
      failed: (error) => this.failed(error),
    });
  }

  /** How much is still to be read. It is 0 only once every root has been searched. */
  get unread(): number {
    return this.#waiting.size + this.#underWay.size + this.#scans;
  }

  /** Takes up how far each file was read. No transcript is touched. */
  async load(): Promise<void> {
    for (const [name, checkpoint] of await this.store.checkpoints()) {
      const isOwn = this.options.roots.some((root) => isUnder(name, root));
      if (isOwn) this.files.set(name, new FollowedFile(name, checkpoint, this.#keeper));
    }
  }

  /** Searches the roots, and starts to read what is new, has changed or was judged otherwise. */
  async scan(): Promise<void> {
    this.#scans += 1;
    const missing = new Set([...this.files.values()].filter(({ gone, name }) => !gone && !isLog(name)));
    const found: [string, Stamp][] = [];
    const warn = (path: string, error: unknown): boolean => this.emit("warning", `${path}: ${causeOf(error)}`);
    for (const root of this.options.roots) {
      for (const path of filesOf(root, warn)) {
        for (const { name } of isDatabase(path, root) ? this.sessionsIn(path) : [{ name: path }]) {
          const stamp = this.stampOf(name);
          if (stamp && (found.push([name, stamp]) % FILES_PER_BREATH === 0 || name !== path)) await breathe();
        }
      }
    }
    for (const [name] of found) missing.delete(this.#fileNamed(name));
    // Which have gone is known first, since what others copied is looked for only in those that remain.
    for (const file of missing)
      if (!this.stampOf(file.name))
        await file
          .refresh()
          .then(() => file.bury())
          .catch((error) => this.failed(error));
    for (const [name, stamp] of found) this.consider(name, stamp);
    if (this.options.logs) await this.logs.catchUp().catch((error) => this.failed(error));
    this.#scans -= 1;
    this.emit("progress");
  }

  /** The sessions of a database, which is one of `databases` from then on. */
  sessionsIn(database: string): { name: string; updated: number }[] {
    const before = this.databases.get(database);
    this.databases.set(database, undefined);
    try {
      return sessionsIn(database);
    } catch (error) {
      this.databases.set(database, messageOf(error));
      if (messageOf(error) !== before) this.emit("warning", `${database}: ${messageOf(error)}`);
      return [];
    }
  }

  /** Undefined if it is not a plain file that can be looked at. */
  stampOf(path: string): Stamp | undefined {
    try {
      if (isInDatabase(path)) return databaseSession(path)?.stamp();
      const stats = lstatSync(path, { throwIfNoEntry: false });
      return stats?.isFile() ? stampOfFile(stats) : undefined;
    } catch (error) {
      this.emit("warning", `${path}: ${causeOf(error)}`);
      return undefined;
    }
  }

  /** Has a file at rest read in the background, if what is known of it is out of date. */
  consider(name: string, stamp: Stamp): void {
    const file = this.#fileNamed(name);
    const { product, settings } = file.checkpoint ?? {};
    const judgedAlike = product === PRODUCT && (!this.options.settings || settings === this.settingsHash);
    const current = judgedAlike && isUnchanged(stamp, file.checkpoint) && !file.isMiscut && !file.gone;
    if (current || file.active || this.#underWay.has(file)) return;
    this.#waiting.set(file, stamp);
    this.#working ??= this.#work();
  }

  /** Reads what a file or log has gained, at once. A log that another node owns is read there, and is at rest here. */
  async refresh(name: string): Promise<FollowedFile> {
    if (isLog(name)) await this.logs.changed(name).catch((error) => this.failed(error));
    else await this.#fileNamed(name).refresh();
    return this.files.get(name) ?? new FollowedFile(name, undefined, this.#keeper);
  }

  /** As `refresh`, with pauses, since one request can bring thousands of sessions. */
  refreshAll(names: readonly string[]): Promise<void> {
    return inSlices(names, (name) => this.refresh(name));
  }

  /** Resolves when nothing is left to read. */
  async idle(): Promise<void> {
    while (this.#working) await this.#working;
  }

  /** Brings the store up to date with the active files. */
  async save(): Promise<void> {
    const unsaved = [...this.files.values()].filter(({ isSaved }) => !isSaved);
    await Promise.all(unsaved.map((file) => file.save().catch((error) => this.failed(error))));
  }

  /** Lets go of the sessions that have been removed from the store. */
  async dropRemoved(): Promise<void> {
    for (const file of [...this.files.values()]) await file.dropRemoved();
  }

  /** Warns that the store could not be written. */
  failed(error: unknown): void {
    this.hasFailed = true;
    if (Date.now() - this.#warnedAt < REPEAT_WARNING_MS) return;
    this.#warnedAt = Date.now();
    this.emit("warning", `The history is not up to date. ${explainFileError(error) ?? messageOf(error)}`);
  }

  #fileNamed(name: string): FollowedFile {
    if (!this.files.has(name)) {
      this.files.set(name, new FollowedFile(name, undefined, this.#keeper));
    }
    return this.files.get(name)!;
  }

  #readAgain(files: FollowedFile[]): void {
    for (const file of files) {
      // The file itself has not changed, so after a kill nothing else would tell that it must be read.
      saveOutdated(this.store, file.name).catch((error) => this.failed(error));
      if (file.active) void file.refresh();
      else if (file.checkpoint) this.consider(file.name, file.checkpoint);
    }
  }

  #changed(file: FollowedFile): void {
    // Folders also hold JSON that is not a trace. Warn only of files that could not be opened or held a session.
    if (file.problem && !file.gone && (file.problem !== file.checkpoint?.problem || file.sessions.size > 0)) {
      this.emit("warning", `${file.name}: ${file.problem}`);
    }
    if (file.gone && !isLog(file.name)) file.bury().catch((error) => this.failed(error));
    if (file.gone && file.active) file.rest().catch((error) => this.failed(error));
    if (file.isAtRest && (isLog(file.name) || (file.gone && !file.checkpoint))) this.files.delete(file.name);
    else this.files.set(file.name, file);
    this.emit("change", file);
  }

  #done(file: FollowedFile, error?: unknown): void {
    if (error) this.failed(error);
    // What the store refused is read again, in case there is room by then.
    const stamp = error ? this.stampOf(file.name) : undefined;
    if (stamp) setTimeout(() => this.consider(file.name, stamp), REPEAT_WARNING_MS).unref();
    this.#underWay.delete(file);
    this.read += 1;
    this.emit("progress");
  }

  async #work(): Promise<void> {
    for (await breathe(); this.#waiting.size > 0; ) {
      const waiting: Waiting[] = [...this.#waiting];
      this.#waiting.clear();
      for (const [file] of waiting) this.#underWay.add(file);
      for (const [log] of waiting.filter(([{ name }]) => isLog(name))) {
        const read = log.active ? log.refresh() : log.verify().then(() => log.rest());
        await read.then(
          () => this.#done(log),
          (error) => this.#done(log, error),
        );
      }
      await readBacklog(
        waiting.filter(([{ name }]) => !isLog(name)),
        {
          settings: this.#keeper.settings,
          files: this.files.values(),
          outdated: (files) => this.#readAgain(files),
          done: (file, error) => this.#done(file, error),
        },
      ).catch((error) => this.failed(error));
      this.#underWay.clear();
    }
    this.#working = undefined;
    this.read = 0;
    this.emit("progress");
  }
}
