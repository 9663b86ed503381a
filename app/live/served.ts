import type { WallChanges } from "../../src/live/protocol.ts";
import type { Settings } from "../../src/monitor/settings.ts";
import type { ServedFile } from "../../src/session/following.ts";
import type { SessionSummary } from "../../src/session/session.ts";
import type { Input } from "../../workers/inputs.ts";
import { changeSettings, closeFamily, familyGrew, familyOf, openFamily, publishNow } from "../engine/families.ts";
import { CrashError } from "../engine/pool.ts";
import { useActivity, whileBusy } from "../stores/activity.ts";
import { go, usePlace } from "../stores/place.ts";
import { arriveWhenIdle } from "./arrival.ts";
import { watchForAttention } from "./attention.ts";
import { authorisation } from "./server.ts";
import { changeSessions, useLive } from "./store.ts";
import { fetchSessions } from "./stored.ts";
import { listen } from "./stream.ts";

const SETTINGS_KEY = "driftwatch-server-settings";

/** The one served session that a worker has open: the wall needs only summaries of the rest. */
let opened: { key: string; id: string; files: ServedFile[]; reading: boolean; behind: boolean } | undefined;

export const inputOf = ({ url, ...file }: ServedFile): Input => ({
  ...file,
  url: location.origin + url,
  headers: authorisation,
});

/** The settings by which the server judges the sessions that it follows. */
export const serverSettings = (): Settings => JSON.parse(localStorage.getItem(SETTINGS_KEY) ?? "{}");

/** Asks the worker to read the new bytes. Calls that come while it reads lead to one more read, not one each. */
async function catchUp(fresh: ServedFile[] = []): Promise<void> {
  const shown = opened;
  if (!shown) return;
  shown.behind = true;
  if (shown.reading && fresh.length === 0) return;
  shown.reading = true;
  try {
    for (let files = fresh; shown.behind && shown === opened; files = []) {
      shown.behind = false;
      await familyGrew(shown.key, files.map(inputOf));
    }
  } catch (error) {
    // A crash is reported by the pool.
    if (!(error instanceof CrashError)) throw error;
  } finally {
    shown.reading = false;
  }
}

/** Keeps the worker on the session that the address names. */
function openShown(): void {
  const { sessions } = useLive.getState();
  const key = usePlace.getState().session;
  const session = sessions.get(key!);
  const files = session?.following?.files?.length ? session.following.files : undefined;
  const before = opened;
  if (before && before.key === key && files && before.files.every(({ name }) => files.some((f) => f.name === name))) {
    // A new opinion or sub-agent belongs at a place that the worker may have passed already.
    const isRead = ({ url, opinions, sessions }: ServedFile): boolean =>
      before.files.some(
        (file) =>
          file.url === url && file.opinions?.length === opinions?.length && file.sessions.length === sessions.length,
      );
    const fresh = files.filter((file) => !isRead(file));
    before.files = files;
    if (fresh.length > 0) void catchUp(fresh);
    return;
  }
  opened = session && files && { key: session.key, id: session.id, files, reading: false, behind: false };
  if (before) closeFamily(before.key);
  if (opened) {
    const { key, files } = opened;
    void whileBusy(() => openFamily(key, files.map(inputOf)).then(publishNow));
  } else if (before && before.key === key && !session) {
    // A session gets a new key when its file is archived, or when a transcript joins its hooks.
    const namesakes = [...sessions.values()].filter(({ id }) => id === before.id);
    const successor = namesakes.length === 1 ? namesakes[0] : namesakes.find(({ following }) => following?.hooks);
    if (successor) go({ session: successor.key });
  }
}

/** The page takes up the server's --model, --preset and the like whenever they change, so that both judge alike. */
function adopt(settings: Settings): void {
  const before = localStorage.getItem(SETTINGS_KEY) ?? "{}";
  if (JSON.stringify(settings) === before) return;
  localStorage.setItem(SETTINGS_KEY, JSON.stringify(settings));
  const cleared = Object.fromEntries(Object.keys(JSON.parse(before)).map((name) => [name, undefined]));
  void changeSettings({ ...cleared, ...settings });
}

let justArrived = location.hash === "";

/** Sessions that have come while more are following. Listing them takes time in proportion to the whole list. */
let arrived: SessionSummary[] = [];

/** The keys of the sessions that the stream tells of. */
let onWall = new Set<string>();

/** Asks the server for the session that the address names, if it is not on the wall. It may have gone. */
async function fetchShown(): Promise<void> {
  const key = usePlace.getState().session;
  const isStored = (session: SessionSummary): boolean => session.following?.by === "server" && !onWall.has(session.key);
  if (key === undefined || onWall.has(key) || (familyOf(key) && opened?.key !== key)) return;
  const found = await fetchSessions({ key });
  if (key !== usePlace.getState().session || onWall.has(key)) return;
  useLive.setState({ unknown: found.length === 0 ? key : undefined });
  if (JSON.stringify(found[0]) === JSON.stringify(useLive.getState().sessions.get(key))) return;
  changeSessions(found, isStored);
  openShown();
}

function take({ sessions: some, grown, keys, unread, read, stored, more, outages, server }: WallChanges): void {
  if (server) {
    adopt(server.settings);
    useLive.setState({ following: server.following });
    // Readings that failed while the server was away are about to succeed.
    const files = new Set(opened?.files.map(({ name }) => name));
    useActivity.setState(({ problems }) => ({ problems: problems.filter(({ file }) => !files.has(file)) }));
  }
  // Of a log that another node reads, only its summary tells that it has grown.
  const hasGrown =
    opened?.files.some(({ name }) => grown.includes(name)) || some.some(({ key }) => key === opened?.key);
  if (server || hasGrown) void catchUp();
  if (outages) useLive.setState({ outages });
  const known = useLive.getState();
  const hasMoved = unread !== known.unread || stored !== known.stored;
  if (hasMoved) useLive.setState({ unread, read, stored });
  arrived.push(...some);
  if (more && arrived.length < useLive.getState().sessions.size) return;
  const sessions = arrived;
  arrived = [];
  const kept = keys && new Set(keys);
  const shown = usePlace.getState().session;
  changeSessions(
    sessions,
    kept && (({ key, following }) => following?.by === "server" && !kept.has(key) && key !== shown),
  );
  if (kept) onWall = kept;
  for (const { key } of sessions) onWall.add(key);
  if (kept || hasMoved || server) void fetchShown();
  openShown();
  if (justArrived && sessions.length > 0) arriveWhenIdle();
  justArrived &&= unread > 0 && sessions.length === 0;
}

/**
 * A part of the page that was asked for while the server was away, or that a new build has renamed, stays broken:
 * browsers remember a failed import. The address holds the user's place, so a reload loses little.
 */
function reloadAfterFailedImports(): void {
  let [failed, wasLost] = [false, false];
  const review = (): void => {
    const { connection } = useLive.getState();
    wasLost ||= connection === "lost";
    if (failed && wasLost && connection === "open") location.reload();
  };
  useLive.subscribe(review);
  addEventListener("vite:preloadError", () => {
    failed = true;
    review();
  });
}

/** Lists the sessions that the server follows, and opens the one that is shown. */
export function followServer(): void {
  watchForAttention();
  reloadAfterFailedImports();
  usePlace.subscribe(({ session }, before) => {
    if (session === before.session) return;
    openShown();
    void fetchShown();
  });
  useLive.subscribe(({ connection }) => connection === "refused" && openShown());
  listen(take);
}
