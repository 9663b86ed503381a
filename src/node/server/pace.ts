/** How often the server does its background work. */

import { performance } from "node:perf_hooks";

const MEASURED_OVER_MS = 1000;
const MOST_STRETCH = 4;

let [before, busy] = [performance.eventLoopUtilization(), 0];

/** Does `work` after a pause of `ms`, again and again, for as long as something else keeps the process alive. */
export function repeat(ms: number, work: () => Promise<void>, failed: (error: unknown) => void): void {
  setTimeout(async () => {
    await work().catch(failed);
    repeat(ms, work, failed);
  }, ms).unref();
}

/** A pause that is longer the busier the server is, so that requests go first. It holds `ms` of idle time. */
export function stretched(ms: number): number {
  const since = performance.eventLoopUtilization(before);
  if (since.idle + since.active >= MEASURED_OVER_MS)
    [before, busy] = [performance.eventLoopUtilization(), since.utilization];
  return ms * Math.min(MOST_STRETCH, 1 / (1 - busy));
}
