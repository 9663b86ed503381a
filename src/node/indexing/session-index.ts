import { EventEmitter } from "node:events";
import { Catalogue } from "./catalogue.ts";
import { coalesced } from "./coalesced.ts";
import type { FollowedFile } from "./followed-file.ts";
import type { Follower } from "./follower.ts";
import { type Group, groupsOf, type Indexed, joinGroup, type Member, memberOf } from "./groups.ts";
import { counterpart, namesOf } from "./kin.ts";

/** This many of the latest sessions stay on the wall when they have finished. */
const LATEST = 24;

/** What this process has read of a file. It stands in for what the store has, which may be behind. */
interface Reading {
  sessions: FollowedFile["sessions"];
  gone: boolean;
  members: Member[];
  /** The names of its members' kin. */
  kin: string[];
  /** `new`: its stored kin are still to be loaded. `joined`: it is at rest, and the store has caught up. */
  stage: "new" | "shown" | "joined";
}

const keyOf = ({ members }: Group): string => members[0]!.held.part.summary.key;

/**
 * The sessions that are live or recent, each counted once: those of the files that this process is reading, and those
 * that the store has from any process. The catalogue has all the others.
 */
export class SessionIndex extends EventEmitter<{ session: [Indexed]; removed: [key: string]; loaded: [] }> {
  readonly follower: Follower;
  readonly catalogue: Catalogue;
  /** At the last `sync`: how many files were still to be read, how many had been, and how many sessions were stored. */
  progress = { unread: 1, read: 0, stored: 0 };
  /** It holds the sessions that were live at any time since then. */
  liveSince = Date.now();
  readonly #sessions = new Map<string, Indexed>();
  readonly #readings = new Map<FollowedFile, Reading>();
  readonly #changedFiles = new Map<FollowedFile, FollowedFile["sessions"]>();
  /** By the id of their row. One whose parts are all being read here has no members. */
  #stored = new Map<number, { version: number; members: Member[] }>();
  #groups = new Map<string, Group>();
  readonly #changedGroups = new Set<Group>();
  #isReshaped = false;

  constructor(follower: Follower) {
    super();
    this.follower = follower;
    this.catalogue = new Catalogue(follower);
    follower.on("change", (file) => {
      // A file that comes to rest lets go of its sessions, so they are taken now.
      const isTaken = this.#readings.has(file) || this.#changedFiles.has(file);
      if (file.active || (isTaken && file.sessions.size > 0)) this.#changedFiles.set(file, file.sessions);
    });
  }

  /** How many files have changed since it last caught up. */
  get behind(): number {
    return this.#changedFiles.size;
  }

  /** By key. */
  sessions(): ReadonlyMap<string, Indexed> {
    if (this.#takeChanges()) this.load().catch((error) => this.follower.failed(error));
    if (this.#isReshaped) this.#regroup();
    const rules = this.follower.options.settings?.rules;
    const changed = [...this.#changedGroups].filter((group) => this.#groups.get(keyOf(group)) === group);
    this.#changedGroups.clear();
    const joined = changed.map((group) => joinGroup(group, rules));
    for (const session of joined.sort((a, b) => b.summary.updatedAt! - a.summary.updatedAt!)) {
      this.#sessions.set(session.summary.key, session);
      this.emit("session", session);
    }
    return this.#sessions;
  }

  /** The member that a file which is being read has for a session. */
  memberIn(file: FollowedFile, session: string): Member | undefined {
    this.sessions();
    return this.#readings.get(file)?.members.find(({ id }) => id === session);
  }

  /** Resolves once a file that has just been read is among the sessions. */
  async shown(file: FollowedFile): Promise<void> {
    this.sessions();
    if (this.#readings.get(file)?.stage === "new") await this.load();
  }

  /** Whether one of `sessions` stands for this row of the catalogue. */
  holds(row: number): boolean {
    return this.#stored.has(row);
  }

  /** Takes up the rows that have changed, come or gone. */
  readonly load = coalesced(async () => {
    this.#takeChanges();
    const readings = [...this.#readings].map(([file, reading]) => ({ file, reading, stage: reading.stage }));
    const staying = readings.flatMap(({ reading, stage }) => (stage === "joined" ? [] : reading));
    const stored = await this.#loadRows(staying);
    this.#isReshaped ||=
      stored.size !== this.#stored.size || [...stored].some(([id, row]) => row !== this.#stored.get(id));
    this.#stored = stored;
    for (const { file, reading, stage } of readings) {
      if (stage === "shown" || reading.stage !== stage) continue;
      if (stage === "joined") this.#readings.delete(file);
      reading.stage = "shown";
      this.#isReshaped = true;
    }
    if (this.#isReshaped) this.emit("loaded");
  });

  /** Joins what has been saved, and loads it. A store that cannot be written still gives what it has. */
  readonly sync = coalesced(async () => {
    const { unread, read } = this.follower;
    this.#takeChanges();
    const rested = [...this.#readings].flatMap(([file, reading]) =>
      file.active ? [] : [[reading, reading.sessions] as const],
    );
    try {
      await this.catalogue.join();
      for (const [reading, sessions] of rested) if (reading.sessions === sessions) reading.stage = "joined";
    } catch (error) {
      this.follower.failed(error);
    }
    await this.load();
    this.progress = { unread, read, stored: (await this.catalogue.totals()).sessions?.[0] ?? 0 };
    this.emit("loaded");
  });

  /** Brings the catalogue up to date with all that has been read. */
  async flush(): Promise<Catalogue> {
    await this.follower.save();
    await this.sync();
    return this.catalogue;
  }

  async #loadRows(readings: readonly Reading[]): Promise<Map<number, { version: number; members: Member[] }>> {
    const { store, scopes } = this.catalogue;
    const kin = [...new Set(readings.flatMap((reading) => reading.kin))];
    const versions = await store.currentSessions({ scopes, liveAt: this.liveSince, latest: LATEST, kin });
    const read = new Set(readings.flatMap(({ members }) => members.map(({ held }) => held.id)));
    const rows = new Map([...this.#stored].filter(([id, { version }]) => versions.get(id) === version));
    const changed = await store.sessionsWithIds([...versions.keys()].filter((id) => !rows.has(id)));
    const needed = changed.filter(({ members, hookLog }) =>
      [...members, hookLog ?? members[0]].some((id) => !read.has(id)),
    );
    // No row has this version, so these are looked at again, and loaded once their files have come to rest.
    for (const { id } of changed)
      rows.set(id, this.#stored.get(id)?.version === 0 ? this.#stored.get(id)! : { version: 0, members: [] });
    for (const { id, members, hookLog } of await this.catalogue.groups(needed)) {
      rows.set(id, { version: versions.get(id)!, members: hookLog ? [...members, hookLog] : members });
    }
    return rows;
  }

  /** Says whether any file has been seen for the first time. */
  #takeChanges(): boolean {
    const before = this.#readings.size;
    for (const [file, sessions] of this.#changedFiles) {
      if (sessions.size > 0 || this.#readings.has(file)) this.#take(file, sessions);
    }
    this.#changedFiles.clear();
    return this.#readings.size > before;
  }

  #take(file: FollowedFile, sessions: FollowedFile["sessions"]): void {
    const reading = this.#readings.get(file) ?? { sessions, gone: file.gone, members: [], kin: [], stage: "new" };
    this.#readings.set(file, reading);
    reading.sessions = sessions;
    if (reading.stage === "joined") reading.stage = "shown";
    const before = reading.gone === file.gone ? reading.members : [];
    const members = Array.from(sessions.values(), (held, at) =>
      before[at]?.held === held ? before[at] : memberOf(file, held),
    );
    const isSame = (old: Member, at: number): boolean => {
      const { identity, id, parent, held } = members[at]!;
      // Whether a sub-agent's file is shown alone depends on its having steps.
      const stays = held === old.held || (!old.hasTwin && old.group !== undefined);
      return stays && identity === old.identity && id === old.id && parent === old.parent;
    };
    if (reading.gone !== file.gone || before.length !== members.length || !before.every(isSame)) {
      Object.assign(reading, { gone: file.gone, members, kin: members.flatMap(namesOf).map(counterpart) });
      this.#isReshaped = true;
      return;
    }
    before.forEach((member, at) => {
      if (member.group && (member.held !== members[at]!.held || !file.active)) this.#changedGroups.add(member.group);
      member.held = members[at]!.held;
    });
  }

  #regroup(): void {
    this.#isReshaped = false;
    // A log that has come to rest and is read again is a new file under the same name. The later one stands.
    const read = new Map<string, Member[]>();
    for (const [{ name }, { stage, members }] of this.#readings) if (stage !== "new") read.set(name, members);
    const stored = new Map(
      [...this.#stored.values()].flatMap(({ members }) => members.map((one) => [one.held.id, one])),
    );
    const all = [...[...stored.values()].filter(({ file }) => !read.has(file.name)), ...[...read.values()].flat()];
    const before = this.#groups;
    this.#groups = new Map();
    const groups = groupsOf(all).map((group) => {
      const old = before.get(keyOf(group));
      const same =
        old?.members.length === group.members.length && group.members.every((member) => member.group === old);
      if (same && old.hookLog === group.hookLog) return old;
      this.#changedGroups.add(group);
      return group;
    });
    for (const member of all) member.group = undefined;
    for (const group of groups) {
      if (group.hookLog) group.hookLog.group = group;
      for (const member of group.members) member.group = group;
      this.#groups.set(keyOf(group), group);
    }
    for (const key of before.keys())
      if (!this.#groups.has(key) && this.#sessions.delete(key)) this.emit("removed", key);
  }
}
