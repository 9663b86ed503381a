/** Draws uniformly from [0, 1). */
export type Random = () => number;

/** Mulberry32: the same seed gives the same numbers in every engine. Not for secrets. */
export function seededRandom(seed: number): Random {
  // A typed cell, because browsers box a captured number that needs all 32 bits.
  const state = Int32Array.of(seed);
  return () => {
    const counter = (state[0]! + 0x6d2b79f5) | 0;
    state[0] = counter;
    let mixed = Math.imul(counter ^ (counter >>> 15), counter | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

/** One item of a list that is not empty, each equally likely. */
export function pick<Item>(items: readonly Item[], random: Random): Item {
  return items[Math.floor(random() * items.length)]!;
}
