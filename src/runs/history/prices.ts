/** What tokens cost at API prices. The table ships with the package, and nothing here fetches. */
import type { ModelInfo, ModelPrice } from "@pydantic/genai-prices";
import { type ContextUse, DAY_MS, type UsageRow } from "../../session/usage.ts";
import type { OwnPrices } from "./own-prices.ts";

export interface Prices {
  /** US dollars. Undefined if the model or its tier is unknown, or the tokens are not split into input and output. */
  costOf(row: UsageRow): number | undefined;
  /** The size of the context window, as far as it can be known. */
  windowOf(context: ContextUse): number | undefined;
}

/** Anthropic's fast mode costs this many times the standard price. The table does not have it. */
const FAST_MODE: Record<string, number> = {
  "claude-opus-4-6": 6,
  "claude-opus-4-7": 6,
  "claude-opus-4-8": 2,
  "claude-opus-5": 2,
};
/** Claude Code can run a model that has a larger window with this one. Compacting near its end gives that away. */
const USUAL_WINDOW = 200_000;
const COMPACTS_FROM = 0.75;
/** What gateways put before a model's name: `openai/`, `us.anthropic.`. */
const GATEWAY = /^.*\/|^(?:\w+\.)?(?:anthropic|openai)\./;

interface Rates {
  price: ModelPrice;
  times: number;
}

function costAt({ price, times }: Rates, row: UsageRow): number | undefined {
  const rate = (name: string): number | undefined => {
    const value = price[`${name}_mtok`];
    if (typeof value !== "object") return value;
    return value.tiers.findLast(({ start }) => row.band >= start)?.price ?? value.base;
  };
  const [input, output] = [rate("input"), rate("output")];
  if (input === undefined || output === undefined || row.total > row.input + row.output) return undefined;
  const write = rate("cache_write") ?? input;
  const perMillion =
    Math.max(0, row.input - row.cached - row.cacheWrite) * input +
    row.cached * (rate("cache_read") ?? input) +
    Math.max(0, row.cacheWrite - row.cacheWriteLong) * write +
    row.cacheWriteLong * (rate("cache_write_1h") ?? write) +
    row.output * output;
  return (perMillion * times) / 1e6;
}

function inTier(price: ModelPrice, model: ModelInfo, tier: string | undefined): Rates | undefined {
  if (tier === undefined) return { price, times: 1 };
  // The table dates a tier from the day that it was looked up, so earlier requests take that price too.
  const variant = model.price_variants?.findLast(({ when }) => when.service_tier === tier || when.speed === tier);
  if (variant) return { price: { ...price, ...variant.prices }, times: 1 };
  return tier === "fast" && model.id in FAST_MODE ? { price, times: FAST_MODE[model.id]! } : undefined;
}

/** The user's own prices come first. */
export async function loadPrices(own: OwnPrices = {}): Promise<Prices> {
  const { calcPrice } = await import("@pydantic/genai-prices");
  const ownOf = (model: string): OwnPrices[string] | undefined => (Object.hasOwn(own, model) ? own[model] : undefined);
  const lookUp = (model: string, time?: number): ReturnType<typeof calcPrice> =>
    calcPrice({}, model.replace(GATEWAY, ""), time === undefined ? {} : { timestamp: new Date(time) });

  function ratesOf(model: string, { tier, time }: UsageRow): Rates | undefined {
    const given = ownOf(tier ? `${model}:${tier}` : model);
    if (given) {
      const { input, output, cacheRead, cacheWrite } = given;
      const cache = { cache_read_mtok: cacheRead, cache_write_mtok: cacheWrite };
      return { price: { input_mtok: input, output_mtok: output, ...cache }, times: 1 };
    }
    const found = lookUp(model, time);
    return found ? inTier(found.model_price, found.model, tier) : undefined;
  }

  const known = new Map<string, Rates | undefined>();
  return {
    costOf(row) {
      if (row.model === undefined) return undefined;
      const key = `${row.model} ${row.tier} ${row.time && Math.floor(row.time / DAY_MS)}`;
      if (!known.has(key)) known.set(key, ratesOf(row.model, row));
      const rates = known.get(key);
      return rates && costAt(rates, row);
    },
    windowOf({ window, model, peak, compactedAt = 0 }) {
      const stated = window ?? (model === undefined ? undefined : ownOf(model)?.window);
      if (stated !== undefined || model === undefined) return stated;
      const listed = lookUp(model)?.model.context_window;
      if (listed === undefined || peak > listed) return undefined;
      const isUsual = model.includes("claude") && peak <= USUAL_WINDOW && compactedAt >= COMPACTS_FROM * USUAL_WINDOW;
      return isUsual ? USUAL_WINDOW : listed;
    },
  };
}

/** Some tokens, and the cost of those that have a price. */
export interface Bill {
  tokens: number;
  /** Null if none has. */
  cost: number | null;
  unpriced: number;
}

export const emptyBill = (): Bill => ({ tokens: 0, cost: null, unpriced: 0 });

export function charge(bill: Bill, tokens: number, cost: number | undefined): void {
  bill.tokens += tokens;
  if (cost === undefined) bill.unpriced += tokens;
  else bill.cost = (bill.cost ?? 0) + cost;
}

/** The cost of each row. If one has no price and the trace states the session's cost, that is shared out by tokens. */
export function costsOf(
  usage: readonly UsageRow[],
  stated: number | undefined,
  prices: Prices,
): (number | undefined)[] {
  const costs = usage.map((row) => (row.total === 0 ? undefined : prices.costOf(row)));
  if (!stated || usage.every((row, at) => row.total === 0 || costs[at] !== undefined)) return costs;
  const tokens = usage.reduce((sum, { total }) => sum + total, 0);
  return usage.map(({ total }) => (stated * total) / tokens);
}

export function billOf(usage: readonly UsageRow[], stated: number | undefined, prices: Prices): Bill {
  const bill = emptyBill();
  for (const [at, cost] of costsOf(usage, stated, prices).entries()) charge(bill, usage[at]!.total, cost);
  bill.cost ??= stated || null;
  return bill;
}
