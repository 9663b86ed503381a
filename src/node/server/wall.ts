import { EventEmitter } from "node:events";
import type { WallChanges } from "../../live/protocol.ts";
import type { Overrun } from "../../monitor/steering.ts";
import type { HookStatus } from "../../session/following.ts";
import type { SessionSummary } from "../../session/session.ts";
import { type ToldByHooks, toldByHooks } from "../agents/told-by-hooks.ts";
import type { SessionFilter } from "../indexing/catalogue.ts";
import type { FollowedFile } from "../indexing/followed-file.ts";
import { type Indexed, type Member, timedPart } from "../indexing/groups.ts";
import type { SessionIndex } from "../indexing/session-index.ts";
import { isLog, logAddress, logAt } from "../store/logs.ts";
import { keptOpinions } from "../store/opinions.ts";

/** What the wall needs to know beyond the files. */
export interface WallFacts {
  hookStatus(session: string, log: string, told: ToldByHooks): HookStatus | undefined;
  tolerated(session: SessionSummary): string[];
  overrun(session: Indexed): Overrun | undefined;
}

/** Summaries are worked out at most this often. News that a file has grown goes out at once. */
const BATCH_MS = 200;
/** Each changed file lengthens the pause, so that many busy sessions overload neither the server nor the page. */
const BATCH_MS_PER_FILE = 5;
const LONGEST_BATCH_MS = 1000;
/** New sessions are grouped with all others, which in a long history may take a tenth of the time and no more. */
const BATCH_PER_COST = 10;
/** A page is sent this many sessions at a time, so that many pages on a long history cost little memory. */
const SESSIONS_PER_MESSAGE = 100;

/** The live and recent sessions as the page shows them, and what has changed since any earlier moment. */
export class Wall extends EventEmitter<{ change: [] }> {
  /** Rises with every change. */
  clock = 0;
  readonly #index: SessionIndex;
  readonly #facts: WallFacts;
  /** In the order in which they last changed. */
  readonly #cards = new Map<string, { session: SessionSummary; changedAt: number }>();
  readonly #served = new Map<string, FollowedFile>();
  readonly #grownAt = new Map<FollowedFile, number>();
  #prunedAt = 0;
  #progress = { unread: 1, read: 0, stored: 0 };
  #batch: NodeJS.Timeout | undefined;
  #nextBatch = 0;

  constructor(index: SessionIndex, facts: WallFacts) {
    super();
    this.setMaxListeners(0);
    this.#index = index;
    this.#facts = facts;
    index.on("session", (indexed) => this.#show(indexed));
    index.on("removed", (key) => {
      this.#cards.delete(key);
      this.#prunedAt = ++this.clock;
      this.emit("change");
    });
    index.on("loaded", () => this.#settleSoon());
    index.follower.on("change", (file) => {
      if (file.gone) this.#served.delete(file.id);
      if (!file.active || file.sessions.size === 0) this.#grownAt.delete(file);
      else {
        this.#grownAt.set(file, ++this.clock);
        this.emit("change");
      }
      this.#settleSoon();
    });
  }

  get unread(): number {
    return this.#progress.unread;
  }

  /** Every session on the wall, as of now. */
  sessions(): SessionSummary[] {
    this.#settle();
    return Array.from(this.#cards.values(), ({ session }) => session);
  }

  session(key: unknown): SessionSummary | undefined {
    this.#settle();
    return this.#cards.get(key as string)?.session;
  }

  /** Any session, also one that has left the wall or has only just begun. */
  async find(key: unknown): Promise<SessionSummary | undefined> {
    if (!this.session(key)) await this.#index.load();
    const stored = this.session(key) || typeof key !== "string" ? undefined : await this.#index.catalogue.find(key);
    return this.session(key) ?? (stored && this.cardOf(stored));
  }

  /** The stored sessions that fit, a few at a time, each as the wall has it if it is there. */
  async *stored(filter: SessionFilter, most: number): AsyncGenerator<SessionSummary[]> {
    for await (const page of this.#index.catalogue.pages(filter, most)) {
      yield page.flatMap((row) => {
        const card = this.#cards.get(row.summary.key)?.session;
        // The wall may know that a row has become part of another session.
        return card ?? (this.#index.holds(row.id) ? [] : this.cardOf(row));
      });
    }
  }

  /** Bytes of the file or log behind an address. Only files that hold a session have one. */
  range(id: string, offset: number, length: number): Promise<Uint8Array<ArrayBuffer>> | undefined {
    const [log, file] = [logAt(id), this.#served.get(id)];
    if (log !== undefined) return this.#index.follower.store.readLog(log, offset, length);
    return file?.id === id ? file.range(offset, length) : undefined;
  }

  /** Messages that tell what has changed since the clock stood at `since`. Each is made when it is asked for. */
  *changes(since: number): Generator<WallChanges> {
    let sessions: SessionSummary[] = [];
    const until = this.clock;
    for (const { session, changedAt } of this.#cards.values()) {
      if (changedAt > until) break;
      if (changedAt <= since || sessions.push(session) < SESSIONS_PER_MESSAGE) continue;
      yield { sessions, grown: [], ...this.#progress, more: true };
      sessions = [];
    }
    const last: WallChanges = { sessions, grown: [], ...this.#progress };
    for (const [file, at] of this.#grownAt) if (at > since) last.grown.push(file.name);
    if (this.#prunedAt > since) last.keys = [...this.#cards.keys()];
    yield last;
  }

  /** The facts of the sessions that `concerns` picks have changed, though their files have not. */
  touch(concerns: (session: SessionSummary) => boolean): void {
    const sessions = this.#index.sessions();
    for (const { session } of [...this.#cards.values()]) if (concerns(session)) this.#show(sessions.get(session.key)!);
  }

  #settleSoon(): void {
    this.#batch ??= setTimeout(() => this.#settle(), Math.max(0, this.#nextBatch - performance.now()));
  }

  #settle(): void {
    clearTimeout(this.#batch);
    this.#batch = undefined;
    const pause = Math.min(Math.max(BATCH_MS, BATCH_MS_PER_FILE * this.#index.behind), LONGEST_BATCH_MS);
    const start = performance.now();
    this.#index.sessions();
    this.#nextBatch = start + Math.max(pause, BATCH_PER_COST * (performance.now() - start));
    const { progress } = this.#index;
    if (progress.unread === this.unread && progress.stored === this.#progress.stored) return;
    this.#progress = progress;
    this.clock += 1;
    this.emit("change");
  }

  #show(indexed: Indexed): void {
    const session = this.cardOf(indexed);
    this.#cards.delete(session.key);
    this.#cards.set(session.key, { session, changedAt: ++this.clock });
    this.emit("change");
  }

  #addressOf({ name, checkpoint }: Member["file"]): string | undefined {
    if (isLog(name)) return checkpoint && logAddress(checkpoint.inode);
    const file = this.#index.follower.files.get(name);
    if (file) this.#served.set(file.id, file);
    return file?.id;
  }

  cardOf(indexed: Indexed): SessionSummary {
    const { summary, members, hookLog } = indexed;
    const session = { ...summary };
    const byHooks = hookLog && toldByHooks(timedPart(hookLog.held), timedPart(members[0]!.held));
    Object.assign(session, byHooks?.standing);
    // With any of its steps gone, the rest would be numbered otherwise than in its digest.
    const isWhole = !members.some(({ file, held }, at) => file.gone && (at === 0 || held.part.summary.steps > 0));
    const files = new Map(isWhole ? members.flatMap(({ file }) => (file.gone ? [] : [[file.name, file]])) : []);
    session.following = {
      by: "server",
      files: [...files].flatMap(([name, file]) => {
        const address = this.#addressOf(file);
        if (address === undefined) return [];
        const sessions = members.flatMap((member) => (member.file.name === name ? member.id : []));
        const kept = file.checkpoint?.opinions ?? sessions.flatMap((id) => keptOpinions(id));
        const inherited = file.checkpoint?.inherited;
        return { name, url: `/api/files/${address}`, sessions, inherited, cwd: session.cwd, opinions: kept[0] && kept };
      }),
      tolerated: this.#facts.tolerated(session),
      overrun: this.#facts.overrun(indexed),
      hooks: byHooks && this.#facts.hookStatus(session.id, hookLog.file.name, byHooks),
      hookedAt: hookLog?.held.part.summary.updatedAt,
    };
    return session;
  }
}
