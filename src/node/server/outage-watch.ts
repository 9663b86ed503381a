/** Counts sessions in the store, where every node sees the same counts, and puts outages in the outbox. */

import { EventEmitter } from "node:events";
import { machineOf } from "../../live/forwarding.ts";
import { OVER_AFTER } from "../../live/state.ts";
import type { Outage } from "../../runs/outages/outage.ts";
import { clearOutages, fateOf, raiseOutages, tidy } from "../../runs/outages/outages.ts";
import {
  type Counted,
  count,
  newWatch,
  RUNS_ON_FOR,
  type ServiceWatch,
  type SessionSeen,
} from "../../runs/outages/service-watch.ts";
import { type Symptom, symptomsOf } from "../../runs/outages/symptoms.ts";
import { lastingName } from "../../session/identity.ts";
import { joinCosts } from "../../session/join.ts";
import { projectOf } from "../../session/project.ts";
import { isScripted, type SessionSummary } from "../../session/session.ts";
import { clip } from "../../trace/clip.ts";
import { groupBy } from "../../trace/group-by.ts";
import { Recent } from "../../trace/recent.ts";
import type { Indexed } from "../indexing/groups.ts";
import type { SessionIndex } from "../indexing/session-index.ts";
import { alertKey } from "../store/logs.ts";
import type { StoreWriter } from "../store/store.ts";
import { repeat } from "./pace.ts";
import { outagePayloadOf } from "./webhook.ts";

/** The kinds of documents: one for each service, one for each session, and one for each outage that is shown. */
const [WATCH, COUNTED, OUTAGE] = ["service-watch", "counted", "outage"];
const CHECK_MS = 500;
/** An open outage is looked at this often even if no session moves, since time alone can clear it. */
const REVIEW_MS = 10_000;
const SESSIONS_AT_ONCE = 500;
/** Older history says little of what is usual now. */
const HISTORY_MS = 7 * 24 * 3_600_000;
const HISTORY_SESSIONS = 2000;
/** Longer than `HISTORY_MS`, so that a restart counts no session again. */
const COUNTED_KEPT_MS = 2 * HISTORY_MS;
/** Each project has a watch, also a temporary folder. One that sees no session for this long goes. */
const WATCH_KEPT_MS = 90 * 24 * 3_600_000;
const CLEARED_SHOWN_MS = 24 * 3_600_000;
const LONGEST_NAME = 100;
const REMEMBERED = 20_000;

/** For a session, the time from which its changes alert. */
export type WatchedSince = (session: Indexed) => number;

interface Seen extends SessionSeen {
  service: string;
  name: string;
  startedAt: number;
}

const serviceOf = (session: SessionSummary): string => clip(session.service ?? projectOf(session) ?? "", LONGEST_NAME);
const symptomsIn = ({ summary, members }: Indexed): Symptom[] =>
  symptomsOf(summary, joinCosts(members.map(({ held }) => held.part)).setbacks);

export class OutageWatch extends EventEmitter<{ change: [] }> {
  /** The open outages and those that have lately cleared. A change makes a new list. */
  shown: Outage[] = [];
  readonly #index: SessionIndex;
  readonly #watchedFrom: WatchedSince;
  readonly #origin: string | undefined;
  readonly #changed = new Map<string, Indexed>();
  /** How each session stood when it was last counted, which spares the store at most of its steps. */
  readonly #counted = new Recent<{ state: string; at: number }>(REMEMBERED);
  /** When each alert was first asked about. */
  readonly #askedAt = new Recent<number>(REMEMBERED);
  /** By service, as last read. */
  readonly #watches = new Recent<ServiceWatch>();
  /** The services whose watches are to be read again, since another node may raise or clear their outages. */
  readonly #awaited = new Set<string>();
  #reviewedAt = 0;
  #knowsHistory = false;

  /** `origin` is for links. It is unset if there is no webhook, and then outages are only shown. */
  constructor(index: SessionIndex, watchedFrom: WatchedSince, origin: string | undefined) {
    super();
    this.setMaxListeners(0);
    [this.#index, this.#watchedFrom, this.#origin] = [index, watchedFrom, origin];
    index.on("session", (indexed) => this.#note(indexed));
    const failed = (error: unknown): void => index.follower.failed(error);
    repeat(CHECK_MS, () => this.#check(), failed);
  }

  /** Whether a session's alert is sent, waits to see if others fail alike, or is left to an outage. */
  fateOf(indexed: Indexed, alert: string, now: number): ReturnType<typeof fateOf> {
    const service = serviceOf(indexed.summary);
    const since = this.#askedAt.get(alert) ?? now;
    this.#askedAt.set(alert, since);
    const fate = fateOf(this.#watches.get(service) ?? newWatch(service), symptomsIn(indexed), since, now);
    // An outage can come and go between two checks.
    const { key } = indexed.summary;
    const wasIn = ({ latest, clearedAt = 0 }: Outage): boolean =>
      clearedAt >= indexed.changedAt && latest.some((session) => session.key === key);
    if (fate !== "own" && this.shown.some(wasIn)) return "explained";
    if (fate === "held") this.#awaited.add(service);
    return fate;
  }

  #note(indexed: Indexed): void {
    const { summary, changedAt } = indexed;
    if (!isScripted(summary) && Date.now() - changedAt < HISTORY_MS) this.#changed.set(summary.key, indexed);
  }

  /** The index tells only of live sessions. Those that were over before the start are in the catalogue. */
  async #noteHistory(): Promise<void> {
    if (this.#knowsHistory || this.#index.progress.unread > 0) return;
    const stored = await this.#index.catalogue.list({ after: Date.now() - HISTORY_MS }, HISTORY_SESSIONS);
    for (const indexed of stored) if (!this.#changed.has(indexed.summary.key)) this.#note(indexed);
    this.#knowsHistory = true;
  }

  #see(indexed: Indexed, now: number): Seen {
    const { summary, changedAt } = indexed;
    const { key, id, service, agentVersion, startedAt = changedAt } = summary;
    return {
      key,
      id: clip(id, LONGEST_NAME),
      // A coding agent's own version says little about its project.
      version: agentVersion && (service !== undefined || !summary.cwd) ? clip(agentVersion, LONGEST_NAME) : undefined,
      symptoms: symptomsIn(indexed),
      running: summary.turn === "working" && now - changedAt < RUNS_ON_FOR,
      // A machine that begins to forward brings its past along.
      isHistory:
        changedAt < this.#watchedFrom(indexed) || (!!machineOf(summary) && now - summary.updatedAt! > OVER_AFTER),
      service: serviceOf(summary),
      name: alertKey(`${serviceOf(summary)}\n${lastingName(summary)}`),
      startedAt,
    };
  }

  async #check(): Promise<void> {
    const { store } = this.#index.follower;
    await this.#noteHistory();
    const [now, changed] = [Date.now(), new Map(this.#changed)];
    const stateOf = ({ symptoms, running, version }: Seen): string =>
      [running, version, ...symptoms.map(({ key }) => key)].join();
    const news = Array.from(changed.values(), (indexed) => this.#see(indexed, now)).filter((seen) => {
      const before = this.#counted.get(seen.name);
      return before?.state !== stateOf(seen) || (seen.running && now - before.at > RUNS_ON_FOR / 3);
    });
    const byService = groupBy(
      news.sort((a, b) => a.startedAt - b.startedAt),
      ({ service }) => service,
    );
    if (now - this.#reviewedAt > REVIEW_MS) {
      this.#reviewedAt = now;
      const isDue = ({ clearedAt }: Outage): boolean => clearedAt === undefined || now - clearedAt > CLEARED_SHOWN_MS;
      for (const { service } of this.shown.filter(isDue)) byService.set(service, byService.get(service) ?? []);
    }
    for (const [service, all] of byService) {
      for (let at = 0; at === 0 || at < all.length; at += SESSIONS_AT_ONCE) {
        const some = all.slice(at, at + SESSIONS_AT_ONCE);
        const advance = (writer: StoreWriter): Promise<ServiceWatch> => this.#advance(writer, service, some, now);
        this.#watches.set(service, await store.write(advance, "quick", [`${WATCH} ${alertKey(service)}`]));
        for (const seen of some) this.#counted.set(seen.name, { state: stateOf(seen), at: now });
      }
    }
    // Only now, so that a write which fails is made again.
    for (const [key, indexed] of changed) if (this.#changed.get(key) === indexed) this.#changed.delete(key);
    await this.#hearOthers();
  }

  /** Reads what any node has raised or cleared. */
  async #hearOthers(): Promise<void> {
    const { store } = this.#index.follower;
    const shown = [...(await store.list<Outage>(OUTAGE)).values()];
    // An outage that has cleared must not go on explaining alerts here.
    for (const { id, service, clearedAt } of shown)
      if (clearedAt !== undefined && this.#watches.get(service)?.open.some(({ outage }) => outage.id === id))
        this.#awaited.add(service);
    for (const service of [...this.#awaited]) {
      this.#watches.set(service, (await store.get<ServiceWatch>(WATCH, service)) ?? newWatch(service));
      this.#awaited.delete(service);
    }
    if (JSON.stringify(shown) === JSON.stringify(this.shown)) return;
    this.shown = shown;
    this.emit("change");
  }

  /** One transaction. It may be run again, so it changes nothing but the store. */
  async #advance(writer: StoreWriter, service: string, sessions: readonly Seen[], now: number): Promise<ServiceWatch> {
    const watch = (await writer.get<ServiceWatch>(WATCH, service)) ?? newWatch(service);
    for (const seen of sessions) {
      const before = await writer.get<Counted>(COUNTED, seen.name);
      const after = count(watch, seen, before, now);
      if (after !== before) await writer.put(COUNTED, seen.name, after, now + COUNTED_KEPT_MS);
    }
    const raised = raiseOutages(watch, now);
    const cleared = clearOutages(watch, now);
    tidy(watch, now);
    await writer.put(WATCH, service, watch, now + WATCH_KEPT_MS);
    for (const outage of [...watch.open.map((open) => open.outage), ...cleared])
      await writer.put(OUTAGE, outage.id, outage);
    for (const { id, service: its, clearedAt = now } of this.shown)
      if (its === service && now - clearedAt > CLEARED_SHOWN_MS) await writer.put(OUTAGE, id, undefined);
    for (const outage of this.#origin ? [...raised, ...cleared] : []) {
      const id = alertKey(`outage ${outage.id} ${outage.clearedAt !== undefined}`);
      await writer.raiseAlert(id, outagePayloadOf(id, outage, this.#origin!), now);
    }
    return watch;
  }
}
