import { crc32 } from "node:zlib";
import type pg from "pg";
import type { DataStore, Keeping, StoreEngine, StoreWriter } from "../store.ts";
import { tablesOn } from "../tables/tables.ts";
import { Client, configOf, explain, poolOf, retrying } from "./client.ts";
import { postgresEntries } from "./entries.ts";
import { sharedLogs } from "./logs.ts";
import { DatabaseNode, WRITTEN } from "./node.ts";
import { LOCKS, upgrade } from "./schema.ts";

/** Pushes have connections of their own, so that no search holds them up. */
const CONNECTIONS = { general: 6, logs: 5 };
/** A database that has stopped answering counts as down after this long. */
const STATEMENT_MS = 15_000;
const WATCH_MS = 100;
/** PostgreSQL would keep the full scan that it planned while a table was small, and a scan collides with every write. */
const BY_INDEX = "enable_seqscan = off";

/** Names share this many locks, since PostgreSQL has room for about 6,000 in all. */
const NAMED_LOCKS = 2048;

/** Everyone takes them in the same order, so that no two wait for each other. */
function locking(names: readonly string[]): string {
  const numbers = [...new Set(names.map((name) => crc32(name) % NAMED_LOCKS))].sort((a, b) => a - b);
  return `SELECT pg_advisory_xact_lock(${LOCKS.names}, number) FROM unnest('{${numbers}}'::integer[]) number`;
}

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
  const first = poolOf(config, 1);
  await withConnection(first, upgrade).finally(() => first.end());
  const limited = { ...config, query_timeout: STATEMENT_MS };
  const [pool, forLogs] = [poolOf(limited, CONNECTIONS.general), poolOf(limited, CONNECTIONS.logs, `SET ${BY_INDEX}`)];
  const node = new DatabaseNode(config, new Client(forLogs));
  const engine = new PostgresEngine(pool, forLogs, node);
  return Object.assign(engine, tablesOf(new Client(pool)), sharedLogs(new Client(forLogs), node));
}

class PostgresEngine implements StoreEngine {
  readonly #pool: pg.Pool;
  readonly #forLogs: pg.Pool;
  readonly #node: DatabaseNode;
  /** Derived writes go one at a time, which leaves the other connections to requests. */
  #derived: Promise<unknown> = Promise.resolve();

  constructor(pool: pg.Pool, forLogs: pg.Pool, node: DatabaseNode) {
    this.#pool = pool;
    this.#forLogs = forLogs;
    this.#node = node;
  }

  write<Result>(
    work: (writer: StoreWriter) => Promise<Result>,
    keeping: Keeping = "durable",
    locks?: readonly string[],
  ): Promise<Result> {
    if (keeping !== "derived") return this.#transact(work, keeping, locks);
    const done = this.#derived.then(() => this.#transact(work, keeping, locks));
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
    this.#node.on("connected", soon).on("written", soon);
    void this.#node.start();
  }

  /** Autovacuum frees what was removed. Only the database's owner can wipe its files, its log and its backups. */
  async erase(): Promise<void> {}

  async close(): Promise<void> {
    await this.#derived;
    await Promise.all([this.#node.close(), this.#pool.end(), this.#forLogs.end()]);
  }

  #transact<Result>(
    work: (writer: StoreWriter) => Promise<Result>,
    keeping: Keeping,
    locks?: readonly string[],
  ): Promise<Result> {
    const isolation = locks ? `READ COMMITTED; ${locking(locks)}` : "SERIALIZABLE";
    const hurry = keeping === "derived" ? "SET LOCAL synchronous_commit = off" : "";
    return retrying(() =>
      withConnection(this.#pool, async (sql) => {
        await sql.script(`BEGIN ISOLATION LEVEL ${isolation}; SET LOCAL ${BY_INDEX}; ${hurry}`);
        const result = await work(tablesOf(sql));
        // Transactions that notify commit one at a time, so this one has reached the disk before it does.
        await sql.script(`COMMIT; NOTIFY ${WRITTEN}, '${this.#node.id}'`);
        return result;
      }),
    );
  }
}
