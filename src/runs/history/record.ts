/** What History takes from one digest. It holds no price, so it can be stored. */

import type { Digest } from "../../session/digest.ts";
import { tokensInIncidents } from "../../session/incident-tokens.ts";
import { projectOf } from "../../session/project.ts";
import type { SessionSummary } from "../../session/session.ts";
import type { Setback } from "../../session/setbacks/setback.ts";
import type { UsageRow } from "../../session/usage.ts";
import { verdictOf } from "../../session/verdict.ts";
import { setbacksOf } from "./grouping.ts";
import { billOf, type Prices } from "./prices.ts";
import { NO_MODEL, NO_PROJECT, type SessionRow } from "./session-row.ts";
import { MEASURES, TREND_TESTS, type TrendMeasure } from "./trends.ts";

export interface SessionRecord
  extends Omit<SessionRow, "cost" | "tokenPrice">,
    Pick<SessionSummary, "format" | "updatedAt" | "statuses"> {
  /** US dollars, where the trace states them. */
  stated: number | undefined;
  /** In a sub-agent that stands alone, no row is the main agent's. */
  usage: UsageRow[];
  /** The kind of each incident, and the tokens that were spent in them. */
  incidents: string[];
  incidentTokens: number;
  measures: TrendMeasure[];
  setbacks: Setback[];
}

export function recordOf(digest: Digest): SessionRecord {
  const { summary, usage } = digest;
  const { key, id, title, format, steps, statuses, updatedAt, model = NO_MODEL, startedAt = updatedAt } = summary;
  const { word, tone } = verdictOf(summary);

  return {
    key,
    id,
    title,
    format,
    model,
    steps,
    statuses,
    startedAt,
    updatedAt,
    project: projectOf(summary) ?? NO_PROJECT,
    verdict: { word, tone },
    stated: summary.cost,
    usage: summary.parent === undefined ? usage : usage.map((row) => ({ ...row, agent: row.agent + 1 })),
    incidents: summary.incidents.map(({ kind }) => kind),
    incidentTokens: Math.min(tokensInIncidents(summary.incidents), summary.tokens?.total ?? 0),
    measures: MEASURES.filter((measure) => TREND_TESTS[measure](summary)),
    setbacks: setbacksOf(digest),
  };
}

export function rowOf(record: SessionRecord, prices: Prices): SessionRow {
  const { key, id, title, project, model, startedAt, steps, verdict } = record;
  const { cost, tokens, unpriced } = billOf(record.usage, record.stated, prices);
  const tokenPrice = cost === null || tokens === unpriced ? undefined : cost / (tokens - unpriced);
  return { key, id, title, project, model, startedAt, steps, cost, tokenPrice, verdict };
}

export const oldestFirst = (a: SessionRecord, b: SessionRecord): number =>
  (a.startedAt ?? 0) - (b.startedAt ?? 0) || (a.key < b.key ? -1 : 1);
