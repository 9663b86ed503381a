import { needsPerson, standingOf } from "../../src/live/state.ts";
import type { SessionSummary } from "../../src/session/session.ts";
import { useActivity } from "../stores/activity.ts";
import { go, showSession } from "../stores/place.ts";
import { useLive } from "./store.ts";

/** Waits for any files that are being opened, then picks the first view unless the user has already chosen one. */
export function arriveWhenIdle(): void {
  const look = (): void => {
    if (useActivity.getState().jobs > 0) return;
    stop();
    if (location.hash === "") arrive();
  };
  const stop = useActivity.subscribe(look);
  look();
}

/** Fewer sessions than this fit on the wall, and have little to teach. */
const HISTORY_FROM = 5;

function isAllHistory(sessions: readonly SessionSummary[], unread: number): boolean {
  if (useLive.getState().outages.some(({ clearedAt }) => clearedAt === undefined)) return false;
  const states = sessions.map((session) => standingOf(session, Date.now()).state);
  const past = states.filter((state) => state === "finished").length;
  // The latest files are read first, so once one is over, so are those that are left.
  return past > 0 && past + unread >= HISTORY_FROM && !states.some(needsPerson);
}

/** Shows the session if the server follows one file with one session, History if none needs the user, and else the wall. */
function arrive(): void {
  const { following, sessions } = useLive.getState();
  const named = [...sessions.values()].filter(({ file }) => file === following[0]?.replaceAll("\\", "/"));
  if (following.length === 1 && named.length === 1) showSession(named[0]!.key);
  else go({ view: isAllHistory([...sessions.values()], useLive.getState().unread) ? "history" : "wall" });
}
