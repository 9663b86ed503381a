import type { Overrun } from "../../monitor/steering.ts";
import { compact, dollars } from "./figures.ts";
import type { Bill } from "./prices.ts";

/** What one session, with its sub-agents, may spend. */
export interface SpendingLimits {
  maxCost?: number | undefined;
  maxTokens?: number | undefined;
}

/** The limit that a session has passed furthest, if it has passed any. */
export function overrunOf({ cost, tokens }: Bill, { maxCost, maxTokens }: SpendingLimits): Overrun | undefined {
  const [byCost, byTokens] = [maxCost ? (cost ?? 0) / maxCost : 0, maxTokens ? tokens / maxTokens : 0];
  const times = Math.ceil(Math.max(byCost, byTokens)) - 1;
  if (times < 1) return undefined;
  const text =
    byCost >= byTokens
      ? `it has cost ${dollars(cost!)}, and the limit is ${dollars(maxCost!)}`
      : `it has used ${compact(tokens)} tokens, and the limit is ${compact(maxTokens!)}`;
  return { text, times };
}
