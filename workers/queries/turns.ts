import type { OwnPrices } from "../../src/runs/history/own-prices.ts";
import { type Bill, billOf, loadPrices } from "../../src/runs/history/prices.ts";
import { turnBills } from "../../src/runs/history/session-bill.ts";
import { countLeading } from "../../src/session/bisect.ts";
import { resultOfTurn, type TurnResult, type TurnSpan, turnSpans } from "../../src/session/queries/turns.ts";
import type { Session } from "../../src/session/session.ts";
import { sessionOf } from "../workspace.ts";

export interface TurnRow extends TurnSpan {
  bill: Bill;
  result: TurnResult;
}

const known = new WeakMap<Session, TurnSpan[]>();

function spansOf(session: Session): TurnSpan[] {
  if (!known.has(session)) known.set(session, turnSpans(session));
  return known.get(session)!;
}

/** The index of the turn that holds a step. */
export function turnAt(key: string, step: number): number {
  const spans = spansOf(sessionOf(key));
  return Math.max(0, countLeading(spans.length, (at) => spans[at]!.from <= step) - 1);
}

/** A window of the list of turns. */
export async function rows(key: string, start: number, count: number, own: OwnPrices): Promise<TurnRow[]> {
  const prices = await loadPrices(own);
  const session = sessionOf(key);
  const spans = spansOf(session);
  const bills = turnBills(spans, billOf(session.usage, session.cost, prices), session.model, prices);
  return spans
    .slice(start, start + count)
    .map((turn) => ({ ...turn, bill: bills[turn.number - 1]!, result: resultOfTurn(session, turn) }));
}
