import type { TurnSpan } from "../../session/queries/turns.ts";
import type { Session } from "../../session/session.ts";
import { type Bill, billOf, charge, costsOf, emptyBill, type Prices } from "./prices.ts";

export interface SessionBill {
  bill: Bill;
  /** Its sub-agents, the dearest first. */
  subAgents: (Bill & { agent: number; title: string })[];
}

export function sessionBill({ usage, cost, agents }: Session, prices: Prices): SessionBill {
  const bills = agents.map(({ title, id }, agent) => ({ ...emptyBill(), agent, title: title ?? id ?? "" }));
  for (const [at, own] of costsOf(usage, cost, prices).entries())
    charge(bills[usage[at]!.agent]!, usage[at]!.total, own);
  const subAgents = bills.filter(({ agent, tokens }) => agent > 0 && tokens > 0);
  return {
    bill: billOf(usage, cost, prices),
    subAgents: subAgents.sort((a, b) => (b.cost ?? 0) - (a.cost ?? 0) || b.tokens - a.tokens),
  };
}

/** Shares the session's bill among its turns, by what each one's tokens cost at the price of the session's model. */
export function turnBills(turns: readonly TurnSpan[], bill: Bill, model: string | undefined, prices: Prices): Bill[] {
  const request = { time: undefined, model, tier: undefined, band: 0, agent: 0, cacheWrite: 0, cacheWriteLong: 0 };
  const weights = turns.map(
    ({ tokens }) => prices.costOf({ ...request, ...tokens, input: tokens.total - tokens.output }) ?? tokens.total,
  );
  const whole = weights.reduce((sum, weight) => sum + weight, 0);
  return turns.map(({ tokens }, at) => ({
    tokens: tokens.total,
    cost: bill.cost === null || bill.unpriced > 0 || whole === 0 ? null : (bill.cost * weights[at]!) / whole,
    unpriced: 0,
  }));
}
