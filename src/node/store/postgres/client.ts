/** Connections to PostgreSQL. No message from here holds the database's address, which may hold a password. */

import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { InputError, messageOf } from "../../../trace/input-error.ts";
import { errorCode } from "../files.ts";
import type { Sql } from "../tables/sql.ts";
import { StoreUnavailable } from "../unavailable.ts";

const CONNECT_MS = 5000;

/**
 * A host that vanishes sends no word, so PostgreSQL probes its connections and limits their transactions: a dead
 * node's locks are then gone within half a minute.
 */
export const SETTINGS = `
  SET search_path = driftwatch; SET jit = off; SET idle_in_transaction_session_timeout = '15s';
  SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3`;

/** By SQLSTATE: the connection failed, the server is short of something, is stopping, or has become a standby. */
const PASSING = /^(?:08|53|57|58|25006|25P03)/;
/** The login was refused, there is no such database, or a right is lacking. */
const REFUSED = /^(?:28|3D|42501)/;

function explained(error: unknown): unknown {
  const state = error instanceof pg.DatabaseError ? (error.code ?? "") : undefined;
  const why = messageOf(error) || errorCode(error);
  if (state === undefined || PASSING.test(state))
    return new StoreUnavailable(`The database is not available (${why}).`);
  return REFUSED.test(state) ? new StoreUnavailable(`The database refuses Driftwatch (${why}).`) : error;
}

export const explain = (error: unknown): never => {
  throw explained(error);
};

/** The SQLSTATEs of a transaction that collided with another: not serializable, deadlocked, or second to a key. */
const COLLIDED = ["40001", "40P01", "23505"];
const ATTEMPTS = 40;
const LONGEST_PAUSE_MS = 200;

export async function retrying<Result>(transaction: () => Promise<Result>): Promise<Result> {
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    try {
      return await transaction();
    } catch (error) {
      if (!COLLIDED.includes(errorCode(error) ?? "")) throw error;
      await sleep(Math.random() * Math.min(2 ** attempt, LONGEST_PAUSE_MS));
    }
  }
  throw new StoreUnavailable("The database is too busy: a write kept colliding with others.");
}

/** No stored number is too large for JavaScript. */
const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.INT8, Number);

export function configOf(url: string): pg.ClientConfig {
  if (!/^postgres(?:ql)?:\/\//.test(url) || !URL.canParse(url.replace("@/", "@host/"))) {
    const form = "postgres://USER:PASSWORD@HOST:5432/NAME, with any / ? # or % in the password percent-encoded";
    throw new InputError(`The database's address must have the form ${form}.`);
  }
  return {
    ...{ connectionString: url, types, fallback_application_name: "driftwatch" },
    ...{ connectionTimeoutMillis: CONNECT_MS, keepAlive: true, keepAliveInitialDelayMillis: 10_000 },
  };
}

export function poolOf(config: pg.ClientConfig, max: number, settings = ""): pg.Pool {
  const onConnect = async (client: pg.ClientBase): Promise<void> => {
    // A connection that breaks fails its next statement, or leaves the pool.
    client.on("error", () => {});
    await client.query(`${SETTINGS}; ${settings}`);
  };
  return new pg.Pool({ ...config, max, onConnect, idleTimeoutMillis: 60_000, allowExitOnIdle: true }).on(
    "error",
    () => {},
  );
}

/** Each statement is prepared once on a connection, under its number here. */
const names = new Map<string, string>();

/** A pool, or one of its connections. */
export class Client implements Sql {
  readonly dialect = "postgres";
  readonly #target: Pick<pg.Pool, "query">;

  constructor(target: Pick<pg.Pool, "query">) {
    this.#target = target;
  }

  async script(sql: string): Promise<void> {
    await this.#target.query(sql).catch(explain);
  }

  async run(sql: string, ...values: unknown[]): Promise<number> {
    return (await this.#query(sql, values)).rowCount ?? 0;
  }

  async row<Row extends unknown[]>(sql: string, ...values: unknown[]): Promise<Row | undefined> {
    return (await this.#query<Row>(sql, values)).rows[0];
  }

  async rows<Row extends unknown[]>(sql: string, ...values: unknown[]): Promise<Row[]> {
    return (await this.#query<Row>(sql, values)).rows;
  }

  /** As `rows`, planned anew for these values. */
  async rowsOnce<Row extends unknown[]>(text: string, ...values: unknown[]): Promise<Row[]> {
    return (await this.#target.query<Row>({ text, values, rowMode: "array" }).catch(explain)).rows;
  }

  #query<Row extends unknown[]>(text: string, values: unknown[]): Promise<pg.QueryArrayResult<Row>> {
    if (!names.has(text)) names.set(text, `s${names.size}`);
    return this.#target.query<Row>({ name: names.get(text)!, text, values, rowMode: "array" }).catch(explain);
  }
}
