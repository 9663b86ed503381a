import { existsSync } from "node:fs";
import { dataPath } from "./files.ts";
import type { DataStore } from "./store.ts";

export const STORE_FILE = "store.db";

const opened = new Map<string, Promise<DataStore>>();

let named: string | undefined;

/** From now on, this process's store is in that PostgreSQL database. */
export function chooseDatabase(url: string | undefined): void {
  named = url;
}

/** The address of the PostgreSQL database, if one is used. It may hold a password, so it is never shown. */
export const databaseUrl = (): string | undefined => named ?? (process.env.DRIFTWATCH_DATABASE || undefined);

async function openFolder(path: string): Promise<DataStore> {
  const [{ openSqlite }, { migrate }] = await Promise.all([
    import("./sqlite/sqlite-store.ts"),
    import("./migration/migrate.ts"),
  ]);
  const store = await openSqlite(path);
  await migrate(store);
  return store;
}

async function openDatabase(url: string): Promise<DataStore> {
  return (await import("./postgres/postgres-store.ts")).openPostgres(url);
}

/** Whether there is a store to read. Asking makes none. */
export const hasStore = (): boolean => databaseUrl() !== undefined || existsSync(dataPath(STORE_FILE));

/**
 * The store of the database or else of the data folder, made or upgraded on first use. It keeps no process alive until
 * it is watched, and need not be closed.
 */
export function openStore(): Promise<DataStore> {
  const url = databaseUrl();
  const place = url ?? dataPath(STORE_FILE);
  if (!opened.has(place)) {
    const opening = url === undefined ? openFolder(place) : openDatabase(url);
    opened.set(place, opening);
    // The caller hears of a failure, and the next one tries afresh.
    opening.catch(() => opened.delete(place));
  }
  return opened.get(place)!;
}
