export type SqlValue = string | number | Uint8Array | null;

/** A connection to either database. Statements name their values `$1`, `$2` and so on. Rows are arrays. */
export interface Sql {
  readonly dialect: "sqlite" | "postgres";
  /** Gives the number of rows that changed. */
  run(sql: string, ...values: SqlValue[]): Promise<number>;
  row<Row extends unknown[]>(sql: string, ...values: SqlValue[]): Promise<Row | undefined>;
  rows<Row extends unknown[]>(sql: string, ...values: SqlValue[]): Promise<Row[]>;
  /** As `rows`, for a statement whose best plan depends on its values. */
  rowsOnce<Row extends unknown[]>(sql: string, ...values: SqlValue[]): Promise<Row[]>;
}

/** A key may be any text, and neither database keeps a NUL in one, so keys are kept as JSON. */
export const asKey = (key: string): string => JSON.stringify(key);

/** Follows a column, to say that it is in the JSON list that is the statement's value number `at`. */
export function inList({ dialect }: Sql, at: number, type: "bigint" | "text" = "bigint"): string {
  return dialect === "sqlite"
    ? `IN (SELECT value FROM json_each($${at}))`
    : `= ANY (ARRAY(SELECT json_array_elements_text($${at}::json)::${type}))`;
}

/** Inserts rows that have the same columns, on PostgreSQL in one round trip. `clause` may say what a conflict does. */
export async function insertRows(
  sql: Sql,
  table: string,
  rows: Record<string, SqlValue>[],
  clause = "",
): Promise<void> {
  if (rows.length === 0) return;
  const columns = Object.keys(rows[0]!);
  const into = `INSERT INTO ${table} (${columns})`;
  if (sql.dialect === "postgres") {
    const source = `SELECT ${columns} FROM json_populate_recordset(NULL::${table}, $1)`;
    await sql.run(`${into} ${source} ${clause}`, JSON.stringify(rows));
  } else {
    const insert = `${into} VALUES (${columns.map((_, at) => `$${at + 1}`)}) ${clause}`;
    for (const row of rows) await sql.run(insert, ...Object.values(row));
  }
}
