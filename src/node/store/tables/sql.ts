export type SqlValue = string | number | Uint8Array | null;

/** A connection to either database. Statements name their values `$1`, `$2` and so on. Rows are arrays. */
export interface Sql {
  readonly dialect: "sqlite" | "postgres";
  /** Gives the number of rows that changed. */
  run(sql: string, ...values: SqlValue[]): Promise<number>;
  row<Row extends unknown[]>(sql: string, ...values: SqlValue[]): Promise<Row | undefined>;
  rows<Row extends unknown[]>(sql: string, ...values: SqlValue[]): Promise<Row[]>;
}

/** A key may be any text, and neither database keeps a NUL in one, so keys are kept as JSON. */
export const asKey = (key: string): string => JSON.stringify(key);
