import { existsSync } from "node:fs";
import { type Hit, latestFirst, type SearchLimits, type SessionHits, sessionFilter } from "../../../live/search.ts";
import { parseQuery, type SearchQuery } from "../../../live/search-query.ts";
import { projectOf } from "../../../session/project.ts";
import { type SessionSummary, summaryOf } from "../../../session/session.ts";
import { InputError } from "../../../trace/input-error.ts";
import { openCatalogue } from "../../indexing/index-of.ts";
import { searchCatalogue } from "../../indexing/searching.ts";
import { canBeIndexed } from "../indexable.ts";
import { printable, printLine } from "../terminal.ts";
import { datedLine } from "./name-session.ts";

const SESSIONS_SHOWN = 20;
const HITS_SHOWN = 5;
const WIDEST_TOOL = 16;
const ALL = Number.POSITIVE_INFINITY;

interface Findings {
  found: (SessionHits & { session: SessionSummary })[];
  more: boolean;
}

async function inStore(paths: string[], query: SearchQuery, limits: SearchLimits): Promise<Findings> {
  const { found, sessions, more } = await searchCatalogue(await openCatalogue(paths), query, limits);
  return { found: found.map((hits, at) => ({ ...hits, session: sessions[at]!.summary })), more };
}

async function inPassing(paths: string[], query: SearchQuery, limits: SearchLimits): Promise<Findings> {
  const [{ readSessions }, { searchOpen }, { maskerFor }] = await Promise.all([
    import("../sessions.ts"),
    import("../../../live/search-open.ts"),
    import("../../../session/masker-for.ts"),
  ]);
  const isWanted = sessionFilter(query);
  const found: Findings["found"] = [];
  for await (const session of readSessions(paths, { keep: "text" })) {
    const result = isWanted(session) ? await searchOpen(session, query, limits.hitsPerSession) : undefined;
    if (!result) continue;
    const masker = await maskerFor(session);
    const hits = result.hits.map(({ text, error, ...hit }) => {
      return { ...hit, text: masker.clipped(text), error: error && masker.clipped(error) };
    });
    found.push({ ...result, hits, session: { ...summaryOf(session), title: masker.clipped(session.title ?? "") } });
  }
  found.sort((a, b) => latestFirst(a.session, b.session));
  return { found: found.slice(0, limits.sessions), more: found.length > limits.sessions };
}

const lineOf = ({ text, error }: Hit): string => (error ? `${text} → ${error}` : text);

function asJson({ session, hits }: Findings["found"][number]): string[] {
  const { id, file, format } = session;
  const about = { project: projectOf(session) ?? null, format, file };
  return hits.toReversed().map((hit) => {
    const { step, kind, tool = null, failed } = hit;
    const time = hit.time === undefined ? null : new Date(hit.time).toJSON();
    return JSON.stringify({ session: id, step, text: lineOf(hit), kind, tool, failed, time, ...about });
  });
}

function asText({ session, hits, more }: Findings["found"][number]): string[] {
  const heading = datedLine(session, session.startedAt ?? session.updatedAt);
  const kindOf = ({ tool, kind }: Hit): string => tool ?? kind;
  const width = hits.reduce((widest, hit) => Math.max(widest, kindOf(hit).length), 0);
  const lines = hits.toReversed().map((hit) => {
    return `${String(hit.step).padStart(6)} ${hit.failed ? "✗" : " "} ${kindOf(hit).padEnd(Math.min(width, WIDEST_TOOL))}  ${lineOf(hit)}`;
  });
  const earlier = more ? [`${" ".repeat(9)}Earlier hits are left out. Add session:${session.id} to see them.`] : [];
  return [heading, ...earlier, ...lines, ""].map(printable);
}

export async function search(text: string, paths: string[], flags: { json?: boolean; limit?: number }): Promise<void> {
  const query = parseQuery(text, Date.now());
  // A mistake in the query is told before any file is read.
  sessionFilter(query);
  const stray = paths.find((path) => /^[\p{L}\p{N}:*]+$/u.test(path) && !existsSync(path));
  if (stray !== undefined) {
    throw new InputError(`${stray}: no such file or directory. To search for several words, put them all in quotes.`);
  }
  const limits = {
    sessions: flags.limit ?? (flags.json ? ALL : SESSIONS_SHOWN),
    hitsPerSession: flags.json || query.session.length > 0 ? ALL : HITS_SHOWN,
  };
  const { found, more } = await (paths.every(canBeIndexed) ? inStore : inPassing)(paths, query, limits);
  for (const session of found) {
    const lines = flags.json ? asJson(session) : asText(session);
    await printLine(lines.join("\n"));
  }
  if (flags.json) return;
  const hint = query.phrases.length > 0 ? " Only whole words match. To match a word's start, end it with *." : "";
  if (found.length === 0) console.error(`Nothing was found.${hint}`);
  if (more) console.error(`These are the latest ${found.length} sessions. --limit shows more.`);
}
