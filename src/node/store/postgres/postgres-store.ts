import { randomInt } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type pg from "pg";
import { errorCode } from "../files.ts";
import type { DataStore, Keeping, StoreEngine, StoreWriter } from "../store.ts";
import { tablesOn } from "../tables/tables.ts";
import { StoreUnavailable } from "../unavailable.ts";
import { Client, configOf, explain, poolOf } from "./client.ts";
import { postgresEntries } from "./entries.ts";
import { Listener } from "./listener.ts";
import { upgrade } from "./schema.ts";

const CONNECTIONS = 8;
/** The SQLSTATEs of a transaction that collided with another: not serializable, deadlocked, or second to a key. */
const COLLIDED = ["40001", "40P01", "23505"];
const ATTEMPTS = 40;
const LONGEST_PAUSE_MS = 200;
const WRITTEN = "driftwatch_written";
const WATCH_MS = 100;

const tablesOf = (sql: Client): StoreWriter => tablesOn(sql, postgresEntries(sql));

/** Runs `work` on one connection, and ends any transaction that it leaves open by failing. */
async function withConnection<Result>(pool: pg.Pool, work: (sql: Client) => Promise<Result>): Promise<Result> {
  const connection = await pool.connect().catch(explain);
  let isBroken = false;
  try {
    return await work(new Client(connection));
  } catch (error) {
    isBroken = (await Promise.allSettled([connection.query("ROLLBACK")]))[0].status === "rejected";
    throw error;
  } finally {
    connection.release(isBroken);
  }
}

/** The store in the schema `driftwatch` of a PostgreSQL database, which any number of nodes share. */
export async function openPostgres(url: string): Promise<DataStore> {
  const config = configOf(url);
  const pool = poolOf(config, CONNECTIONS);
  await withConnection(pool, upgrade).catch(async (error) => {
    await pool.end();
    throw error;
  });
  return Object.assign(new PostgresEngine(pool, config), tablesOf(new Client(pool)));
}

class PostgresEngine implements StoreEngine {
  readonly #pool: pg.Pool;
  readonly #node = randomInt(1, 2 ** 31);
  readonly #listener: Listener;
  /** Derived writes go one at a time, which leaves the other connections to requests. */
  #derived: Promise<unknown> = Promise.resolve();

  constructor(pool: pg.Pool, config: pg.ClientConfig) {
    this.#pool = pool;
    this.#listener = new Listener(config, [WRITTEN]);
  }

  write<Result>(work: (writer: StoreWriter) => Promise<Result>, keeping: Keeping = "durable"): Promise<Result> {
    if (keeping !== "derived") return this.#transact(work, keeping);
    const done = this.#derived.then(() => this.#transact(work, keeping));
    this.#derived = Promise.allSettled([done]);
    return done;
  }

  watch(listener: () => void): void {
    let isDue = false;
    const soon = (): void => {
      if (isDue) return;
      isDue = true;
      setTimeout(() => {
        isDue = false;
        listener();
      }, WATCH_MS).unref();
    };
    // What was written while there was no connection went unheard.
    this.#listener.on("connected", soon);
    this.#listener.on("heard", (channel, from) => channel === WRITTEN && from !== `${this.#node}` && soon());
    this.#listener.start();
  }

  /** Autovacuum frees what was removed. Only the database's owner can wipe its files, its log and its backups. */
  async erase(): Promise<void> {}

  async close(): Promise<void> {
    await this.#derived;
    await Promise.all([this.#listener.close(), this.#pool.end()]);
  }

  async #transact<Result>(work: (writer: StoreWriter) => Promise<Result>, keeping: Keeping): Promise<Result> {
    const hurry = keeping === "derived" ? "; SET LOCAL synchronous_commit = off" : "";
    for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
      try {
        return await withConnection(this.#pool, async (sql) => {
          await sql.script(`BEGIN ISOLATION LEVEL SERIALIZABLE${hurry}`);
          const result = await work(tablesOf(sql));
          // Transactions that notify commit one at a time, so this one has reached the disk before it does.
          await sql.script(`COMMIT; NOTIFY ${WRITTEN}, '${this.#node}'`);
          return result;
        });
      } catch (error) {
        if (!COLLIDED.includes(errorCode(error) ?? "")) throw error;
        await sleep(Math.random() * Math.min(2 ** attempt, LONGEST_PAUSE_MS));
      }
    }
    throw new StoreUnavailable("The database is too busy: a write kept colliding with others.");
  }
}
