import type { UsageEvent } from "./events.ts";

/** A part is undefined where the trace does not state it. `input` includes `cached`. */
export interface Tokens {
  total: number;
  input: number | undefined;
  cached: number | undefined;
  output: number | undefined;
}

function plus(a: number | undefined, b: number | undefined): number | undefined {
  return a === undefined ? b : a + (b ?? 0);
}

export function addTokens(a: Tokens | undefined, b: Tokens | undefined): Tokens | undefined {
  if (!a || !b) return a ?? b;
  return {
    total: a.total + b.total,
    input: plus(a.input, b.input),
    cached: plus(a.cached, b.cached),
    output: plus(a.output, b.output),
  };
}

function gain(now: number | undefined, before: number | undefined): number | undefined {
  return now === undefined ? undefined : Math.max(0, now - (before ?? 0));
}

/** The tokens that a usage event adds to those already counted for the same request. */
export function tokensGained(event: UsageEvent, counted: Tokens | undefined): Tokens | undefined {
  const input = gain(event.input, counted?.input);
  const output = gain(event.output, counted?.output);
  const total = plus(input, output) ?? gain(event.total, counted?.total);
  return total === undefined ? undefined : { total, input, cached: gain(event.cached, counted?.cached), output };
}
