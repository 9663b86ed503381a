/** What sessions cost, in all and by day, project, model and agent. */
import { HOUR_MS, type UsageRow } from "../../session/usage.ts";
import { type Bill, charge, costsOf, emptyBill, type Prices } from "./prices.ts";
import { dayOf, NO_MODEL } from "./session-row.ts";
import type { Totals } from "./tally.ts";

export interface Slice extends Bill {
  name: string;
}

export const SLICINGS = ["day", "project", "model", "agent", "subAgents"] as const;
export type Slicing = (typeof SLICINGS)[number];

export interface Spending {
  tokens: { input: number; cached: number; output: number };
  bill: Bill;
  unpricedModels: string[];
  spending: Record<Slicing, Slice[]>;
  inIncidents: Bill;
}

type Spender = Pick<Totals, "project" | "model" | "format" | "began">;

/** A session that states its cost and no tokens still needs a row to carry it. */
const NO_USAGE = {
  time: undefined,
  model: undefined,
  tier: undefined,
  band: 0,
  agent: 0,
  inIncidents: 0,
  total: 0,
  input: 0,
  cached: 0,
  cacheWrite: 0,
  cacheWriteLong: 0,
  output: 0,
};

/** The rows that have tokens or carry a cost. */
export function spentRows<Row extends UsageRow>(usage: Row[], stated: number | undefined, model: string) {
  const rows = usage.filter(({ total }) => total > 0);
  return rows.length === 0 && stated ? [{ ...NO_USAGE, model }] : rows;
}

/** The slices that a row counts for, in the order of `SLICINGS`. */
export function slicesOf(row: UsageRow, { project, format, began }: Spender, dayAt = dayOf): string[] {
  const day = row.time === undefined ? began || "(no date)" : dayAt(row.time);
  const model = (row.model ?? NO_MODEL) + (row.tier ? `:${row.tier}` : "");
  return [day, project, model, format, row.agent > 0 ? "Sub-agents" : "Main agents"];
}

export function spendingOf(all: readonly Totals[], prices: Prices, since: number): Spending {
  const tokens = { input: 0, cached: 0, output: 0 };
  const [bill, inIncidents] = [emptyBill(), emptyBill()];
  const slices = SLICINGS.map(() => new Map<string, Slice>());
  const days = new Map<number, string>();
  const dayAt = (time: number): string => days.get(time) ?? days.set(time, dayOf(time)).get(time)!;
  for (const totals of all) {
    const { usage, stated, model } = totals;
    const costs = usage.length > 0 ? costsOf(usage, stated, prices) : [stated];
    spentRows(usage, stated, model).forEach((row, at) => {
      const cost = costs[at];
      if ((row.time ?? since) + HOUR_MS <= since) return;
      slicesOf(row, totals, dayAt).forEach((name, by) => {
        if (!slices[by]!.has(name)) slices[by]!.set(name, { name, ...emptyBill() });
        charge(slices[by]!.get(name)!, row.total, cost);
      });
      charge(bill, row.total, cost);
      if (row.inIncidents > 0) charge(inIncidents, row.inIncidents, cost && (cost * row.inIncidents) / row.total);
      tokens.input += row.input;
      tokens.cached += row.cached;
      tokens.output += row.output;
    });
  }
  const byName = (a: Slice, b: Slice): number => (a.name < b.name ? -1 : 1);
  const dearest = (a: Slice, b: Slice): number => (b.cost ?? 0) - (a.cost ?? 0) || b.tokens - a.tokens || byName(a, b);
  const sorted = SLICINGS.map((by, at) => [by, [...slices[at]!.values()].sort(by === "day" ? byName : dearest)]);
  const spending: Spending["spending"] = Object.fromEntries(sorted);
  const unpricedModels = spending.model.flatMap(({ name, unpriced }) => (unpriced > 0 ? name : []));
  return { tokens, bill, unpricedModels, spending, inIncidents };
}
