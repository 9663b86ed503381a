import { setImmediate as breathe } from "node:timers/promises";

const MOST_ITEMS = 500;

/** Calls that come while `run` is under way share its next turn, and so one statement and one wait for the disk. */
export function batched<Item, Result>(run: (items: Item[]) => Promise<Result[]>): (item: Item) => Promise<Result> {
  const waiting: { item: Item; resolve(result: Result): void; reject(error: unknown): void }[] = [];
  let isBusy = false;

  async function drain(): Promise<void> {
    isBusy = true;
    for (await breathe(); waiting.length > 0; await breathe()) {
      const calls = waiting.splice(0, MOST_ITEMS);
      try {
        const results = await run(calls.map(({ item }) => item));
        for (const [at, { resolve }] of calls.entries()) resolve(results[at]!);
      } catch (error) {
        for (const { reject } of calls) reject(error);
      }
    }
    isBusy = false;
  }

  return (item) =>
    new Promise((resolve, reject) => {
      waiting.push({ item, resolve, reject });
      if (!isBusy) void drain();
    });
}
