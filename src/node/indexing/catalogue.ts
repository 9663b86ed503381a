import { type HistorySource, LATEST_SESSIONS } from "../../runs/history/history.ts";
import type { HistoryFilter } from "../../runs/history/listing.ts";
import type { SessionRecord } from "../../runs/history/record.ts";
import { dayOf } from "../../runs/history/session-row.ts";
import { addSums, mergeTallies, type Sums, type Tally, tallyOf } from "../../runs/history/tally.ts";
import { type DigestEntry, inSession } from "../../session/digest.ts";
import { JOINING, SCOPES, type SessionParts, type SessionQuery } from "../store/catalogue-store.ts";
import type { DataStore } from "../store/store.ts";
import type { Follower } from "./follower.ts";
import { type Group, type Indexed, joinGroup, storedMember } from "./groups.ts";
import { joinSome, keyTag } from "./joiner.ts";
import { enterScope, type FolderScope, SHARED } from "./scopes.ts";

/** A few milliseconds of joining, and of reading. */
const PARTS_AT_ONCE = 50;
const SESSIONS_AT_ONCE = 200;
const RECORDS_AT_ONCE = 2000;
/** How often a process shows that it still uses its scope. */
const ENTER_MS = 60_000;

export type SessionFilter = Omit<SessionQuery, "scopes">;
export type Listed = Indexed & { id: number };

/** Every stored session of a follower's folders and logs, each counted once. It holds none of them in memory. */
export class Catalogue {
  readonly follower: Follower;
  readonly store: DataStore;
  #scope: FolderScope | undefined;
  #enteredAt = 0;

  constructor(follower: Follower) {
    this.follower = follower;
    this.store = follower.store;
  }

  get scopes(): number[] {
    return [...(this.follower.options.logs ? [SHARED] : []), ...(this.#scope ? [this.#scope.id] : [])];
  }

  covers(file: string): boolean {
    return this.#scope?.covers(file) ?? false;
  }

  /** Finds its scope, or makes it. */
  async enter(): Promise<void> {
    if (Date.now() - this.#enteredAt < ENTER_MS) return;
    this.#scope = await enterScope(this.store, this.follower.options);
    this.#enteredAt = Date.now();
  }

  /** Joins all that has been saved so far, by any process. */
  async join(): Promise<void> {
    const { store, follower } = this;
    await this.enter();
    const waiting = await store.unjoined();
    for (let left = waiting; left && left[0] <= waiting![1]; left = await store.unjoined()) {
      const rules = follower.options.settings?.rules;
      await store.write((writer) => joinSome(writer, PARTS_AT_ONCE, follower.settingsHash, rules), "derived", JOINING);
    }
  }

  /** A session is left out if one of its parts has just been removed. */
  async groups(rows: readonly SessionParts[]): Promise<(Group & { id: number })[]> {
    const parts = await this.store.parts(
      rows.flatMap(({ members, hookLog }) => [...members, ...(hookLog ? [hookLog] : [])]),
    );
    const byId = new Map(parts.map((stored) => [stored.id, storedMember(stored, this.follower.settingsHash)]));
    return rows.flatMap(({ id, members, hookLog }) => {
      if (!members.every((part) => byId.has(part))) return [];
      return { id, members: members.map((part) => byId.get(part)!), hookLog: byId.get(hookLog!) };
    });
  }

  async load(rows: readonly SessionParts[]): Promise<Listed[]> {
    const rules = this.follower.options.settings?.rules;
    return (await this.groups(rows)).map((group) => ({ ...joinGroup(group, rules), id: group.id }));
  }

  /** The sessions that began last come first, a few at a time. */
  async *pages(filter: SessionFilter = {}, most = Number.POSITIVE_INFINITY): AsyncGenerator<Listed[]> {
    for (let [left, below] = [most, undefined as number | undefined]; left > 0; left -= SESSIONS_AT_ONCE) {
      const limit = Math.min(left, SESSIONS_AT_ONCE);
      const rows = await this.store.sessions({ ...filter, scopes: this.scopes }, { below, limit });
      yield await this.load(rows);
      if (rows.length < limit) return;
      below = rows.at(-1)!.id;
    }
  }

  async list(filter: SessionFilter, most?: number): Promise<Listed[]> {
    const all: Listed[] = [];
    for await (const page of this.pages(filter, most)) all.push(...page);
    return all;
  }

  async find(key: string): Promise<Listed | undefined> {
    return (await this.list({ tags: [[keyTag(key)]] })).find(({ summary }) => summary.key === key);
  }

  /** The sessions whose own part is one of these. */
  async beginningWith(parts: readonly number[]): Promise<Listed[]> {
    return this.load(
      await this.store.sessionsWithIds(parts.flatMap((part) => this.scopes.map((scope) => part * SCOPES + scope))),
    );
  }

  /** A session's prompts, replies and steps as they are stored, in order. */
  async entries({ members }: Group): Promise<DigestEntry[]> {
    const entries = await Promise.all(members.map(({ held }) => this.store.entries(held.id!)));
    const parts = members.map(({ held }) => held.part);
    const all = entries.flatMap((ofMember, at) => ofMember.map((entry) => inSession(entry, parts, at)));
    return members.length > 1 ? all.sort((a, b) => a.step - b.step) : all;
  }

  async records(filter: SessionFilter, limit: number): Promise<SessionRecord[]> {
    return (await this.store.records({ ...filter, scopes: this.scopes }, { limit })).map(({ record }) => record);
  }

  /** Of all its sessions: `sessions`, `steps STATUS` and `incidents KIND`. */
  async totals(): Promise<Sums> {
    return (await this.store.projectSums(this.scopes)).reduce((all, [, sums]) => addSums(all, sums), {});
  }

  /** History's filter, as the store is asked it. */
  queryOf({ project, since }: HistoryFilter, tags: readonly string[] = []): SessionQuery {
    const all = project === undefined ? tags : [...tags, `by-project:${project}`];
    return { scopes: this.scopes, tags: all.map((tag) => [tag]), after: since };
  }

  async history(filter: HistoryFilter): Promise<HistorySource> {
    const [latest, tallies, projects] = await Promise.all([
      this.records(this.queryOf(filter), LATEST_SESSIONS),
      this.#tallies(filter),
      this.store.projectSums(this.scopes),
    ]);
    return { latest, tallies, projects: [...new Set(projects.map(([project]) => project))].sort() };
  }

  /** Sums are kept by whole days, so the sessions of a day in which the period begins are added one by one. */
  async #tallies(filter: HistoryFilter): Promise<Tally[]> {
    const { project, since } = filter;
    if (since === undefined) return this.store.tallies(this.scopes, undefined, project);
    let first: Tally[] = [];
    const query = { ...this.queryOf(filter), endedBefore: new Date(since - 1).setHours(24, 0, 0, 0) };
    for (let below: number | undefined; query.endedBefore > since; ) {
      const rows = await this.store.records(query, { below, limit: RECORDS_AT_ONCE });
      first = mergeTallies([...first, ...rows.map(({ record }) => tallyOf(record, true))]);
      if (rows.length < RECORDS_AT_ONCE) break;
      below = rows.at(-1)!.id;
    }
    return first.concat(await this.store.tallies(this.scopes, dayOf(since - 1), project));
  }
}
