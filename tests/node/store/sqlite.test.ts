import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { expect, onTestFinished, test } from "vitest";
import { openSqlite } from "../../../src/node/store/sqlite/sqlite-store.ts";
import { scratch } from "../../support/cli.ts";
import { conforms } from "./conformance.ts";

const opened = [];
conforms(() => {
  const path = join(scratch(), "store.db");
  onTestFinished(() => Promise.all(opened.splice(0).map((store) => store.close())));
  return async () => opened[opened.push(await openSqlite(path)) - 1];
});

test("its files are private", async () => {
  const folder = scratch();
  const store = await openSqlite(join(folder, "store.db"));
  await store.write((writer) => writer.put("kind", "key", 1));
  expect(readdirSync(folder).map((name) => statSync(join(folder, name)).mode & 0o777)).toEqual([0o600, 0o600, 0o600]);
});

test("a damaged store and a newer one are refused, and left as they are", async () => {
  const [damaged, newer] = [join(scratch(), "store.db"), join(scratch(), "store.db")];
  writeFileSync(damaged, "not a database, but a text of some length");
  await expect(openSqlite(damaged)).rejects.toThrow(/is damaged/);
  expect(readFileSync(damaged, "utf8")).toMatch(/^not a database/);
  new Database(newer).exec("PRAGMA user_version = 99");
  await expect(openSqlite(newer)).rejects.toThrow(/newer Driftwatch/);
});
