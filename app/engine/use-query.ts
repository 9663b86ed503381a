import { type DependencyList, startTransition, useEffect, useRef, useState } from "react";
import { SERVER_AWAY } from "../../src/live/protocol.ts";
import { isAway, useLive } from "../live/store.ts";
import { useActivity } from "../stores/activity.ts";
import { usePlace } from "../stores/place.ts";
import { useSession, useSessions } from "../stores/sessions.ts";
import { useSettings } from "../stores/settings.ts";
import { messageOf } from "../ui/format.ts";
import { rendered } from "../ui/rendered.ts";
import { ask } from "./families.ts";
import type { RemoteEngine } from "./pool.ts";

export interface Answer<T> {
  /** The latest answer. It stays while a newer one is on its way, so nothing flickers. */
  data?: T | undefined;
  error?: string | undefined;
}

/** About what a new row takes to be fetched and painted. */
const ROW_FIRST_MS = 80;
const NO_ANSWER = {};
const underWay = new Set<Promise<void>>();

/** An answer can prompt further queries, this many deep. The limit ends the wait while a live session keeps growing. */
const QUERY_DEPTH = 3;

/** Resolves once the screen shows its sessions, with the answers to its queries. */
export async function answered(): Promise<void> {
  await rendered();
  for (let depth = 0; depth < QUERY_DEPTH && underWay.size > 0; depth++) {
    await Promise.all(underWay);
    await rendered();
  }
}

/**
 * Runs `request` whenever `deps` change, one at a time: of the requests that pile up meanwhile, only the newest is
 * sent. An answer about another `subject` is never shown.
 */
function useNewest<T>(
  subject: string,
  request: (() => Promise<T>) | undefined,
  deps: DependencyList,
  canWait = false,
): Answer<T> {
  const [answer, setAnswer] = useState<Answer<T> & { subject: string }>();
  const line = useRef<{ busy: boolean; next?: (() => Promise<void>) | undefined }>({ busy: false }).current;
  const away = useLive(isAway);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the caller names what the request depends on
  useEffect(() => {
    if (!request) return;
    line.next = () =>
      request().then(
        (data) => (canWait ? startTransition(() => setAnswer({ subject, data })) : setAnswer({ subject, data })),
        (error: unknown) => {
          // The page's one notice says that, and the query is repeated when the server is back.
          if (!line.next && !messageOf(error).includes(SERVER_AWAY)) setAnswer({ subject, error: messageOf(error) });
        },
      );
    void (async () => {
      while (line.next && !line.busy) {
        const sent = line.next();
        [line.next, line.busy] = [undefined, true];
        underWay.add(sent);
        await sent;
        underWay.delete(sent);
        line.busy = false;
      }
    })();
    return () => {
      line.next = undefined;
    };
  }, [subject, !request, away, ...deps]);
  return request && answer?.subject === subject ? answer : NO_ANSWER;
}

/**
 * Asks about the session on screen, and again when it or `deps` change. Pass `false` to ask nothing.
 *
 * @example
 * const { data } = useQuery(step > 0 && ((engine, key) => engine.explain(key, step)), [step]);
 */
export function useQuery<T>(
  request: ((engine: RemoteEngine, key: string) => Promise<T>) | false,
  deps: DependencyList,
  { urgent = false } = {},
): Answer<T> {
  const session = useSession();
  const send = session && request ? () => ask(session.key, (engine) => request(engine, session.key)) : undefined;
  // At the tail of a live session, a new step's row is painted before the charts take it in.
  const atTail = useSessions.getState().followed.has(session?.key ?? "") && usePlace.getState().step === undefined;
  const canWait = atTail && !urgent;
  const asked = useRef(session);
  const sendInTurn = async (): Promise<T> => {
    const grew = asked.current !== session && asked.current?.key === session?.key;
    asked.current = session;
    if (canWait && grew) await new Promise((wake) => setTimeout(wake, ROW_FIRST_MS));
    return send!();
  };
  return useNewest(session?.key ?? "", send && sendInTurn, [session, ...deps], canWait);
}

/** Asks something that concerns no one session. */
export function useEngine<T>(request: (engine: RemoteEngine) => Promise<T>, deps: DependencyList): Answer<T> {
  return useNewest("", () => ask(undefined, request), deps);
}

/** The policy's map and the model that are in force. */
export function usePolicy(): Awaited<ReturnType<RemoteEngine["policy"]>> | undefined {
  const judging = useActivity(({ jobs }) => jobs > 0);
  return useEngine((engine) => engine.policy(), [useSettings(), judging]).data;
}
