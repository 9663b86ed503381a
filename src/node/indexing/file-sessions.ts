import { maskedPart } from "../../session/digest.ts";
import type { FileCheckpoint } from "../store/session-store.ts";
import type { DataStore } from "../store/store.ts";
import { Held, heldIn } from "./held.ts";
import type { WholeReading } from "./jobs.ts";
import { type FileReading, maskedReading } from "./reading.ts";
import { snapshotIfDue } from "./resuming.ts";
import { type FileUpdate, saveUpdate } from "./saving.ts";

/** The sessions of one file that are in memory, and what the store lacks of them. */
export class FileSessions {
  /** By id. */
  held = new Map<string, Held>();
  readonly #name: string;
  readonly #store: DataStore;
  /** The reading that they come from, and how far it has got. */
  #latest: { reading: FileReading; checkpoint: FileCheckpoint } | undefined;
  /** The sessions that changed since the last saving, or undefined if nothing did. */
  #unsaved: Set<string> | undefined;
  /** Since the last saving the file was read again from its start. */
  #startedOver = false;
  /** An update that the store refused. Its entries exist nowhere else. */
  #refused: FileUpdate | undefined;
  #saving: Promise<unknown> = Promise.resolve();

  constructor(name: string, store: DataStore) {
    this.#name = name;
    this.#store = store;
  }

  get reading(): FileReading | undefined {
    return this.#latest?.reading;
  }

  get isSaved(): boolean {
    return !this.#unsaved && !this.#refused;
  }

  /** Takes up what the store has, which tells whether a new reading has found anything new. */
  async load(): Promise<void> {
    this.held = await heldIn(this.#store, this.#name);
  }

  /** Takes what a reading has found up to `checkpoint`. `before` is the checkpoint that the file had until then. */
  take(reading: FileReading, checkpoint: FileCheckpoint, before: FileCheckpoint | undefined, grew: boolean): void {
    const { sessions, file } = reading.analysis;
    const goesOn = reading === this.reading;
    this.#latest = { reading, checkpoint };
    this.#startedOver ||= !goesOn && before !== undefined && reading.snapshotAt === 0;
    this.#unsaved ??= new Set();
    const [activity, warnings] = [{ changedAt: checkpoint.modified, grew }, file.warnings.join()];
    for (const id of this.held.keys()) if (!sessions.has(id)) this.held.delete(id);
    for (const [id, recorder] of sessions) {
      const [known, version] = [this.held.get(id), `${recorder.version} ${warnings}`];
      if (goesOn && known?.version === version) continue;
      this.held.set(id, new Held(recorder, activity, known, version));
      this.#unsaved.add(id);
    }
  }

  /** Takes and saves a reading that another thread made. */
  async adopt(whole: WholeReading, checkpoint: FileCheckpoint, before: FileCheckpoint | undefined): Promise<void> {
    const grew = before !== undefined && checkpoint.inode === before.inode && checkpoint.size > before.size;
    const known = before && (await heldIn(this.#store, this.#name));
    this.held = new Map();
    const changed = whole.sessions.map(({ part, entries }) => {
      const held = new Held(part, { changedAt: checkpoint.modified, grew }, known?.get(part.summary.id));
      this.held.set(part.summary.id, held);
      return { stored: { part, changedAt: held.changedAt, grew: held.grew }, entries };
    });
    const snapshot = whole.snapshot && { ...whole.snapshot, bytes: Buffer.from(whole.snapshot.bytes, "base64") };
    const startsOver = before !== undefined && !whole.isResumed;
    await this.#write({ name: this.#name, checkpoint, sessions: [...this.held.keys()], changed, startsOver, snapshot });
  }

  /** After a failure, the next call tries again. The last saving before a rest is readier to take a snapshot. */
  save(isLast: boolean): Promise<void> {
    const saved = this.#saving.then(async () => {
      if (this.#refused) await this.#write(this.#refused);
      this.#refused = await this.#takeUpdate(isLast);
      if (this.#refused) await this.#write(this.#refused);
      this.#refused = undefined;
    });
    this.#saving = Promise.allSettled([saved]);
    return saved;
  }

  /** Notes which sessions have been removed from the store, and says whether any have. */
  async findRemoved(): Promise<boolean> {
    const ids = await this.#store.partIds(this.#name);
    if ([...this.held].every(([session, { id }]) => id === undefined || ids.has(session))) return false;
    this.#number(ids);
    return true;
  }

  /** Masks the sessions in memory too. */
  mask(): void {
    for (const [id, held] of this.held) {
      const masker = this.reading?.analysis.sessions.get(id)?.entries?.masker;
      if (masker) this.held.set(id, new Held(maskedPart(held.part, masker), held, held));
    }
  }

  /** Frees the reading, and then the sessions. `tell` sees for the last time those that have not been forgotten. */
  release(tell: () => void): void {
    this.#latest = undefined;
    this.held = new Map([...this.held].filter(([, { id }]) => id !== undefined));
    tell();
    this.held = new Map();
  }

  async #takeUpdate(isLast: boolean): Promise<FileUpdate | undefined> {
    await this.reading?.prepare();
    if (!this.#latest) return undefined;
    const [{ reading, checkpoint }, unsaved, startsOver] = [this.#latest, this.#unsaved, this.#startedOver];
    [this.#unsaved, this.#startedOver] = [undefined, false];
    const changed = [...(unsaved ?? [])].flatMap((id) => {
      const [held, recorder] = [this.held.get(id), reading.analysis.sessions.get(id)];
      if (!held || !recorder) return [];
      const { part, entries } = maskedReading(recorder, held.part);
      return { stored: { part, changedAt: held.changedAt, grew: held.grew }, entries };
    });
    // With no product, the checkpoint asks for a new reading.
    if (reading.isStale) checkpoint.product = "";
    const update = { name: this.#name, checkpoint, sessions: [...this.held.keys()], changed, startsOver };
    const snapshot = await snapshotIfDue(reading, checkpoint, isLast);
    return unsaved || snapshot ? { ...update, snapshot } : undefined;
  }

  async #write(update: FileUpdate): Promise<void> {
    this.#number(await saveUpdate(this.#store, update));
  }

  #number(ids: ReadonlyMap<string, number>): void {
    for (const [session, held] of this.held) held.id = ids.get(session);
  }
}
