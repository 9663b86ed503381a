/** Sums of sessions that can be added and taken away, so that History need not read every session. */
import { DAY_MS, type UsageRow } from "../../session/usage.ts";
import type { SessionRecord } from "./record.ts";
import { dayOf } from "./session-row.ts";
import { MEASURES } from "./trends.ts";

/** Lists of whole numbers by name, so that taking a session away leaves exactly what was there before. */
export type Sums = Record<string, number[]>;

/** Adds `more` to `sums`, or takes it away. A list that comes to nothing is removed. */
export function addSums(sums: Sums, more: Sums, sign: 1 | -1 = 1): Sums {
  for (const [name, numbers] of Object.entries(more)) {
    sums[name] = numbers.map((number, at) => (sums[name]?.[at] ?? 0) + sign * number);
    if (!sums[name].some(Boolean)) delete sums[name];
  }
  return sums;
}

/** What the sessions of a tally share. Days are "" where no time is known. */
export type TallyKey = [project: string, model: string, format: string, began: string, ended: string, pricing: string];

export interface Tally {
  key: TallyKey;
  /** Under `COUNTS` its `COUNTED`, and under each `PriceClass`, as JSON, its `TOKENS` and those spent in incidents. */
  sums: Sums;
}

const COUNTS = "";
const COUNTED = ["sessions", "steps", "stated", ...MEASURES] as const;
const TOKENS = ["total", "input", "cached", "cacheWrite", "cacheWriteLong", "output"] as const;
const NANODOLLARS = 1e9;

type PriceClass = [time: number | null, model: string | null, tier: string | null, band: number, agent: number];

const dayOrNone = (time: number | undefined): string => (time === undefined ? "" : dayOf(time));
/** Tokens that are not split into input and output have no price, so they are never added to those that are. */
const isSplit = ({ total, input, output }: UsageRow): boolean => total <= input + output;
/** The first moment that is of the same day both here and in UTC, by which prices change. */
const startOfDay = (time: number): number => Math.max(new Date(time).setHours(0, 0, 0, 0), time - (time % DAY_MS));

/** The hours of a session's last day are added up, unless `byHour`. Earlier ones stay, since a period may begin there. */
export function tallyOf(record: SessionRecord, byHour = false): Tally {
  const { project, model, format, steps, stated = 0, measures, incidentTokens } = record;
  const [began, ended] = [dayOrNone(record.startedAt), dayOrNone(record.updatedAt)];
  const usage = record.usage.filter(({ total }) => total > 0);
  const tokens = usage.reduce((sum, { total }) => sum + total, 0);
  const hits = MEASURES.map((measure) => Number(measures.includes(measure)));
  const sums: Sums = { [COUNTS]: [1, steps, Math.round(stated * NANODOLLARS), ...hits] };
  for (const row of usage) {
    const time = row.time !== undefined && !byHour && dayOf(row.time) === ended ? startOfDay(row.time) : row.time;
    const name = JSON.stringify([time, row.model, row.tier, row.band, Math.min(row.agent, 1), isSplit(row)]);
    const numbers = [...TOKENS.map((count) => row[count]), (row.total * incidentTokens) / tokens];
    addSums(sums, { [name]: numbers.map(Math.round) });
  }
  // A stated cost counts if any of the session's tokens have no price, so only sessions that are alike in that add up.
  const prices = stated ? usage.map((row) => `${row.model} ${row.tier} ${isSplit(row)}`) : undefined;
  return { key: [project, model, format, began, ended, prices ? `$${[...new Set(prices)].sort()}` : ""], sums };
}

export function mergeTallies(tallies: readonly Tally[]): Tally[] {
  const merged = new Map<string, Tally>();
  for (const { key, sums } of tallies) {
    const name = JSON.stringify(key);
    merged.set(name, { key, sums: addSums(merged.get(name)?.sums ?? {}, sums) });
  }
  return [...merged.values()];
}

/** A tally as it is read: one large session. */
export interface Totals extends Record<(typeof COUNTED)[number], number> {
  project: string;
  model: string;
  format: string;
  began: string;
  usage: (UsageRow & { inIncidents: number })[];
}

export function totalsOf(tallies: readonly Tally[]): Totals[] {
  const classes = new Map<string, PriceClass>();
  return tallies.map(({ key: [project, model, format, began], sums }) => {
    const usage: Totals["usage"] = [];
    for (const name in sums) {
      if (name === COUNTS) continue;
      if (!classes.has(name)) classes.set(name, JSON.parse(name));
      const [time, used, tier, band, agent] = classes.get(name)!;
      const [total = 0, input = 0, cached = 0, cacheWrite = 0, cacheWriteLong = 0, output = 0, inIncidents = 0] =
        sums[name]!;
      // biome-ignore format: one row
      usage.push({
        time: time ?? undefined, model: used ?? undefined, tier: tier ?? undefined, band, agent,
        total, input, cached, cacheWrite, cacheWriteLong, output, inIncidents,
      });
    }
    const totals = { project, model, format, began, usage } as Totals;
    COUNTED.forEach((count, at) => {
      totals[count] = sums[COUNTS]![at]!;
    });
    totals.stated /= NANODOLLARS;
    return totals;
  });
}
