import type { Model } from "../src/health/model.ts";
import type { Belief } from "../src/monitor/assessment.ts";
import { type PlannerName, policyOf } from "../src/monitor/settings.ts";
import * as explaining from "../src/session/queries/explain.ts";
import {
  indexRows,
  positionOf,
  type Row,
  type RowFilter,
  type RowIndex,
  rowsAt,
  startsTurn,
} from "../src/session/queries/rows.ts";
import { Search } from "../src/session/queries/search.ts";
import * as charting from "../src/session/queries/series.ts";
import type { Agent, Session } from "../src/session/session.ts";
import { textOfBlob } from "../src/trace/text.ts";
import { currentSettings, sessionOf } from "./workspace.ts";

let search: Search | undefined;
let view: { session: Session; filter: string; index: Promise<RowIndex> } | undefined;

/** The list on screen has one filter at a time, so a new text cancels the search for the last one. */
export function searchFor(text: string | undefined): void {
  if (search?.text === text) return;
  search?.cancel();
  search = text ? new Search(text) : undefined;
  view = undefined;
}

function indexFor(session: Session, filter: RowFilter): Promise<RowIndex> {
  const spelled = JSON.stringify(filter);
  if (view?.session === session && view.filter === spelled) return view.index;
  searchFor(filter.text);
  const index = Promise.resolve(search?.run(session)).then((found) => indexRows(session, filter, found));
  view = { session, filter: spelled, index };
  return index;
}

/** A window of the step list. `total` rows pass the filter. */
export interface Page {
  total: number;
  start: number;
  rows: Row[];
}

export async function rows(key: string, filter: RowFilter, start: number, count: number): Promise<Page> {
  const session = sessionOf(key);
  const index = await indexFor(session, filter);
  return { total: index.length, start, rows: rowsAt(session, index, start, count) };
}

/** The rows within `reach` of a step, or of the end, and where it stands among all that pass the filter. */
export async function rowsAround(
  key: string,
  filter: RowFilter,
  step: number | undefined,
  reach: number,
): Promise<Page & { position: number }> {
  const session = sessionOf(key);
  const index = await indexFor(session, filter);
  const position = Math.min(index.length - 1, step === undefined ? index.length : positionOf(session, index, step));
  const start = Math.max(0, position - reach);
  return { total: index.length, start, position, rows: rowsAt(session, index, start, 2 * reach) };
}

export function agents(key: string): Omit<Agent, "texts">[] {
  return sessionOf(key).agents.map(({ texts, ...agent }) => agent);
}

export function turnCount(key: string): number {
  return sessionOf(key).notes.filter(startsTurn).length;
}

export function series(key: string, range: charting.SeriesRange): charting.Bucket[] {
  return charting.series(sessionOf(key), range);
}

export function moments(key: string, most: number): ReturnType<typeof charting.momentSeries> {
  return charting.momentSeries(sessionOf(key), most);
}

export function hasAlarmed(key: string): boolean {
  return charting.hasAlarmed(sessionOf(key));
}

export function stepOfAgent(key: string, step: number, agent: number | undefined): number {
  return charting.stepOfAgent(sessionOf(key), step, agent);
}

/** Of the step or, given an agent, of how that agent stood at it. */
export function explain(key: string, step: number, agent?: number): explaining.Explanation | undefined {
  return explaining.explain(sessionOf(key), stepOfAgent(key, step, agent), policyOf(currentSettings()));
}

/** One planner's Q values at a belief. POMCP takes milliseconds, so `explain` asks only the planner that decides. */
export function valuesAt(belief: Belief, planner: PlannerName): number[] {
  return Array.from(policyOf(currentSettings()).planners[planner].values(belief));
}

export function handover(key: string, incident: number): string {
  return explaining.handover(sessionOf(key), incident);
}

/** The policy and the thresholds now in force. */
export function policy(): { map: ReturnType<typeof explaining.policyMap>; model: Model } {
  const { planners, model } = policyOf(currentSettings());
  return { map: explaining.policyMap(planners.grid), model };
}

export async function readModel(file: File): Promise<Model> {
  const { parseModel } = await import("../src/health/parse-model.ts");
  return parseModel(await textOfBlob(file), file.name);
}

const hindsights = new WeakMap<Session, ReturnType<typeof explaining.sessionHindsight>>();

/** A step as judged from the whole run: its smoothed belief, and the index of its state on the Viterbi path. */
export function hindsight(key: string, step: number): { belief: number[]; state: number } {
  const session = sessionOf(key);
  if (!hindsights.has(session)) {
    hindsights.set(session, explaining.sessionHindsight(session, policyOf(currentSettings()).model));
  }
  const { beliefs, path } = hindsights.get(session)!;
  return { belief: Array.from(beliefs.subarray(3 * (step - 1), 3 * step)), state: path[step - 1] ?? 0 };
}
