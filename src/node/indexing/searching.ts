import { setImmediate as breathe } from "node:timers/promises";
import {
  asksOfEntries,
  hitOf,
  openingOf,
  patternOf,
  type SearchLimits,
  type SearchResults,
  type SessionHits,
  tagsAskedBy,
} from "../../live/search.ts";
import type { SearchQuery } from "../../live/search-query.ts";
import { inSession } from "../../session/digest.ts";
import type { SessionQuery } from "../store/catalogue-store.ts";
import type { EntrySearch, FoundEntry } from "../store/session-store.ts";
import type { StoreReader } from "../store/store.ts";
import type { Catalogue } from "./catalogue.ts";
import type { Indexed } from "./groups.ts";

/** Entries are fetched this many at a time, or more when all are wanted. */
const ROWS = 60;
const ROWS_OF_ALL = 5000;
/** When a query's filters leave no more sessions than this, the search is told their parts. */
const FEW_SESSIONS = 1000;

async function partsOf(store: StoreReader, query: SessionQuery): Promise<EntrySearch["parts"]> {
  const few = query.tags?.length ? await store.sessions(query, { limit: FEW_SESSIONS + 1 }) : undefined;
  if (!few || few.length > FEW_SESSIONS) {
    const [lowest, highest] = await store.partsBetween(query);
    return { lowest, highest };
  }
  const ids = few.flatMap(({ members }) => members).sort((a, b) => a - b);
  return { lowest: ids[0] ?? 1, highest: ids.at(-1) ?? 0, ids };
}

/** The entries that were found in each session. It stops when it has enough, so a common word costs no more than a rare one. */
async function findEntries(store: StoreReader, search: Omit<EntrySearch, "limit">, limits: SearchLimits) {
  const found = new Map<number, FoundEntry[]>();
  const limit = limits.hitsPerSession > ROWS ? ROWS_OF_ALL : ROWS;
  for (let from: EntrySearch["from"]; ; await breathe()) {
    const rows = await store.search({ ...search, from, limit });
    for (const row of rows) {
      if (!found.has(row.session) && found.size === limits.sessions) return { found, more: true };
      const entries = found.get(row.session) ?? [];
      found.set(row.session, entries);
      // One more than is shown tells that there are more. The rest of this part is then of no use.
      if (entries.length <= limits.hitsPerSession) entries.push(row);
      from = entries.length > limits.hitsPerSession ? { part: row.part, place: 0 } : row;
    }
    if (rows.length < limit) return { found, more: false };
  }
}

export async function searchCatalogue(
  catalogue: Catalogue,
  query: SearchQuery,
  limits: SearchLimits,
): Promise<SearchResults & { sessions: Indexed[] }> {
  const { store, scopes } = catalogue;
  const among = { scopes, tags: tagsAskedBy(query), after: query.after, before: query.before };
  if (!asksOfEntries(query)) {
    const listed = await catalogue.list(among, limits.sessions + 1);
    const sessions = listed.slice(0, limits.sessions);
    return {
      sessions,
      found: sessions.map(({ summary }) => openingOf(summary)),
      more: listed.length > sessions.length,
    };
  }
  const { found, more } = await findEntries(store, { ...query, among, parts: await partsOf(store, among) }, limits);
  const loaded = await catalogue.load(await store.sessionsWithIds([...found.keys()]));
  const sessions = loaded.sort((a, b) => b.id - a.id);
  const pattern = patternOf(query);
  const hitsIn = ({ id, summary, members }: (typeof sessions)[0]): SessionHits => {
    const [entries, parts] = [found.get(id)!, members.map(({ held }) => held.part)];
    const hits = entries.slice(0, limits.hitsPerSession).flatMap(({ part, entry }) => {
      const at = members.findIndex(({ held }) => held.id === part);
      return at < 0 ? [] : hitOf(inSession(entry, parts, at), pattern);
    });
    return {
      key: summary.key,
      hits: hits.sort((a, b) => b.step - a.step),
      more: entries.length > limits.hitsPerSession,
    };
  };
  return { sessions, found: sessions.map(hitsIn), more };
}
