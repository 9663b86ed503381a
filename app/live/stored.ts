/** The stream has only what is live or recent. These ask the server for other sessions. */

import { useEffect, useState } from "react";
import type { SessionSummary } from "../../src/session/session.ts";
import { reportProblems } from "../stores/activity.ts";
import { messageOf } from "../ui/format.ts";
import { hasServer, serverFetch } from "./server.ts";
import { useLive } from "./store.ts";

/** While the server gains sessions, a list is fetched again this often. */
const REFRESH_MS = 2000;

export async function fetchSessions(fields: Record<string, string>): Promise<SessionSummary[]> {
  return (await (await serverFetch(`/api/sessions?${new URLSearchParams(fields)}`)).json()).sessions;
}

const report = (error: unknown): void => reportProblems([{ file: "The list of sessions", message: messageOf(error) }]);

/** The server's latest sessions, or those with a tag, by key. It is undefined until they have come. */
export function useStoredSessions(limit: number, tag?: string): ReadonlyMap<string, SessionSummary> | undefined {
  const [sessions, setSessions] = useState<ReadonlyMap<string, SessionSummary> | undefined>(
    hasServer ? undefined : new Map(),
  );
  useEffect(() => {
    if (!hasServer) return;
    let [isShown, seen] = [true, ""];
    const look = async (): Promise<void> => {
      const { stored, unread } = useLive.getState();
      if (seen !== `${stored} ${unread}`) {
        seen = `${stored} ${unread}`;
        const list = await fetchSessions({ limit: String(limit), ...(tag && { with: tag }) });
        setSessions(new Map(list.map((session) => [session.key, session])));
      }
      setTimeout(() => isShown && look().catch(report), REFRESH_MS);
    };
    look().catch(report);
    return () => {
      isShown = false;
    };
  }, [limit, tag]);
  return sessions;
}
