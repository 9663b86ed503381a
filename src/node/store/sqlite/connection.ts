import Database from "libsql";
import PromisedDatabase from "libsql/promise";
import { InputError, messageOf } from "../../../trace/input-error.ts";
import { errorCode } from "../files.ts";
import type { Sql, SqlValue } from "../tables/sql.ts";

/** SQLite's errors, under the file system's names for the same troubles. */
const AS_FILE_ERROR: Record<string, string> = {
  FULL: "ENOSPC",
  IOERR: "EIO",
  READONLY: "EROFS",
  CANTOPEN: "EACCES",
  PERM: "EACCES",
};

const kindOf = (error: unknown): string | undefined => /^SQLITE_([A-Z]+)/.exec(errorCode(error) ?? "")?.[1];

export const isBusy = (error: unknown): boolean => kindOf(error) === "BUSY";

/** One connection, with its statements prepared once. Rows are arrays. */
export class Connection {
  readonly #path: string;
  readonly #database: Database.Database;
  readonly #statements = new Map<string, Database.Statement<[SqlValue[]]>>();

  /** It blocks for at most `patienceMs` on another process's lock. */
  constructor(path: string, patienceMs: number) {
    this.#path = path;
    this.#database = new Database(path, { timeout: patienceMs });
  }

  get inTransaction(): boolean {
    return this.#database.inTransaction;
  }

  script(sql: string): void {
    this.#explained(() => this.#database.exec(sql));
  }

  /**
   * Commits on a thread of libsql's, so that this one does not wait for the disk. Any other use of the connection would
   * block until it is done. Both of libsql's classes wrap the same handle, and only this call is worth a promise.
   */
  async commit(): Promise<void> {
    await PromisedDatabase.prototype.exec
      .call(this.#database, "COMMIT")
      .catch((error: unknown) => this.#explain(error));
  }

  /** Gives the number of rows that changed. */
  run(sql: string, ...values: SqlValue[]): number {
    return this.#explained(() => this.#prepared(sql).run(values).changes);
  }

  row<Row extends unknown[]>(sql: string, ...values: SqlValue[]): Row | undefined {
    return this.#explained(() => this.#prepared(sql).get(values) as Row | undefined);
  }

  rows<Row extends unknown[]>(sql: string, ...values: SqlValue[]): Row[] {
    return this.#explained(() => this.#prepared(sql).all(values) as Row[]);
  }

  /** For the statements that both databases share. */
  get shared(): Sql {
    const rows: Sql["rows"] = async (sql, ...values) => this.rows(sql, ...values);
    return {
      dialect: "sqlite",
      run: async (sql, ...values) => this.run(sql, ...values),
      row: async <Row extends unknown[]>(sql: string, ...values: SqlValue[]) => this.row<Row>(sql, ...values),
      rows,
      rowsOnce: rows,
    };
  }

  close(): void {
    this.#statements.clear();
    this.#database.close();
  }

  #prepared(sql: string): Database.Statement<[SqlValue[]]> {
    let statement = this.#statements.get(sql);
    if (!statement) {
      statement = this.#database.prepare<[SqlValue[]]>(sql.replace(/\$(?=\d)/g, "?"));
      if (statement.reader) statement.raw();
      this.#statements.set(sql, statement);
    }
    return statement;
  }

  #explained<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      return this.#explain(error);
    }
  }

  #explain(error: unknown): never {
    const kind = kindOf(error) ?? "";
    if (kind === "CORRUPT" || kind === "NOTADB") {
      const remedy = "It was left as it is: restore it, or move it away to start afresh";
      throw new InputError(`${this.#path} is damaged (${messageOf(error)}). ${remedy}.`);
    }
    const code = AS_FILE_ERROR[kind];
    throw code ? Object.assign(new Error(messageOf(error)), { code, syscall: "write", path: this.#path }) : error;
  }
}
