import { setImmediate as breathe } from "node:timers/promises";
import {
  asksOfEntries,
  hitOf,
  latestFirst,
  openingOf,
  patternOf,
  type SearchLimits,
  type SearchResults,
  type SessionHits,
  sessionFilter,
} from "../../live/search.ts";
import type { SearchQuery } from "../../live/search-query.ts";
import { inSession } from "../../session/digest.ts";
import type { EntrySearch } from "../store/session-store.ts";
import type { Indexed, SessionIndex } from "./session-index.ts";

/** Entries are fetched this many at a time, or more when all are wanted. */
const ROWS = 100;
const ROWS_OF_ALL = 5000;

/** Searches the sessions of an index. It stops as soon as it has enough, so a common word costs no more than a rare one. */
export async function searchIndex(
  index: SessionIndex,
  query: SearchQuery,
  limits: SearchLimits,
): Promise<SearchResults> {
  const { follower } = index;
  const isWanted = sessionFilter(query);
  await follower.save();
  const sessions = [...index.sessions().values()].filter(({ summary }) => isWanted(summary));
  if (!asksOfEntries(query)) {
    const listed = sessions.map(({ summary }) => summary).sort(latestFirst);
    return { found: listed.slice(0, limits.sessions).map(openingOf), more: listed.length > limits.sessions };
  }
  const owners = new Map<number | undefined, Indexed>();
  for (const session of sessions) for (const { held } of session.members) owners.set(held.id, session);
  owners.delete(undefined);
  const others = index.members().flatMap(({ held: { id } }) => (id === undefined || owners.has(id) ? [] : id));
  const except = others.length + follower.strangers.length < owners.size;
  const parts = { except, ids: except ? [...others, ...follower.strangers] : ([...owners.keys()] as number[]) };

  const pattern = patternOf(query);
  const found = new Map<Indexed, SessionHits>();
  const results = (more: boolean): SearchResults => {
    for (const { hits } of found.values()) hits.sort((a, b) => b.step - a.step);
    return { found: [...found.values()], more };
  };
  const limit = limits.hitsPerSession > ROWS ? ROWS_OF_ALL : ROWS;
  let from: EntrySearch["from"];
  while (owners.size > 0) {
    const rows = await follower.store.search({ ...query, parts, from, limit });
    for (const { part, place, entry } of rows) {
      from = { part, place };
      const session = owners.get(part);
      if (!session) continue;
      if (!found.has(session) && found.size === limits.sessions) return results(true);
      const hits = found.get(session) ?? { key: session.summary.key, hits: [], more: false };
      found.set(session, hits);
      hits.more = hits.hits.length === limits.hitsPerSession;
      // The rest of this part is of no use.
      if (hits.more) from = { part, place: 0 };
      else {
        const { members } = session;
        const at = members.findIndex(({ held }) => held.id === part);
        hits.hits.push(
          hitOf(
            inSession(
              entry,
              members.map(({ held }) => held.part),
              at,
            ),
            pattern,
          ),
        );
      }
    }
    if (rows.length < limit) break;
    await breathe();
  }
  return results(false);
}
