import { randomBytes } from "node:crypto";
import type { Masker } from "../../masking/masker.ts";
import type { Settings } from "../../monitor/settings.ts";
import { maskedPart } from "../../session/digest.ts";
import type { Judging } from "../../session/opinion-desk.ts";
import type { Recorder } from "../../session/recorder.ts";
import { messageOf } from "../../trace/input-error.ts";
import { isLog } from "../store/logs.ts";
import { databaseUrl } from "../store/open.ts";
import type { FileCheckpoint } from "../store/session-store.ts";
import type { StoredSnapshot } from "../store/snapshots.ts";
import type { ClaimedLog, DataStore } from "../store/store.ts";
import { StoreUnavailable } from "../store/unavailable.ts";
import { Held, heldIn } from "./held.ts";
import type { WholeReading } from "./jobs.ts";
import { isUnchanged, type Opened, openFile, openLog } from "./media.ts";
import { type FileReading, type Kinship, maskedReading, PRODUCT } from "./reading.ts";
import { beginReading, snapshotFor, snapshotIfDue } from "./resuming.ts";
import { type FileUpdate, saveGone, saveUpdate, UpdateQueue } from "./saving.ts";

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

/** One file or log, with its sessions. While it is active it has Monitors; at rest only the store has its sessions. */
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
  sessions = new Map<string, Held>();
  readonly #keeper: Keeper;
  #reading: FileReading | undefined;
  /** What is known of a log since the last look. */
  #told: ClaimedLog[] = [];
  /** The sessions that changed since the last saving, or undefined if nothing did. */
  #unsaved: Set<string> | undefined;
  /** Since the last saving it was read again from its start. */
  #startedOver = false;
  readonly #updates = new UpdateQueue((update) => this.#store(update));
  #running: Promise<unknown> = Promise.resolve();
  #queued: Promise<void> | undefined;

  constructor(name: string, checkpoint: FileCheckpoint | undefined, keeper: Keeper) {
    this.name = name;
    this.checkpoint = checkpoint;
    this.gone = checkpoint?.gone === true;
    this.kinship = { head: checkpoint?.head, inherited: checkpoint?.inherited };
    this.#keeper = keeper;
  }

  get active(): boolean {
    return this.#reading !== undefined;
  }

  /** Nothing is being done with it, or waits to be. */
  get isAtRest(): boolean {
    return !this.active && !this.#queued;
  }

  get isSaved(): boolean {
    return !this.#unsaved && this.#updates.isEmpty;
  }

  /** It was read with other copies left out than it is now known to hold. */
  get isMiscut(): boolean {
    const [then, now] = [this.checkpoint?.inherited, this.kinship.inherited];
    return then?.records !== now?.records || then?.session !== now?.session;
  }

  recorder(session: string): Recorder | undefined {
    return this.#reading?.analysis.sessions.get(session);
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
    const { checkpoint, sessions, problem, isResumed } = reading;
    const snapshot = reading.snapshot && { ...reading.snapshot, bytes: Buffer.from(reading.snapshot.bytes, "base64") };
    return this.#inTurn(async () => {
      if (this.checkpoint !== before || this.active) return;
      this.gone = !checkpoint && problem === undefined;
      this.problem = problem ?? checkpoint?.problem;
      try {
        if (!checkpoint) return;
        const grew = before !== undefined && checkpoint.inode === before.inode && checkpoint.size > before.size;
        const activity = { changedAt: checkpoint.modified, grew };
        const known = before && (await heldIn(this.#keeper.store, this.name));
        const held = sessions.map(({ part }) => new Held(part, activity, known?.get(part.summary.id)));
        this.sessions = new Map(held.map((each) => [each.part.summary.id, each]));
        const changed = held.map(({ part, changedAt, grew }, at) => {
          return { stored: { part, changedAt, grew }, entries: sessions[at]!.entries };
        });
        const update = { name: this.name, checkpoint, sessions: [...this.sessions.keys()], changed, snapshot };
        await this.#store({ ...update, startsOver: before !== undefined && !isResumed });
        if (before && !isUnchanged(checkpoint, before)) this.id = newId();
        this.checkpoint = checkpoint;
      } finally {
        this.#letGo();
      }
    });
  }

  /** Writes what has changed to the store. After a failure, the next call tries again. */
  save({ isLast = false } = {}): Promise<void> {
    return this.#updates.add(() => this.#takeUpdate(isLast));
  }

  /** Saves it and frees its Monitors. */
  rest(): Promise<void> {
    return this.#inTurn(async () => {
      await this.save({ isLast: true });
      // The wall shows these until the store has caught up, and without a transcript nothing could mask them.
      for (const [id, held] of this.gone ? this.sessions : []) {
        const masker = this.recorder(id)?.entries?.masker;
        if (masker) this.sessions.set(id, new Held(maskedPart(held.part, masker), held, held));
      }
      this.#reading = undefined;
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
    const ids = await this.#keeper.store.partIds(this.name);
    if ([...this.sessions].every(([session, { id }]) => id === undefined || ids.has(session))) return;
    for (const [session, held] of this.sessions) held.id = ids.get(session);
    await this.rest();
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
      else if (isLog(this.name)) this.sessions = new Map();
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
    const intact = !thorough || (await this.#reading?.isIntact(opened)) === true;
    if (same && intact && !wakes && !this.isMiscut) return;
    const longer = before !== undefined && stamp.inode === before.inode && stamp.size > before.size;
    const grew = longer && intact && (await opened.ends(before.size)) === before.ends;
    const ends = await opened.ends(stamp.size);
    if (!isLog(this.name) && (!grew || !this.kinship.head?.format || this.kinship.inherited?.open)) await survey(this);
    // While a file is read anew, the wall keeps what it had.
    const kept = grew && !this.isMiscut ? this.#reading : undefined;
    const { head, inherited } = this.kinship;
    const reading = kept ?? (await this.#beginReading(opened));
    const startsOver = !kept && before !== undefined && reading.snapshotAt === 0;
    await reading.catchUp(opened);
    if (before && !this.active) this.sessions = await heldIn(this.#keeper.store, this.name);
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
    this.#reading = reading;
    this.#startedOver ||= startsOver;
    this.#takeSessions(reading, kept !== undefined, grew);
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

  #takeSessions({ analysis }: FileReading, continued: boolean, grew: boolean): void {
    const activity = { changedAt: this.checkpoint!.modified, grew };
    const warnings = analysis.file.warnings.join();
    this.#unsaved ??= new Set();
    for (const id of this.sessions.keys()) if (!analysis.sessions.has(id)) this.sessions.delete(id);
    for (const [id, recorder] of analysis.sessions) {
      const [before, version] = [this.sessions.get(id), `${recorder.version} ${warnings}`];
      if (continued && before?.version === version) continue;
      this.sessions.set(id, new Held(recorder, activity, before, version));
      this.#unsaved.add(id);
    }
  }

  async #takeUpdate(isLast: boolean): Promise<FileUpdate | undefined> {
    await this.#reading?.prepare();
    const [reading, checkpoint, unsaved, startsOver] = [
      this.#reading,
      this.checkpoint!,
      this.#unsaved,
      this.#startedOver,
    ];
    if (!reading) return undefined;
    [this.#unsaved, this.#startedOver] = [undefined, false];
    const changed = [...(unsaved ?? [])].flatMap((id) => {
      const [held, recorder] = [this.sessions.get(id), this.recorder(id)];
      if (!held || !recorder) return [];
      const { part, entries } = maskedReading(recorder, held.part);
      return { stored: { part, changedAt: held.changedAt, grew: held.grew }, entries };
    });
    // With no product, the checkpoint asks for a new reading.
    if (reading.isStale) checkpoint.product = "";
    const update = { name: this.name, checkpoint, sessions: [...this.sessions.keys()], changed, startsOver };
    const snapshot = this.gone ? undefined : await snapshotIfDue(reading, checkpoint, isLast);
    return unsaved || snapshot ? { ...update, snapshot } : undefined;
  }

  async #store(update: FileUpdate): Promise<void> {
    const ids = await saveUpdate(this.#keeper.store, update);
    for (const [session, held] of this.sessions) held.id = ids.get(session);
  }

  /** Tells of its sessions for the last time. Those that are not in the store have been forgotten. */
  #letGo(): void {
    this.sessions = new Map([...this.sessions].filter(([, { id }]) => id !== undefined));
    this.#keeper.changed(this);
    this.sessions = new Map();
  }
}
