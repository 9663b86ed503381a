/** Which process reads which log. Ownership only saves work: any node would find the same in the same bytes. */

import { setImmediate as breathe, setTimeout as sleep } from "node:timers/promises";
import { isHookLog, isLog } from "../store/logs.ts";
import type { FileCheckpoint } from "../store/session-store.ts";
import type { ClaimedLog, DataStore, LogState } from "../store/store.ts";
import type { FollowedFile } from "./followed-file.ts";
import { isUnchanged, stampOfLog } from "./media.ts";
import { type PushVerdict, verdictOf } from "./push-verdict.ts";
import { PRODUCT } from "./reading.ts";

/** The kind of the document that says by which build and settings the logs at rest were judged. */
const JUDGED = "judged";
const ADOPTED_AT_ONCE = 200;
const LOGS_PER_BREATH = 20;
const LOOK_MS = 500;
/** A node with many logs looks less often. */
const LOOK_MS_PER_LOG = 0.2;
/** A log that grew this recently is likely to go on, so it keeps its Monitors once it has been read. */
const LIVE_MS = 10_000;

/** An agent of a session. The main agent has no name. */
export interface AskedAgent {
  session: string;
  agent?: string | undefined;
}

/** What the owner of logs needs from their follower. */
export interface LogFollower {
  store: DataStore;
  files: ReadonlyMap<string, FollowedFile>;
  /** Undefined if any settings will do. */
  settingsHash: string | undefined;
  fileNamed(name: string): FollowedFile;
  failed(error: unknown): void;
}

type Judged = Pick<FileCheckpoint, "product"> & { settings?: string | undefined };

/** Works on many logs, a few at a time, with pauses for other requests. */
export async function inSlices<Log>(logs: readonly Log[], work: (log: Log) => Promise<unknown>): Promise<void> {
  for (let at = 0; at < logs.length; at += LOGS_PER_BREATH) {
    if (at > 0) await breathe();
    await Promise.all(logs.slice(at, at + LOGS_PER_BREATH).map(work));
  }
}

export class LogOwner {
  readonly #follower: LogFollower;
  readonly #store: DataStore;

  constructor(follower: LogFollower) {
    this.#follower = follower;
    this.#store = follower.store;
  }

  /** Makes this process a node: it answers the others, and keeps up with its logs for as long as it runs. */
  async join(): Promise<void> {
    await this.#store.join((question) => this.#readHere(...(question as [LogState, AskedAgent | null])));
    void this.#keepUp();
  }

  /** Has a log that has changed read by its owner. A hook is answered from Monitors, so its log goes where it arrives. */
  async changed(name: string): Promise<void> {
    const log = await this.#store.claimLog(name, isHookLog(name));
    await (log ? this.read(log) : this.#follower.files.get(name)?.refresh());
  }

  /** Has a log read by its owner, and gives how an agent in it then stands. An owner that does not reply loses it. */
  async read(log: ClaimedLog, asked?: AskedAgent): Promise<PushVerdict> {
    if (log.owner === undefined) return this.#readHere(log, asked);
    const { name, id, size, modified } = log;
    const reply = await this.#store.ask(log.owner, [{ name, id, size, modified }, asked]);
    return (reply as PushVerdict | undefined) ?? this.#readHere((await this.#store.claimLog(name, true)) ?? log, asked);
  }

  /** Reads the logs that have unsaved events, or that another build or other settings judged. */
  async catchUp(): Promise<void> {
    if (!this.#judgesAlike(await this.#store.get<Judged>(JUDGED, "logs"))) {
      let from: number | undefined = 0;
      while (from !== undefined) from = await this.#wake(from);
      const judged: Judged = { product: PRODUCT, settings: this.#follower.settingsHash };
      await this.#store.write((writer) => writer.put(JUDGED, "logs", judged), "derived");
    }
    await this.#settle(await this.#store.ownLogs());
    while (await this.#adopt()) await breathe();
  }

  #wake(from: number): Promise<number | undefined> {
    return this.#store.write((writer) => writer.wakeLogs(from), "derived");
  }

  #judgesAlike(judged: Judged | undefined): boolean {
    return judged?.product === PRODUCT && (this.#follower.settingsHash ?? judged.settings) === judged.settings;
  }

  async #readHere(log: ClaimedLog, asked?: AskedAgent | null): Promise<PushVerdict> {
    const file = this.#follower.fileNamed(log.name);
    await file.refresh(log);
    if (file.outage) throw file.outage;
    return asked ? verdictOf(file.recorder(asked.session), asked.agent) : verdictOf();
  }

  /** Finds what no message told of: appends by other processes, logs whose owner died, and logs that were taken away. */
  async #keepUp(): Promise<void> {
    for (let own: LogState[] = []; ; ) {
      await sleep(LOOK_MS + LOOK_MS_PER_LOG * own.length, undefined, { ref: false });
      try {
        const active = [...this.#follower.files.values()].filter((file) => file.active && isLog(file.name));
        own = await this.#store.ownLogs();
        const names = new Set(own.map(({ name }) => name));
        await Promise.all(active.filter(({ name }) => !names.has(name)).map((file) => this.#regain(file)));
        await this.#settle(own);
        await this.#adopt();
      } catch (error) {
        this.#follower.failed(error);
      }
    }
  }

  async #regain(file: FollowedFile): Promise<void> {
    const log = await this.#store.claimLog(file.name, false);
    await (log?.owner === undefined ? file.refresh(log) : file.rest());
  }

  /** Says whether there were any logs to take. */
  async #adopt(): Promise<boolean> {
    const logs = await this.#store.adoptLogs(ADOPTED_AT_ONCE);
    await this.#settle(logs);
    return logs.length > 0;
  }

  /** Reads those that are out of date, and gives up those that are at rest with everything saved. */
  async #settle(logs: LogState[]): Promise<void> {
    const { files, settingsHash } = this.#follower;
    const done: LogState[] = [];
    const resting = logs.filter((log) => {
      const file = files.get(log.name);
      if (file?.active && !isUnchanged(stampOfLog(log), file.checkpoint)) void file.refresh(log);
      return !file?.active;
    });
    // Logs that are read together are saved in one transaction.
    await inSlices(resting, async (log) => {
      const saved = await this.#store.checkpoint(log.name);
      if (this.#judgesAlike(saved) && isUnchanged(stampOfLog(log), saved)) done.push(log);
      else {
        await this.#readHere(log);
        if (Date.now() - log.modified > LIVE_MS) await files.get(log.name)?.rest();
      }
    });
    // What a command judged by the defaults is left for a server to judge by its settings.
    if (done.length > 0 && settingsHash !== undefined)
      await this.#store.write((writer) => writer.releaseLogs(done), "derived");
  }
}
