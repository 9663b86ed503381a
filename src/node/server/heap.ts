import { getHeapStatistics, setFlagsFromString } from "node:v8";

/** Garbage may grow to this share of the heap, or to this size if that is more: each collection costs the whole heap. */
const GROWTH_PERCENT = 15;
const LEAST_GROWTH_BYTES = 80_000_000;
const ADJUST_MS = 2000;

/** Where memory is plentiful, V8 lets garbage grow to three times what is in use. A server runs for weeks. */
export function limitGarbage(): void {
  // After a burst, V8 takes a request's objects for lasting ones and makes them in the old generation. There they keep
  // all that they point to alive until a full collection, which under load doubles the time spent collecting.
  setFlagsFromString("--no-allocation-site-pretenuring");
  const adjust = (): void => {
    const percent = Math.max(GROWTH_PERCENT, (100 * LEAST_GROWTH_BYTES) / getHeapStatistics().used_heap_size);
    setFlagsFromString(`--heap-growing-percent=${Math.round(percent)}`);
  };
  adjust();
  setInterval(adjust, ADJUST_MS).unref();
}
