import { setImmediate as breathe } from "node:timers/promises";
import { learnerOf } from "../../masking/learner.ts";
import { Masker } from "../../masking/masker.ts";
import { byAncestor } from "../../session/family.ts";
import type { Head } from "../../session/head.ts";
import type { TraceEvent } from "../../trace/events.ts";
import { messageOf } from "../../trace/input-error.ts";
import type { Inherited } from "../../trace/source.ts";
import { jobsUnder } from "../indexing/jobs.ts";
import type { Identity } from "./identity.ts";
import { type Outgoing, Sender } from "./sender.ts";
import { type Gain, Tail } from "./tail.ts";
import { Rejected, type Uplink } from "./uplink.ts";

/** A session that has been quiet for this long leaves memory, and is read from its start if it goes on. */
const REST_AFTER_MS = 60 * 60_000;

/** Paths stay absolute, since the analysis reads one under `~` as a sign that the agent has left its project. */
const HOME = "/home/user";

/** What a file looks like now. */
export interface FileLook {
  stamp: string;
  modified: number;
}

interface Known extends FileLook, Outgoing {
  name: string;
  head?: Head | undefined;
  inherited?: Inherited | undefined;
  /** Its session's own file, and those of the sub-agents. */
  family?: Known[];
  /** The stamp up to which it has been dealt with. */
  done?: string | undefined;
  problem?: string | undefined;
}

/** A family that is in memory. One masker learns from all its files, since one may show a secret that another uses. */
interface Awake {
  masker: Masker;
  files: Map<Known, { tail: Tail; learn(event: TraceEvent): void; stamp?: string; warned: Set<string> }>;
}

/** Brings the server up to date with the files that it is told of, the latest first. */
export class Forwarder {
  readonly sender: Sender;
  readonly #link: Uplink;
  readonly #identity: Identity;
  /** A session is sent once one of its files has changed after this time. */
  readonly #since: number;
  readonly #warn: (message: string) => void;
  readonly #jobs = jobsUnder({}, true);
  readonly #known = new Map<string, Known>();
  /** Files whose position the server has not been asked for. */
  readonly #unasked = new Set<Known>();
  readonly #unsurveyed = new Set<Known>();
  readonly #behind = new Set<Known>();
  /** By the session's own file. */
  readonly #awake = new Map<Known, Awake>();

  constructor(link: Uplink, identity: Identity, since: number, warn: (message: string) => void) {
    this.sender = new Sender(link, identity);
    this.#link = link;
    this.#identity = identity;
    this.#since = since;
    this.#warn = warn;
  }

  /** The files that could not be sent. */
  get failures(): number {
    return [...this.#known.values()].filter(({ problem }) => problem).length;
  }

  /** The names of the files that are likely to change again. */
  recent(): string[] {
    const since = Date.now() - REST_AFTER_MS;
    return [...this.#known.values()].flatMap(({ name, modified }) => (modified > since ? name : []));
  }

  /** A file looks like this now or, with no look, has gone. The server keeps what it has of it. */
  notice(name: string, look: FileLook | undefined): void {
    let known = this.#known.get(name);
    if (!look) {
      this.#known.delete(name);
      return;
    }
    if (!known) {
      known = { name, ...look, file: this.#identity.fileOf(name), position: null };
      this.#known.set(name, known);
      this.#unasked.add(known);
    }
    Object.assign(known, look);
    if (known.stamp === known.done) return;
    if (known.modified >= this.#since) this.#behind.add(known);
    if (!known.head?.format || known.inherited?.open) this.#unsurveyed.add(known);
  }

  /** Sends one session that the server is behind on. False if there was none. */
  async step(): Promise<boolean> {
    for (const [own, { files }] of this.#awake) {
      if ([...files.keys()].every(({ modified }) => Date.now() - modified > REST_AFTER_MS)) this.#awake.delete(own);
    }
    await this.#ask();
    await this.#survey();
    const next = [...this.#behind].reduce<Known | undefined>(
      (a, b) => (a && a.modified >= b.modified ? a : b),
      undefined,
    );
    if (!next) return false;
    // One that was noticed a moment ago has its turn once it has been asked for and surveyed.
    const family = (next.family ?? [next]).filter((each) => !this.#unasked.has(each));
    if (family.includes(next)) await this.#sendFamily(family);
    await breathe();
    return true;
  }

  async #ask(): Promise<void> {
    const asked = [...this.#unasked];
    if (asked.length === 0) return;
    const positions = await this.#link.positions(asked.map(({ file }) => file));
    for (const [at, known] of asked.entries()) {
      const position = positions[at]!;
      Object.assign(known, { position, done: position?.stamp, inherited: position?.inherited });
      this.#unasked.delete(known);
      if (known.done === known.stamp) this.#behind.delete(known);
    }
  }

  /** Finds whose the new files are, and what forks copied from their originals, as the local server does. */
  async #survey(): Promise<void> {
    const changed = [...this.#unsurveyed].filter((known) => !this.#unasked.has(known));
    if (changed.length === 0) return;
    for (const known of changed) this.#unsurveyed.delete(known);
    const heads = await this.#jobs.heads(changed.map(({ name }) => name));
    for (const [at, known] of changed.entries()) known.head = heads[at];
    const all = [...this.#known.values()].filter(({ head }) => head?.format);
    for (const kin of byAncestor(all.map((known) => ({ ...known.head!, known })))) {
      const family = kin.map(({ known }) => known);
      for (const known of family) known.family = family;
    }
    const unsent = new Set(changed.flatMap((known) => (known.done === known.stamp ? [] : known.name)));
    for (const [name, inherited] of await this.#jobs.copies({ files: all, changed: unsent })) {
      const known = all.find((each) => each.name === name)!;
      // What was copied from a transcript that has gone is still counted in that session.
      if (inherited.records < (known.inherited?.records ?? 0)) continue;
      if (known.position && !isSameCut(inherited, known.inherited)) this.#behind.add(known);
      known.inherited = inherited;
    }
  }

  async #sendFamily(family: Known[]): Promise<void> {
    const awake: Awake = this.#awake.get(family[0]!) ?? { masker: new Masker(HOME), files: new Map() };
    this.#awake.set(family[0]!, awake);
    const gains: [Known, Gain, FileLook][] = [];
    for (const known of family) {
      const { stamp, modified } = known;
      this.#behind.delete(known);
      known.done = stamp;
      const gain = await this.#read(known, awake).catch((error) => this.#failed(known, awake, error));
      if (gain) gains.push([known, gain, { stamp, modified }]);
    }
    for (const [known, gain, look] of gains) {
      try {
        const isTaken = await this.sender.send(known, gain, awake.masker, { ...look, inherited: known.inherited });
        known.problem = undefined;
        if (isTaken) continue;
        awake.files.delete(known);
        this.#behind.add(known);
      } catch (error) {
        this.#failed(known, awake, error);
      }
    }
  }

  /** Reads what a file has gained, and learns its secrets. */
  async #read(known: Known, { masker, files }: Awake): Promise<Gain | undefined> {
    let state = files.get(known);
    if (!state || !isSameCut(state.tail.inherited, known.inherited)) {
      state = { tail: new Tail(known.name, known.inherited), learn: learnerOf(masker), warned: new Set() };
      files.set(known, state);
      // What a fork copied is not sent, but may name a secret that the fork goes on to use.
      if (known.inherited) (await new Tail(known.name, undefined).read())?.events.forEach(learnerOf(masker));
    }
    if (state.stamp === known.stamp) return undefined;
    state.stamp = known.stamp;
    const gain = await state.tail.read();
    if (!gain) return undefined;
    gain.events.forEach(state.learn);
    const { warned } = state;
    if (gain.fromStart) warned.clear();
    return { ...gain, warnings: gain.warnings.filter((warning) => !warned.has(warning) && warned.add(warning)) };
  }

  /** One bad file never stops the others. It is tried again when it changes, and at the next start. */
  #failed(known: Known, awake: Awake, error: unknown): undefined {
    if (error instanceof Rejected) throw error;
    if (known.problem !== messageOf(error)) this.#warn(`${known.name} was not sent: ${messageOf(error)}`);
    known.problem = messageOf(error);
    awake.files.delete(known);
  }
}

function isSameCut(one: Inherited | undefined, other: Inherited | undefined): boolean {
  return one?.records === other?.records && one?.session === other?.session;
}
