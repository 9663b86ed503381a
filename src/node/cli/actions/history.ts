import { parsePeriod } from "../../../live/search-query.ts";
import { type HistoryReport, type HistorySource, historyFrom, sourceOf } from "../../../runs/history/history.ts";
import type { HistoryFilter } from "../../../runs/history/listing.ts";
import { loadPrices } from "../../../runs/history/prices.ts";
import type { DealtWith } from "../../../runs/history/problems.ts";
import { recordOf, type SessionRecord } from "../../../runs/history/record.ts";
import { isScripted } from "../../../session/session.ts";
import { InputError } from "../../../trace/input-error.ts";
import { openCatalogue } from "../../indexing/index-of.ts";
import { readOwnPrices } from "../../input/prices-file.ts";
import { readDealtWith } from "../../store/dealt-with.ts";
import { canBeIndexed } from "../indexable.ts";
import { printable } from "../terminal.ts";
import { historyMarkdown, historyScreen } from "./history-text.ts";

interface ReportFlags {
  since?: string;
  project?: string;
  prices?: string;
  json?: boolean;
  markdown?: boolean;
}

type Sources = [sourceFor: (filter: HistoryFilter) => Promise<HistorySource>, dealtWith: DealtWith];

async function fromStore(paths: string[]): Promise<Sources> {
  const catalogue = await openCatalogue(paths);
  return [(filter) => catalogue.history(filter), await readDealtWith(catalogue.store)];
}

async function inPassing(paths: string[]): Promise<Sources> {
  const { readSessions } = await import("../sessions.ts");
  const { digestOfOpen } = await import("../../../session/digest-of.ts");
  const records: SessionRecord[] = [];
  for await (const session of readSessions(paths, { keep: "text" })) {
    if (!isScripted(session)) records.push(recordOf(await digestOfOpen(session)));
  }
  return [async (filter) => sourceOf(records, filter), {}];
}

function jsonOf({ sessions, list, steps, tokens, bill, problems, spending, trends, ...rest }: HistoryReport): object {
  return {
    sessions,
    steps,
    tokens,
    cost: bill.cost,
    unpriced: { tokens: bill.unpriced, models: rest.unpricedModels },
    problems: problems.map(({ examples: [example], worked, trend: _, ...problem }) => ({
      ...problem,
      example: { session: list[example!.session]!.id, step: example!.step },
      worked: worked.map((way) => ({ ...way, session: list[way.session]!.id })),
    })),
    spending,
    inIncidents: rest.inIncidents,
    inProblems: rest.inProblems,
    trends: { ...trends, change: trends.change ?? null },
  };
}

function whyEmpty(paths: string[], { since }: ReportFlags, { projects }: HistorySource): string {
  if (projects.length > 0 && since !== undefined) return `No sessions were found since ${since}. Widen --since.`;
  const where =
    paths.length > 0 ? `${paths.join(", ")}.` : "the usual agent folders. Name a file or a folder of traces.";
  return `No sessions were found in ${where} Scripted examples never count.`;
}

export async function report(paths: string[], flags: ReportFlags): Promise<void> {
  const since = flags.since === undefined ? undefined : parsePeriod(flags.since, Date.now())[0];
  const [prices, [sourceFor, dealtWith]] = await Promise.all([
    loadPrices(readOwnPrices(flags.prices)),
    paths.every(canBeIndexed) ? fromStore(paths) : inPassing(paths),
  ]);
  let source = await sourceFor({ since, project: flags.project });
  if (flags.project !== undefined && !source.projects.includes(flags.project)) {
    const project = source.projects.find((name) => name.toLowerCase() === flags.project!.toLowerCase());
    const known = source.projects.slice(0, 20).join(", ") || "none";
    if (!project) throw new InputError(`There is no project ${flags.project}. There are: ${known}.`);
    source = await sourceFor({ since, project });
  }
  const history = historyFrom(source, prices, since, dealtWith);
  if (flags.json) console.log(JSON.stringify(jsonOf(history)));
  else if (history.sessions === 0) console.log(printable(whyEmpty(paths, flags, source)));
  else console.log(printable(flags.markdown ? historyMarkdown(history) : historyScreen(history)));
}
