import { readFileSync } from "node:fs";
import { join } from "node:path";

/** The folder of third-party samples, reference values and corpus. Checks on it are skipped when it is not named. */
export const DATA = process.env.DRIFTWATCH_DATA;

export const dataPath = (...parts) => join(DATA, ...parts);
export const dataJson = (...parts) => JSON.parse(readFileSync(dataPath(...parts), "utf8"));
