import { type HistoryReport, historyFrom, sourceOf } from "../../src/runs/history/history.ts";
import { type HistoryFilter, type ListRequest, pageOf, type SessionPage } from "../../src/runs/history/listing.ts";
import type { OwnPrices } from "../../src/runs/history/own-prices.ts";
import { loadPrices } from "../../src/runs/history/prices.ts";
import type { DealtWith } from "../../src/runs/history/problems.ts";
import { recordOf, type SessionRecord } from "../../src/runs/history/record.ts";
import { digestOfOpen } from "../../src/session/digest-of.ts";
import type { Session } from "../../src/session/session.ts";
import { sessionOf } from "../workspace.ts";

const known = new WeakMap<Session, Promise<SessionRecord>>();

/** A record takes a second reading of its session, which requests that overlap share. A failed one is tried again. */
function recordFor(session: Session): Promise<SessionRecord> {
  if (!known.has(session)) {
    const record = digestOfOpen(session).then(recordOf);
    record.catch(() => known.delete(session));
    known.set(session, record);
  }
  return known.get(session)!;
}

/** The records of some of the sessions that this worker has open. */
export async function records(keys: string[]): Promise<SessionRecord[]> {
  const all: SessionRecord[] = [];
  for (const session of keys.map(sessionOf)) all.push(await recordFor(session));
  return all;
}

export async function history(
  all: SessionRecord[],
  filter: HistoryFilter,
  dealtWith: DealtWith,
  own: OwnPrices,
): Promise<HistoryReport> {
  return historyFrom(sourceOf(all, filter), await loadPrices(own), filter.since, dealtWith);
}

export async function page(all: SessionRecord[], request: ListRequest, own: OwnPrices): Promise<SessionPage> {
  return pageOf(all, await loadPrices(own), request);
}
