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
