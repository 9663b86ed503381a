/** Finds alerts and puts them in the store's outbox, from which `webhook.ts` posts them. */

import type { Alert } from "../../live/alerts.ts";
import { machineOf } from "../../live/forwarding.ts";
import { OVER_AFTER, standingOf } from "../../live/state.ts";
import { lastingName } from "../../session/identity.ts";
import type { SessionSummary } from "../../session/session.ts";
import { messageOf } from "../../trace/input-error.ts";
import { warn } from "../cli/terminal.ts";
import { isUnder } from "../indexing/folders.ts";
import type { Follower } from "../indexing/follower.ts";
import type { Indexed } from "../indexing/groups.ts";
import { alertKey, LOGS } from "../store/logs.ts";
import type { StoreWriter } from "../store/store.ts";
import type { ServerContext } from "./context.ts";
import type { WatchedSince } from "./outage-watch.ts";
import { repeat } from "./pace.ts";
import { payloadOf } from "./webhook.ts";

/** The kind of the documents that say, for each followed root, up to when every alert in it has been raised. */
const WATCHED = "watched";
const CHECK_MS = 500;
const ALERTS_AT_ONCE = 50;
/** The time in those documents is moved on this often. It lags this far, since silence alerts only after five minutes. */
const MOVE_ON_MS = 60_000;
const BEHIND_MS = 10 * 60_000;
/** A session that has been quiet for too long to alert is judged as it stood this soon after its last event. */
const SOON_AFTER_MS = 2 * 60_000;

const rootsOf = ({ options }: Follower): string[] => [LOGS, ...options.roots.map(({ path }) => path)];

/**
 * For each root, the time from which its changes alert: about when the last run with a webhook ended, or else now.
 * So what happened while the server was down alerts, and history that is found at the first start does not.
 */
export async function watchedSince(follower: Follower, hasWebhook: boolean, now: number): Promise<Map<string, number>> {
  const { store } = follower;
  const stored = await store.list<number>(WATCHED);
  const since = new Map(rootsOf(follower).map((root) => [root, stored.get(root) ?? now]));
  const changed = [...since].filter(([root]) => stored.has(root) !== hasWebhook);
  const save = async (writer: StoreWriter): Promise<void> => {
    for (const [root, from] of changed) await writer.put(WATCHED, root, hasWebhook ? from : undefined);
  };
  if (changed.length > 0) await store.write(save).catch((error) => follower.failed(error));
  return since;
}

export function sinceFor({ options }: Follower, since: ReadonlyMap<string, number>): WatchedSince {
  return ({ members }) => since.get(options.roots.find((root) => isUnder(members[0]!.file.name, root))?.path ?? LOGS)!;
}

/** An alert's id in the outbox. It stays the same when the session's file is moved or archived. */
function lastingId(id: string, session: SessionSummary): string {
  return alertKey(lastingName(session) + id.slice(session.key.length));
}

export function raiseAlerts(context: ServerContext, since: ReadonlyMap<string, number>, onRaised: () => void): void {
  const { store, index, wall, maskers, outages } = context;
  const { follower } = index;
  const watchedFrom = sinceFor(follower, since);
  const earliest = Math.min(...since.values());
  /** The ids that are known to be in the outbox, which spares asking it at every check. */
  const raised = new WeakMap<Indexed["members"], Set<string>>();
  /** Sessions whose alerts wait for a possible outage. They may leave the wall meanwhile. */
  let held = new Map<string, [Indexed, SessionSummary]>();
  let movedOnAt = Date.now();

  function* due(now: number): Generator<{ id: string; alert?: Alert; session: SessionSummary; known: Set<string> }> {
    const cards = new Map(wall.sessions().map((session) => [session.key, session]));
    const sessions = new Map(held);
    for (const [key, indexed] of index.sessions()) sessions.set(key, [indexed, cards.get(key)!]);
    held = new Map();
    for (const [key, [indexed, session]] of sessions) {
      const { members, changedAt, summary } = indexed;
      if (Math.max(changedAt, summary.updatedAt!) + BEHIND_MS < earliest) continue;
      const from = watchedFrom(indexed);
      const isNews = changedAt >= from;
      const isOver = now - session.updatedAt! > OVER_AFTER;
      // A machine that begins to forward brings its whole history.
      if (isOver && machineOf(session)) continue;
      const standing = standingOf(session, isNews && isOver ? session.updatedAt! + SOON_AFTER_MS : now);
      const { alert, covers } = standing;
      if (!covers && !alert) continue;
      const known = raised.get(members) ?? new Set();
      raised.set(members, known);
      if (covers && !known.has(covers)) yield { id: covers, session, known };
      if (alert && !known.has(alert.id) && (isNews || alert.at >= from)) {
        const fate = alert.shareable ? outages.fateOf(indexed, alert.id, now) : "own";
        if (fate === "held") held.set(key, [indexed, session]);
        if (fate === "explained") yield { id: alert.id, session, known };
        if (fate === "own") yield { id: alert.id, alert: { ...standing, id: alert.id, session }, session, known };
      }
    }
  }

  async function bodyOf(alert: Alert, id: string): Promise<unknown> {
    const masker = await maskers.of(alert.session).catch((error) => {
      warn(`an alert goes without its details, which could not be masked: ${messageOf(error)}`);
      return undefined;
    });
    return payloadOf(id, alert, masker, context.publicUrl);
  }

  async function check(): Promise<void> {
    const [now, isComplete] = [Date.now(), wall.unread === 0];
    const found = [...due(now)];
    for (let at = 0; at < found.length; at += ALERTS_AT_ONCE) {
      const batch = found.slice(at, at + ALERTS_AT_ONCE);
      const fresh: [id: string, body: unknown][] = [];
      for (const { id, alert, session } of batch) {
        const key = lastingId(id, session);
        // Version 1 of the data folder knew alerts by the session's key.
        if ((await store.hasAlert(key)) || (await store.hasAlert(alertKey(id)))) continue;
        fresh.push([key, alert && (await bodyOf(alert, key))]);
      }
      if (fresh.length > 0) {
        await store.write(async (writer) => {
          for (const [id, body] of fresh) await writer.raiseAlert(id, body, now);
        });
        onRaised();
      }
      for (const { id, known } of batch) known.add(id);
    }
    if (!isComplete || now - movedOnAt < MOVE_ON_MS) return;
    movedOnAt = now;
    await store.write(async (writer) => {
      for (const [root, from] of since) await writer.put(WATCHED, root, Math.max(from, now - BEHIND_MS));
    });
  }

  repeat(CHECK_MS, check, (error) => follower.failed(error));
}
