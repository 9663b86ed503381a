/** History's list of sessions. A figure names the sessions behind it by tags, such as `day:2026-03-14`. */
import type { Prices } from "./prices.ts";
import { oldestFirst, rowOf, type SessionRecord } from "./record.ts";
import { dayOf, type SessionRow, weekOf } from "./session-row.ts";
import { SLICINGS, slicesOf, spentRows } from "./spending.ts";

export interface HistoryFilter {
  /** Milliseconds since 1970. */
  since?: number | undefined;
  project?: string | undefined;
}

export interface ListRequest extends HistoryFilter {
  /** A session must have them all. */
  tags: string[];
  /** The `next` of the page before. */
  from?: number | undefined;
}

export interface SessionPage {
  /** The latest first. */
  rows: SessionRow[];
  /** How many there are on all pages, counted no further than `MOST_COUNTED` and one. */
  count: number;
  next: number | undefined;
}

export const PAGE_ROWS = 50;
export const MOST_COUNTED = 10_000;

/** `spent-SLICING:` for each slice of the cost that it has a part in, and those of the rows and columns of the trends. */
export function listTagsOf(record: SessionRecord): string[] {
  const { project, model, startedAt, measures, usage, stated } = record;
  const spender = { ...record, began: startedAt === undefined ? "" : dayOf(startedAt) };
  const slices = spentRows(usage, stated, model).flatMap((row) => {
    return slicesOf(row, spender).map((name, by) => `spent-${SLICINGS[by]}:${name}`);
  });
  const week = startedAt === undefined ? [] : [`by-week:${weekOf(startedAt)}`];
  const has = measures.map((measure) => `has:${measure}`);
  return [`by-project:${project}`, `by-model:${model}`, ...week, ...has, ...new Set(slices)];
}

export const fitsFilter = ({ project, updatedAt = 0 }: SessionRecord, filter: HistoryFilter): boolean =>
  project === (filter.project ?? project) && updatedAt >= (filter.since ?? updatedAt);

/** A page of sessions that are all in memory. */
export function pageOf(records: readonly SessionRecord[], prices: Prices, request: ListRequest): SessionPage {
  const { tags, from = 0 } = request;
  const found = records
    .filter((record) => fitsFilter(record, request) && tags.every((tag) => listTagsOf(record).includes(tag)))
    .sort((a, b) => oldestFirst(b, a));
  const end = from + PAGE_ROWS;
  const rows = found.slice(from, end).map((record) => rowOf(record, prices));
  return { rows, count: found.length, next: end < found.length ? end : undefined };
}
