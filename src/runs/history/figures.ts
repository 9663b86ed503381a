/** How History writes its figures, in the terminal and on the page. */
import { plural } from "../../trace/plural.ts";
import type { HistoryReport } from "./history.ts";
import type { Bill } from "./prices.ts";
import type { RecurringProblem } from "./problems.ts";
import { NO_MODEL } from "./session-row.ts";

const withCommas = (whole: number): string => String(Math.round(whole)).replace(/\B(?=(?:\d{3})+$)/g, ",");

export function dollars(cost: number): string {
  if (cost > 0 && cost < 0.005) return "<$0.01";
  return `$${cost < 100 ? cost.toFixed(2) : withCommas(cost)}`;
}

/** 12.3M */
export function compact(count: number): string {
  const power = [9, 6, 3].find((one) => count >= 0.9995 * 10 ** one);
  return power ? `${Number((count / 10 ** power).toPrecision(3))}${"KMB"[power / 3 - 1]}` : String(Math.round(count));
}

export function timeSpent(seconds: number): string {
  if (seconds < 90) return `${seconds} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

export const percent = (share: number): string => `${Math.round(100 * share)}%`;

/** The cost, with a plus if some tokens have no price; or the tokens, if none has. */
export function amountOf({ cost, tokens, unpriced }: Bill): string {
  return cost === null ? `${compact(tokens)} tokens` : dollars(cost) + (unpriced > 0 ? "+" : "");
}

/** "61 steps, 4 min, $3.20" */
export function spentOnProblem({ spent: { steps, seconds, tokens, cost } }: RecurringProblem): string {
  const money = cost === null ? tokens > 0 && `${compact(tokens)} tokens` : dollars(cost);
  return [plural(steps, "step"), seconds > 0 && timeSpent(seconds), money].filter(Boolean).join(", ");
}

export function unpricedNote({ bill, unpricedModels }: HistoryReport): string | undefined {
  if (bill.unpriced === 0) return undefined;
  if (unpricedModels.join() === NO_MODEL)
    return `${compact(bill.unpriced)} tokens have no price, since their traces name no model.`;
  const models = unpricedModels.slice(0, 3).join(", ") + (unpricedModels.length > 3 ? ", …" : "");
  return `${compact(bill.unpriced)} tokens have no known price. Their model: ${models}.`;
}

export function latestNote({ sessions, list }: HistoryReport): string | undefined {
  if (sessions <= list.length) return undefined;
  return `Problems are those of the latest ${plural(list.length, "session")}. Choose a project to look further back.`;
}
