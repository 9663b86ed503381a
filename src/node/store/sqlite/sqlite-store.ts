import { accessSync, closeSync, constants, existsSync, openSync } from "node:fs";
import { dirname } from "node:path";
import { setImmediate as breathe, setTimeout as sleep } from "node:timers/promises";
import { InputError } from "../../../trace/input-error.ts";
import { makeFolder } from "../files.ts";
import type { DataStore, Keeping, StoreEngine, StoreWriter } from "../store.ts";
import { tablesOn } from "../tables/tables.ts";
import { Connection, isBusy } from "./connection.ts";
import { sqliteEntries } from "./entries.ts";
import { localLogs } from "./logs.ts";
import { FIRST_VERSION, UPGRADES } from "./schema.ts";

/** How long a write waits for another process's. Erasing a large store is the longest. */
const PATIENCE_MS = 60_000;
const RETRY_MS = 2;
/** Derived writes get this much of a transaction, and less of one that a request waits for. */
const SLICE_MS = { alone: 8, shared: 1 };
const WATCH_MS = 250;

interface Job {
  work(writer: StoreWriter): Promise<unknown>;
  keeping: Keeping;
  resolve(result: never): void;
  reject(error: unknown): void;
}

/** SQLite would block the thread while another process writes. This waits without doing so. */
async function whenFree<Result>(attempt: () => Result): Promise<Result> {
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(RETRY_MS)) {
    try {
      return attempt();
    } catch (error) {
      if (!isBusy(error)) throw error;
      if (Date.now() > deadline) throw new InputError("Another Driftwatch keeps the store locked. Try again.");
    }
  }
}

function upgrade(sql: Connection, path: string): void {
  const latest = FIRST_VERSION + UPGRADES.length - 1;
  const version = (): number => sql.row<[number]>("PRAGMA user_version")![0] || FIRST_VERSION - 1;
  if (version() > latest) {
    throw new InputError(
      `${path} was written by a newer Driftwatch (format ${version()}; this one reads ${latest}). Update Driftwatch.`,
    );
  }
  if (version() === latest) return;
  sql.script("PRAGMA journal_mode = WAL; BEGIN IMMEDIATE");
  sql.script(`${UPGRADES.slice(version() + 1 - FIRST_VERSION).join("\n")} PRAGMA user_version = ${latest}; COMMIT`);
}

const tablesOf = (sql: Connection): StoreWriter => tablesOn(sql.shared, sqliteEntries(sql));

/** The store in one SQLite file. Reads have their own connection, so they never see half a transaction. */
export async function openSqlite(path: string): Promise<DataStore> {
  makeFolder(dirname(path));
  // SQLite gives its other files the mode of this one. Closing a file that exists would drop this process's locks.
  if (!existsSync(path)) closeSync(openSync(path, "a", 0o600));
  accessSync(path, constants.R_OK | constants.W_OK);
  const writing = new Connection(path, 0);
  await whenFree(() => upgrade(writing, path));
  writing.script(`
    PRAGMA secure_delete = ON; PRAGMA cache_size = -8000; PRAGMA temp_store = MEMORY;
    PRAGMA wal_autocheckpoint = 1900; PRAGMA journal_size_limit = 8000000`);
  const reading = new Connection(path, PATIENCE_MS);
  const store = Object.assign(new SqliteEngine(reading, writing), tablesOf(reading));
  return Object.assign(store, localLogs(store, reading, writing));
}

class SqliteEngine implements StoreEngine {
  readonly #reading: Connection;
  readonly #writing: Connection;
  readonly #writer: StoreWriter;
  readonly #urgent: Job[] = [];
  readonly #derived: Job[] = [];
  readonly #watchers: NodeJS.Timeout[] = [];
  #synchronous = "";
  #draining: Promise<void> | undefined;
  #committing: Promise<void> | undefined;

  constructor(reading: Connection, writing: Connection) {
    this.#reading = reading;
    this.#writing = writing;
    this.#writer = tablesOf(writing);
  }

  write<Result>(work: (writer: StoreWriter) => Promise<Result>, keeping: Keeping = "durable"): Promise<Result> {
    return new Promise((resolve, reject) => {
      (keeping === "derived" ? this.#derived : this.#urgent).push({ work, keeping, resolve, reject });
      this.#draining ??= this.#drain();
    });
  }

  watch(listener: () => void): void {
    const version = (): number => this.#writing.row<[number]>("PRAGMA data_version")![0];
    let seen = version();
    const look = async (): Promise<void> => {
      await Promise.allSettled([this.#committing]);
      const before = seen;
      try {
        seen = version();
      } catch (error) {
        if (!isBusy(error)) throw error;
      }
      if (seen !== before) listener();
    };
    this.#watchers.push(setInterval(look, WATCH_MS).unref());
  }

  async erase(): Promise<void> {
    // The index only marks words as deleted until it is rebuilt, and the write-ahead log holds old pages.
    const rebuild = "INSERT INTO words (words) VALUES ('optimize'); INSERT INTO tagged (tagged) VALUES ('optimize')";
    await this.write(async () => this.#writing.script(rebuild));
    for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(RETRY_MS)) {
      await this.#draining;
      if (this.#writing.row<[busy: number]>("PRAGMA wal_checkpoint(TRUNCATE)")![0] === 0) return;
    }
    throw new InputError("Another program is reading the store, so what was removed is still on the disk.");
  }

  async close(): Promise<void> {
    this.#watchers.forEach(clearInterval);
    await this.#draining;
    this.#reading.close();
    this.#writing.close();
  }

  /** Writes that arrive together share one transaction, and so one wait for the disk. */
  async #drain(): Promise<void> {
    do {
      await breathe();
      await this.#transact();
    } while (this.#urgent.length + this.#derived.length > 0);
    this.#draining = undefined;
  }

  async #transact(): Promise<void> {
    const sql = this.#writing;
    const taken: Job[] = [];
    try {
      await whenFree(() => {
        const synchronous = this.#urgent.some(({ keeping }) => keeping === "durable") ? "FULL" : "NORMAL";
        if (synchronous !== this.#synchronous) sql.script(`PRAGMA synchronous = ${synchronous}`);
        this.#synchronous = synchronous;
        sql.run("BEGIN IMMEDIATE");
        taken.push(...this.#urgent.splice(0));
      });
      const results: unknown[] = [];
      for (const job of taken) results.push(await this.#attempt(job));
      // Each turn has room for some derived work, or a busy server would never get to it.
      const until = performance.now() + (taken.length > 0 ? SLICE_MS.shared : SLICE_MS.alone);
      while (this.#derived.length > 0) {
        taken.push(this.#derived.shift()!);
        results.push(await this.#attempt(taken.at(-1)!));
        if (performance.now() > until) break;
      }
      this.#committing = sql.commit();
      await this.#committing;
      for (const [at, job] of taken.entries()) job.resolve(results[at] as never);
    } catch (error) {
      const failed = taken.length > 0 ? taken : [...this.#urgent.splice(0), ...this.#derived.splice(0)];
      for (const job of failed) job.reject(error);
      if (sql.inTransaction) sql.script("ROLLBACK");
    }
  }

  /** A job that fails is undone and told so, and the others go on. */
  async #attempt(job: Job): Promise<unknown> {
    const sql = this.#writing;
    sql.run("SAVEPOINT job");
    let result: unknown;
    try {
      result = await job.work(this.#writer);
    } catch (error) {
      // A full disk ends the whole transaction.
      if (!sql.inTransaction) throw error;
      sql.run("ROLLBACK TO job");
      job.reject(error);
    }
    sql.run("RELEASE job");
    return result;
  }
}
