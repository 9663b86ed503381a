import type { ReactNode } from "react";
import type { ContextUse } from "../../src/session/usage.ts";
import { area } from "../engine/pool.ts";
import { useEngine } from "../engine/use-query.ts";
import { ownPrices } from "../history/own-prices.ts";
import { Badge, formatPercent } from "../ui/index.ts";

/** Agents compact from a little above this share of the window. */
const NEARLY_FULL = 0.8;

export function ContextWarning({ context }: { context: ContextUse }): ReactNode {
  const { data: window } = useEngine(
    async (engine) => (await area(engine, "usage")).windowOf(context, await ownPrices()),
    [context.model, context.window, context.peak, context.compactedAt],
  );
  if (!window || context.used < NEARLY_FULL * window) return null;
  return <Badge tone="warn">Context {formatPercent(context.used / window)} full</Badge>;
}
