import { useEffect, useState } from "react";
import {
  latestFirst,
  type SearchLimits,
  type SearchResults,
  type SessionHits,
  sessionFilter,
} from "../../src/live/search.ts";
import { parseQuery } from "../../src/live/search-query.ts";
import type { SessionSummary } from "../../src/session/session.ts";
import { askEach } from "../engine/families.ts";
import { area } from "../engine/pool.ts";
import { serverFetch } from "../live/server.ts";
import { useLive } from "../live/store.ts";
import { useActivity } from "../stores/activity.ts";
import { ownSessions, useSessions } from "../stores/sessions.ts";
import { messageOf } from "../ui/index.ts";

/** Typing rests this long before a search is sent. */
const TYPING_MS = 120;
/** While files are being indexed, a search is repeated each time that this many more are in. */
const FILES_PER_REPEAT = 100;
/** A word that is still being typed, and is long enough to be looked for as a beginning. */
const UNFINISHED = /(?:^|\s)(?:file:)?[^\s":]*[\p{L}\p{N}]{3}$/u;

export interface SearchAnswer extends SearchResults {
  found: (SessionHits & { session: SessionSummary })[];
  /** The query that was answered. It ends in `*` if only the beginning of its last word was found. */
  text: string;
  error?: string;
}

async function onServer(q: string, { sessions, hitsPerSession }: SearchLimits): Promise<SearchResults> {
  const fields = new URLSearchParams({ q, sessions: String(sessions), hits: String(hitsPerSession) });
  return (await serverFetch(`/api/search?${fields}`)).json();
}

/** Searches the server's store, and the files that are open in this page alone. */
async function searchAll(text: string, limits: SearchLimits): Promise<SearchAnswer> {
  const query = parseQuery(text, Date.now());
  sessionFilter(query);
  const own = ownSessions().map(({ key }) => key);
  const answers = await Promise.all([
    ...(useLive.getState().connection === "open" ? [onServer(text, limits)] : []),
    ...askEach(own, async (engine, keys) => (await area(engine, "search")).search(keys, query, limits)),
  ]);
  const open = new Map(useSessions.getState().list.map((session) => [session.key, session]));
  const found = answers.flatMap((answer): SearchAnswer["found"] =>
    answer.found.flatMap((hits: SessionHits & { session?: SessionSummary }) => {
      const session = open.get(hits.key) ?? hits.session;
      return session ? { ...hits, session } : [];
    }),
  );
  found.sort((a, b) => latestFirst(a.session, b.session));
  const more = found.length > limits.sessions || answers.some((answer) => answer.more);
  return { text, found: found.slice(0, limits.sessions), more };
}

async function answerTo(text: string, limits: SearchLimits): Promise<SearchAnswer> {
  const answer = await searchAll(text, limits);
  if (answer.found.length > 0 || !UNFINISHED.test(text)) return answer;
  const wider = await searchAll(`${text}*`, limits);
  return wider.found.length > 0 ? wider : answer;
}

/** How many sessions a search looks through. */
export function useSearchedCount(): number {
  const own = useSessions(
    ({ list, followed }) => list.filter(({ key }) => followed.get(key)?.following?.by !== "server").length,
  );
  const served = useSessions(({ list }) => list.length) - own;
  const stored = useLive((live) => live.stored);
  return own + Math.max(served, stored);
}

/** The answer to the latest query. The one before stays until it comes, so nothing flickers. */
export function useSearch(text: string, sessions: number, hitsPerSession: number): SearchAnswer | undefined {
  const [answer, setAnswer] = useState<SearchAnswer>();
  const stage = useLive(({ connection, unread }) => `${connection} ${Math.ceil(unread / FILES_PER_REPEAT)}`);
  const count = useSearchedCount();
  const isLoading = useActivity(({ jobs }) => jobs > 0);
  // One more session repeats the search, except while they are pouring in.
  const settledCount = useLive(({ unread }) => unread > 0) || isLoading ? undefined : count;
  // biome-ignore lint/correctness/useExhaustiveDependencies: what there is to search changes with these
  useEffect(() => {
    if (!text.trim()) return setAnswer(undefined);
    let isLatest = true;
    const timer = setTimeout(async () => {
      const next = await answerTo(text, { sessions, hitsPerSession }).catch((error) => {
        return { text, found: [], more: false, error: messageOf(error) };
      });
      if (isLatest) setAnswer(next);
    }, TYPING_MS);
    return () => {
      isLatest = false;
      clearTimeout(timer);
    };
  }, [text, sessions, hitsPerSession, stage, isLoading, settledCount]);
  return answer;
}
