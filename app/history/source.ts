/** Where History comes from: the server's index, or the files that this page has open. */
import type { Remote } from "comlink";
import { useEffect, useRef, useState } from "react";
import { create } from "zustand";
import type { HistoryReport } from "../../src/runs/history/history.ts";
import type { HistoryFilter, ListRequest, SessionPage } from "../../src/runs/history/listing.ts";
import type { OwnPrices } from "../../src/runs/history/own-prices.ts";
import { type DealtWith, markOf, type RecurringProblem } from "../../src/runs/history/problems.ts";
import type { SessionRecord } from "../../src/runs/history/record.ts";
import { isScripted } from "../../src/session/session.ts";
import { asObject, tryParse } from "../../src/trace/json.ts";
import { Recent } from "../../src/trace/recent.ts";
import type { Area } from "../../workers/areas.ts";
import { ask, askEach } from "../engine/families.ts";
import { area } from "../engine/pool.ts";
import type { Answer } from "../engine/use-query.ts";
import { serverFetch, serverPost } from "../live/server.ts";
import { isAway, useLive } from "../live/store.ts";
import { ownSessions, useSessions } from "../stores/sessions.ts";
import { messageOf } from "../ui/index.ts";
import { ownPrices } from "./own-prices.ts";

export type Origin = "server" | "files";

const MARKS_KEY = "driftwatch-dealt-with";
/** While sessions keep changing, History is worked out again this often, and for no more than a tenth of the time. */
const REFRESH_MS = 3000;
const PAUSE_PER_COST = 10;
const RECORDS_AT_ONCE = 100;

/** The sessions that were opened from files. Samples are scripted, and are nobody's history. */
export function openKeys(sessions = useSessions.getState()): string[] {
  return ownSessions(sessions)
    .filter((session) => !isScripted(session))
    .map(({ key }) => key);
}

const localMarks = (): DealtWith =>
  asObject(asObject(tryParse(localStorage.getItem(MARKS_KEY) ?? "")).marks) as DealtWith;

export async function markDealtWith(origin: Origin, problem: RecurringProblem, dealtWith: boolean): Promise<void> {
  const { project, key } = problem;
  if (origin === "server") await serverPost("/api/history/dealt-with", { project, key, dealtWith });
  else {
    const marks = { ...localMarks(), [markOf(problem)]: dealtWith ? Date.now() : undefined };
    localStorage.setItem(MARKS_KEY, JSON.stringify({ version: 1, marks }));
  }
}

async function fromServer<Data>(path: string, asked: object): Promise<Data> {
  const fields = Object.entries(asked).flatMap(([name, values]) => {
    return [values ?? []].flat().map((value) => [name, String(value)]);
  });
  return (await serverFetch(`${path}?${new URLSearchParams(fields)}`)).json();
}

type InWorker<Data> = (queries: Remote<Area<"history">>, all: SessionRecord[], own: OwnPrices) => Promise<Data>;

/** The first History of opened files reads them all again, which takes a while. This says how far that has come. */
export const useReading = create(() => ({ done: 0, total: 0 }));

async function readRecords(): Promise<SessionRecord[]> {
  const keys = openKeys();
  const records = new Map<string, SessionRecord>();
  await Promise.all(
    askEach(keys, async (engine, own) => {
      const queries = await area(engine, "history");
      while (own.length > 0) {
        const some = own.splice(0, RECORDS_AT_ONCE);
        for (const [at, record] of (await queries.records(some)).entries()) records.set(some[at]!, record);
        useReading.setState({ done: records.size, total: keys.length });
      }
    }),
  );
  return keys.map((key) => records.get(key)!);
}

async function fromFiles<Data>(work: InWorker<Data>): Promise<Data> {
  const records = await readRecords();
  const own = await ownPrices();
  return ask(undefined, async (engine) => work(await area(engine, "history"), records, own));
}

/** Coming back from a session shows these at once, until the fresh answer is there. */
const latest = new Recent<unknown>(4);

/** The answer to `asked` as it stands, and a function that asks for it anew. The one before stays until it comes. */
function useFresh<Data>(asked: string, load: () => Promise<Data>): [Answer<Data>, () => void] {
  const [answer, setAnswer] = useState<Answer<Data> & { asked: string }>(() => ({
    asked,
    data: latest.get(asked) as Data | undefined,
  }));
  const refresh = useRef(() => {});
  // biome-ignore lint/correctness/useExhaustiveDependencies: `asked` names all that `load` depends on
  useEffect(() => {
    let [turn, stale, restsUntil, isPartial] = [0, false, 0, false];
    refresh.current = async () => {
      const own = ++turn;
      const start = Date.now();
      isPartial = useLive.getState().unread > 0;
      [stale, restsUntil] = [false, Number.POSITIVE_INFINITY];
      const next = await load().then(
        (data) => ({ data }),
        (error: unknown) => ({ error: messageOf(error) }),
      );
      if (own !== turn) return;
      restsUntil = Date.now() + Math.min(PAUSE_PER_COST * (Date.now() - start), PAUSE_PER_COST * REFRESH_MS);
      if ("data" in next) latest.set(asked, next.data);
      setAnswer((before) => ({ asked, data: before.asked === asked ? before.data : undefined, ...next }));
    };
    refresh.current();
    const expire = (): void => {
      stale = true;
    };
    const stops = [
      useSessions.subscribe(expire),
      useLive.subscribe((now, before) => now.stored !== before.stored && expire()),
      // Once the notice that the figures will grow has gone, they must be whole.
      useLive.subscribe(({ unread }) => isPartial && unread === 0 && refresh.current()),
    ];
    const timer = setInterval(
      () => stale && Date.now() > restsUntil && !document.hidden && refresh.current(),
      REFRESH_MS,
    );
    return () => {
      turn++;
      for (const stop of stops) stop();
      clearInterval(timer);
    };
  }, [asked]);
  // With the server away, the answer to another question would stand in for a long time.
  const away = useLive(isAway);
  return [away && answer.asked !== asked ? {} : answer, () => refresh.current()];
}

export function useHistory(origin: Origin, filter: HistoryFilter): [Answer<HistoryReport>, () => void] {
  return useFresh(JSON.stringify(["history", origin, filter]), () =>
    origin === "server"
      ? fromServer("/api/history", filter)
      : fromFiles((queries, all, own) => queries.history(all, filter, localMarks(), own)),
  );
}

export function useSessionPage(origin: Origin, request: ListRequest): Answer<SessionPage> {
  return useFresh<SessionPage>(JSON.stringify(["page", origin, request]), () =>
    origin === "server"
      ? fromServer("/api/history/sessions", request)
      : fromFiles((queries, all, own) => queries.page(all, request, own)),
  )[0];
}
