import { del, set, values } from "idb-keyval";
import { create } from "zustand";
import { folderOf, type OutcomeTable } from "../../src/runs/outcomes.ts";
import { ask } from "../engine/families.ts";
import { area } from "../engine/pool.ts";
import type { NamedFile } from "../files/dropped.ts";
import { tableStore, warnOfStorage } from "../files/kept.ts";
import { reportProblems, whileBusy } from "../stores/activity.ts";
import { messageOf } from "../ui/format.ts";

/** The tables of outcomes that were opened. Like traces, they are kept in this browser. */
export const useTables = create<{ tables: readonly OutcomeTable[] }>(() => ({ tables: [] }));

const tablesRestored: Promise<void> = whileBusy(async () =>
  useTables.setState({ tables: await values<OutcomeTable>(tableStore) }),
).catch(warnOfStorage);

const without = (name: string): OutcomeTable[] => useTables.getState().tables.filter((table) => table.name !== name);

/** A table replaces an earlier one of its name. */
export async function addTables(files: readonly NamedFile[]): Promise<void> {
  await tablesRestored;
  for (const { name, blob } of files) {
    try {
      const table = await ask(undefined, async (engine) => (await area(engine, "runs")).readTable(name, blob));
      useTables.setState({ tables: [...without(name), table] });
      await set(name, table, tableStore).catch(warnOfStorage);
    } catch (error) {
      reportProblems([{ file: name, message: messageOf(error) }]);
    }
  }
}

export function removeTable(name: string): void {
  useTables.setState({ tables: without(name) });
  del(name, tableStore).catch(warnOfStorage);
}

/** A table leaves with the last run under its folder. Otherwise it would speak for whatever is opened next. */
export async function closeTables(closed: readonly string[], stillOpen: readonly string[]): Promise<void> {
  await tablesRestored;
  for (const { name } of useTables.getState().tables) {
    const isUnder = (file: string): boolean => file.startsWith(folderOf(name));
    if (closed.some(isUnder) && !stillOpen.some(isUnder)) removeTable(name);
  }
}
