/** Runs `work` one at a time. All calls that come while it runs share one further run, so each sees a run begun after it. */
export function coalesced(work: () => Promise<void>): () => Promise<void> {
  let running: Promise<unknown> = Promise.resolve();
  let next: Promise<void> | undefined;
  return () => {
    if (next) return next;
    next = running.then(() => {
      next = undefined;
      return work();
    });
    running = Promise.allSettled([next]);
    return next;
  };
}
