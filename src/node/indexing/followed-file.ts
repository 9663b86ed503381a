import { randomBytes } from "node:crypto";
import type { Masker } from "../../masking/masker.ts";
import type { Settings } from "../../monitor/settings.ts";
import type { Judging } from "../../session/opinion-desk.ts";
import type { Recorder } from "../../session/recorder.ts";
import { messageOf } from "../../trace/input-error.ts";
import { cutOf } from "../../trace/source.ts";
import { isLog } from "../store/logs.ts";
import { databaseUrl } from "../store/open.ts";
import type { FileCheckpoint } from "../store/session-store.ts";
import type { StoredSnapshot } from "../store/snapshots.ts";
import type { ClaimedLog, DataStore } from "../store/store.ts";
import { StoreUnavailable } from "../store/unavailable.ts";
import { FileSessions } from "./file-sessions.ts";
import type { Held } from "./held.ts";
import type { WholeReading } from "./jobs.ts";
import { isUnchanged, type Opened, openFile, openLog } from "./media.ts";
import { type FileReading, type Kinship, PRODUCT } from "./reading.ts";
import { beginReading, snapshotFor } from "./resuming.ts";
import { saveGone } from "./saving.ts";

/** What a file needs from whoever follows it. */
export interface Keeper {
  store: DataStore;
  settings: Settings;
  settingsHash: string;
  judging: Judging | undefined;
  maskerOf(name: string): Masker;
  /** Brings the file's `kinship` up to date. */
  survey(file: FollowedFile): Promise<void>;
  changed(file: FollowedFile): void;
  /** It has gone, and held no session. */
  discard(file: FollowedFile): void;
}

/** The first part tells this run's addresses from those of the run before. */
const RUN = randomBytes(8).toString("hex");
let ids = 0;
const newId = (): string => RUN + (ids++).toString(16);

/** Keeps up with one file or log. While it is active it has Monitors; at rest only the store has its sessions. */
export class FollowedFile {
  readonly name: string;
  /** Names a file's content in addresses. A rewritten file gets a new one. */
  id = newId();
  /** It no longer exists. The sessions of a file stay, as digests. */
  gone = false;
  problem: string | undefined;
  /** The database was down at the last look, so it is behind. */
  outage: StoreUnavailable | undefined;
  checkpoint: FileCheckpoint | undefined;
  kinship: Kinship;
  readonly #keeper: Keeper;
  readonly #sessions: FileSessions;
  /** What is known of a log since the last look. */
  #told: ClaimedLog[] = [];
  #running: Promise<unknown> = Promise.resolve();
  #queued: Promise<void> | undefined;

  constructor(name: string, checkpoint: FileCheckpoint | undefined, keeper: Keeper) {
    this.name = name;
    this.checkpoint = checkpoint;
    this.gone = checkpoint?.gone === true;
    this.kinship = { head: checkpoint?.head, inherited: checkpoint?.inherited };
    this.#keeper = keeper;
    this.#sessions = new FileSessions(name, keeper.store);
  }

  get sessions(): ReadonlyMap<string, Held> {
    return this.#sessions.held;
  }

  get active(): boolean {
    return this.#sessions.reading !== undefined;
  }

  /** Nothing is being done with it, or waits to be. */
  get isAtRest(): boolean {
    return !this.active && !this.#queued;
  }

  get isSaved(): boolean {
    return this.#sessions.isSaved;
  }

  /** It was read with other copies left out than it is now known to hold. */
  get isMiscut(): boolean {
    return cutOf(this.checkpoint?.inherited) !== cutOf(this.kinship.inherited);
  }

  recorder(session: string): Recorder | undefined {
    return this.#sessions.reading?.analysis.sessions.get(session);
  }

  /** Reads what it has gained, and is active from then on. `log` spares asking the store, and wakes it in any case. */
  refresh(log?: ClaimedLog): Promise<void> {
    if (log) this.#told.push(log);
    this.#queued ??= this.#inTurn(() => {
      this.#queued = undefined;
      return this.#look(false);
    });
    return this.#queued;
  }

  /** Reads it from the start if it is out of date, or if the bytes that were read have changed behind its ends. */
  verify(): Promise<void> {
    return this.#inTurn(() => this.#look(true));
  }

  /** The snapshot from which a new reading could go on, if the file still has this inode. */
  snapshot(inode: number): Promise<StoredSnapshot | undefined> {
    const { store, settingsHash: settings } = this.#keeper;
    return snapshotFor(store, this.name, this.checkpoint, { settings, inode, inherited: this.kinship.inherited });
  }

  /** Takes a reading that another thread made, unless the file has been read since `before`. */
  adopt(reading: WholeReading, before: FileCheckpoint | undefined): Promise<void> {
    const { checkpoint, problem } = reading;
    return this.#inTurn(async () => {
      if (this.checkpoint !== before || this.active) return;
      this.gone = !checkpoint && problem === undefined;
      this.problem = problem ?? checkpoint?.problem;
      try {
        if (!checkpoint) return;
        await this.#sessions.adopt(reading, checkpoint, before);
        if (before && !isUnchanged(checkpoint, before)) this.id = newId();
        this.checkpoint = checkpoint;
      } finally {
        this.#letGo();
      }
    });
  }

  /** Writes what has changed to the store. After a failure, the next call tries again. */
  save(): Promise<void> {
    return this.#sessions.save(false);
  }

  /** Saves it and frees its Monitors. */
  rest(): Promise<void> {
    return this.#inTurn(async () => {
      await this.#sessions.save(!this.gone);
      // The wall shows its sessions until the store has caught up, and without a transcript nothing could mask them.
      if (this.gone) this.#sessions.mask();
      this.#letGo();
    });
  }

  /** Notes in the store that a file has gone. */
  bury(): Promise<void> {
    return this.#inTurn(async () => {
      await this.save();
      if (!this.gone || !this.checkpoint || this.checkpoint.gone) return;
      const isKept = await saveGone(this.#keeper.store, this.name);
      this.checkpoint = { ...this.checkpoint, gone: true };
      if (!isKept) this.#keeper.discard(this);
    });
  }

  /** Lets go of the sessions that have been removed from the store. */
  async dropRemoved(): Promise<void> {
    if (!this.active) return;
    if (isLog(this.name)) await this.refresh();
    if (await this.#sessions.findRemoved()) await this.rest();
  }

  /** Bytes for the page, or none if the path now leads to some other file. */
  async range(offset: number, length: number): Promise<Uint8Array<ArrayBuffer>> {
    const opened = await this.#open();
    if (!opened) return new Uint8Array(0);
    return opened.read(offset, opened.stamp.inode === this.checkpoint?.inode ? length : 0).finally(opened.close);
  }

  #inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.#running.then(work);
    this.#running = Promise.allSettled([done]);
    return done;
  }

  async #open(told: ClaimedLog[] = []): Promise<Opened | undefined> {
    if (!isLog(this.name)) return openFile(this.name, this.checkpoint?.inode);
    const { inode = 0, size = 0 } = this.checkpoint ?? {};
    // Word of an append can come after the log was read past it.
    const news = told.filter((log) => log.id > inode || (log.id === inode && log.size >= size));
    return openLog(this.#keeper.store, this.name, news);
  }

  async #look(thorough: boolean): Promise<void> {
    const { checkpoint, problem, gone } = this;
    const told = this.#told.splice(0);
    this.outage = undefined;
    try {
      const opened = await this.#open(told);
      this.gone = !opened;
      if (opened) await this.#read(opened, thorough, told.length > 0 && !this.active).finally(opened.close);
      else if (isLog(this.name)) this.#sessions.held = new Map();
    } catch (error) {
      if (error instanceof StoreUnavailable) this.outage = error;
      else this.problem = messageOf(error);
    }
    if (this.gone !== gone || this.checkpoint !== checkpoint || this.problem !== problem) this.#keeper.changed(this);
  }

  async #read(opened: Opened, thorough: boolean, wakes: boolean): Promise<void> {
    const { settingsHash, survey } = this.#keeper;
    // Another node may have read a log since it came to rest here.
    if (isLog(this.name) && !this.active) this.checkpoint = await this.#keeper.store.checkpoint(this.name);
    const [before, { stamp }, readAt] = [this.checkpoint, opened, Date.now()];
    const same = isUnchanged(stamp, before) && !before?.gone;
    const intact = !thorough || (await this.#sessions.reading?.isIntact(opened)) === true;
    if (same && intact && !wakes && !this.isMiscut) return;
    const longer = before !== undefined && stamp.inode === before.inode && stamp.size > before.size;
    const grew = longer && intact && (await opened.ends(before.size)) === before.ends;
    const ends = await opened.ends(stamp.size);
    // A file can become open while it rests, and its checkpoint does not say so.
    const isUndecided = !this.active || this.kinship.inherited?.open;
    if (!isLog(this.name) && (!grew || !this.kinship.head?.format || isUndecided)) await survey(this);
    // While a file is read anew, the wall keeps what it had.
    const kept = grew && !this.isMiscut ? this.#sessions.reading : undefined;
    const { head, inherited } = this.kinship;
    const reading = kept ?? (await this.#beginReading(opened));
    await reading.catchUp(opened);
    if (before && !this.active) await this.#sessions.load();
    if (before && (!grew || this.isMiscut)) this.id = newId();
    const { problem, opinions } = reading;
    const { size, modified, touched, inode } = stamp;
    this.checkpoint = {
      size,
      modified,
      touched,
      inode,
      ends,
      product: PRODUCT,
      settings: settingsHash,
      readAt,
      head,
      inherited,
      problem,
      opinions: opinions?.slice(),
    };
    this.problem = problem;
    this.#sessions.take(reading, this.checkpoint, before, grew);
  }

  async #beginReading(opened: Opened): Promise<FileReading> {
    const { name, checkpoint, kinship } = this;
    const { settings, judging, maskerOf } = this.#keeper;
    const { inode } = opened.stamp;
    const known = checkpoint?.inode === inode ? checkpoint.opinions : undefined;
    const opinions = isLog(name) && databaseUrl() !== undefined ? [...(known ?? [])] : undefined;
    const options = { settings, judging, opinions, masker: maskerOf(name), inherited: kinship.inherited };
    return beginReading(name, opened, { ...options, polite: true, hashed: !isLog(name) }, await this.snapshot(inode));
  }

  #letGo(): void {
    this.#sessions.release(() => this.#keeper.changed(this));
  }
}
