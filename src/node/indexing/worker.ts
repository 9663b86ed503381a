/** The entry of a thread that reads files at rest. */

import { parentPort, workerData } from "node:worker_threads";
import { tuneForAnalysis } from "../input/tune-v8.ts";
import { type Jobs, jobsUnder } from "./jobs.ts";

tuneForAnalysis();
const jobs = jobsUnder(workerData, false);
let last = Promise.resolve();

// Jobs are answered in the order in which they came. A failure ends the thread, which its owner hears of.
// Objects that are parsed from JSON take less memory than cloned ones, and these are kept.
parentPort!.on("message", ([job, input]: [keyof Jobs, never]) => {
  last = last.then(async () => parentPort!.postMessage(JSON.stringify(await jobs[job](input))));
});
