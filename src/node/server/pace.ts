/** Work that can wait is done less often while the server is busy, so that requests go first. */

import { performance } from "node:perf_hooks";

const MEASURED_OVER_MS = 1000;
const MOST_STRETCH = 4;

let [before, busy] = [performance.eventLoopUtilization(), 0];

/** A pause, lengthened so that it holds as much idle time as it would in a server at rest. */
export function stretched(ms: number): number {
  const since = performance.eventLoopUtilization(before);
  if (since.idle + since.active >= MEASURED_OVER_MS)
    [before, busy] = [performance.eventLoopUtilization(), since.utilization];
  return ms * Math.min(MOST_STRETCH, 1 / (1 - busy));
}
