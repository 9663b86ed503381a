import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { scratch } from "../support/cli.ts";

const HOME = scratch();

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Milliseconds that `work` takes. */
export async function time(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Median milliseconds of each piece of work. They take turns, so that a slow spell of the machine hits all alike. */
export async function race(works, rounds = 5) {
  const times = Object.keys(works).map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [at, work] of Object.values(works).entries()) times[at].push(await time(work));
  }
  return Object.fromEntries(Object.keys(works).map((name, at) => [name, median(times[at])]));
}

/** Runs Node on a script to its end, with a scratch HOME, discarding what it prints. */
export function node(...args) {
  const { status, stderr } = spawnSync(process.execPath, args, { env: { HOME }, stdio: ["ignore", "ignore", "pipe"] });
  if (status !== 0) throw new Error(`node ${args[0]} exited with ${status}: ${stderr}`);
}

export const tracesIn = (folder) =>
  readdirSync(folder, { recursive: true }).flatMap((name) => (name.endsWith(".jsonl") ? join(folder, name) : []));

/** Parses a folder's traces and does nothing else. */
export const floor = (folder) => node(fileURLToPath(new URL("floor.mjs", import.meta.url)), ...tracesIn(folder));
