import { setImmediate as breathe } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { learnerOf } from "../../masking/learner.ts";
import { byAncestor } from "../../session/family.ts";
import { messageOf } from "../../trace/input-error.ts";
import { cutOf } from "../../trace/source.ts";
import { jobsUnder } from "../indexing/jobs.ts";
import type { Identity } from "./identity.ts";
import { type Awake, type AwakeFile, isQuiet, type Known, restIfQuiet, wake } from "./known.ts";
import { Sender } from "./sender.ts";
import { type Gain, lookAt, Tail } from "./tail.ts";
import { Rejected, type Uplink } from "./uplink.ts";

/** How often sessions that have become quiet are let go. */
const SWEEP_MS = 60_000;

/** Which sessions are sent. */
export interface Selection {
  /** Sessions that last changed before this time are left out. */
  since: number;
  /** Each is sent as it stands when its turn comes, and not followed. */
  once: boolean;
}

/**
 * Brings the server up to date with the files that it is told of, the latest first. Nothing is sent until the masker has
 * learnt all that the session's family had written when it was read.
 */
export class Forwarder {
  readonly sender: Sender;
  readonly #link: Uplink;
  readonly #identity: Identity;
  readonly #selection: Selection;
  readonly #warn: (message: string) => void;
  readonly #jobs = jobsUnder({}, true);
  readonly #known = new Map<string, Known>();
  /** Files whose position the server has not been asked for. */
  readonly #unasked = new Set<Known>();
  readonly #unsurveyed = new Set<Known>();
  readonly #behind = new Set<Known>();
  /** The latest is last. It may hold files that are no longer behind, and is made anew when one falls behind. */
  #queue: Known[] | undefined;
  #sweptAt = Date.now();

  constructor(link: Uplink, identity: Identity, selection: Selection, warn: (message: string) => void) {
    this.sender = new Sender(link, identity);
    this.#link = link;
    this.#identity = identity;
    this.#selection = selection;
    this.#warn = warn;
  }

  /** The files that could not be sent. */
  get failures(): number {
    return [...this.#known.values()].filter(({ problem }) => problem).length;
  }

  /** The names of the files that are likely to change again. */
  recent(): string[] {
    return [...this.#known.values()].flatMap((known) => (isQuiet(known) ? [] : known.name));
  }

  /** A file may have come, changed or gone. The server keeps what it has of one that has gone. */
  notice(name: string): void {
    const look = lookAt(name);
    let known = this.#known.get(name);
    if (!look) {
      for (const waiting of [this.#unasked, this.#unsurveyed, this.#behind]) waiting.delete(known!);
      this.#known.delete(name);
      return;
    }
    if (known?.stamp === look.stamp) return;
    if (!known) {
      known = { name, ...look, file: this.#identity.fileOf(name), position: null };
      this.#known.set(name, known);
      this.#unasked.add(known);
    }
    Object.assign(known, look);
    this.#unsurveyed.add(known);
    const { since, once } = this.#selection;
    if (known.modified >= since && !(once && known.hadTurn)) this.#fallBehind(known);
  }

  /** Sends one session that the server is behind on. False if there was none. */
  async step(): Promise<boolean> {
    if (Date.now() - this.#sweptAt > SWEEP_MS) {
      this.#sweptAt = Date.now();
      restIfQuiet(this.#known.values());
    }
    await this.#ask();
    await this.#survey();
    const next = this.#latestBehind();
    if (!next) return false;
    if (!this.#unasked.has(next)) await this.#sendFamilyOf(next);
    restIfQuiet(next.family ?? [next]);
    return true;
  }

  #fallBehind(known: Known): void {
    this.#behind.add(known);
    this.#queue = undefined;
  }

  #latestBehind(): Known | undefined {
    this.#queue ??= [...this.#behind].sort((a, b) => b.modified - a.modified).reverse();
    while (this.#queue.length > 0 && !this.#behind.has(this.#queue.at(-1)!)) this.#queue.pop();
    return this.#queue.at(-1);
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

  /** Finds whose the changed files are, and what forks copied from their originals, as the local server does. */
  async #survey(): Promise<void> {
    const due = [...this.#unsurveyed].filter((known) => !this.#unasked.has(known));
    for (const known of due) this.#unsurveyed.delete(known);
    const heads = await this.#jobs.heads(due.map(({ name }) => name));
    const changed = due.filter((known, at) => {
      const before = known.head;
      // A file that is being written anew is empty for a moment, and keeps its family.
      if (heads[at]!.format) known.head = heads[at];
      // A file can become open after it was sent, and the server's position does not say so.
      return !known.isCompared || known.inherited?.open || !isDeepStrictEqual(known.head, before);
    });
    if (changed.length === 0) return;
    const all = [...this.#known.values()].filter(({ head }) => head);
    for (const kin of byAncestor(all.map((known) => ({ ...known.head!, known })))) {
      const family = kin.map(({ known }) => known);
      for (const known of family) known.family = family;
    }
    const unsent = new Set(changed.flatMap((known) => (known.done === known.stamp ? [] : known.name)));
    for (const known of changed) known.isCompared ||= unsent.has(known.name);
    for (const { name, inherited } of await this.#jobs.copies({ files: all, changed: unsent })) {
      const known = this.#known.get(name);
      if (!known) continue;
      if (known.position && cutOf(inherited) !== cutOf(known.inherited)) this.#fallBehind(known);
      known.inherited = inherited;
    }
  }

  #isPresent(known: Known): boolean {
    return this.#known.get(known.name) === known;
  }

  #lookAgain(family: Known[], awake: Awake): void {
    for (const known of family) {
      try {
        this.notice(known.name);
      } catch (error) {
        this.#failed(known, awake, error);
      }
    }
  }

  async #sendFamilyOf(next: Known): Promise<void> {
    const family = (next.family ?? [next]).filter((known) => this.#isPresent(known));
    const awake = wake(family);
    this.#lookAgain(family, awake);
    for (const known of family) {
      this.#behind.delete(known);
      known.hadTurn = true;
    }
    const looks = family.map(({ stamp, modified, inherited }) => ({ stamp, modified, inherited }));
    // All are opened in one moment. Read in turn, a later one could use a secret that an earlier one has gained since.
    const gains = await Promise.all(
      family.map((known) => this.#read(known, awake).catch((error) => this.#failed(known, awake, error))),
    );
    for (const [at, known] of family.entries()) gains[at]?.events.forEach(awake.files.get(known)!.learn);

    // What was read may be newer than the survey, and show other kin. A whole turn of the event loop brings word of them.
    await breathe().then(breathe);
    this.#lookAgain(family, awake);
    await this.#ask();
    await this.#survey();
    const isCutAlike = family.every((known, at) => cutOf(known.inherited) === cutOf(looks[at]!.inherited));
    const families = new Set(family.map((known) => known.family ?? []));
    const isWhole = [...families].flat().every((known) => family.includes(known) || !this.#isPresent(known));

    for (const [at, known] of family.entries()) {
      const gain = gains[at];
      try {
        if (gain && !(isWhole && isCutAlike && (await this.sender.send(known, gain, awake.masker, looks[at]!)))) {
          awake.files.delete(known);
          if (this.#isPresent(known)) this.#fallBehind(known);
          continue;
        }
        if (gain) known.problem = undefined;
        known.done = looks[at]!.stamp;
      } catch (error) {
        this.#failed(known, awake, error);
      }
    }
  }

  /** Reads what a file has gained up to the moment of the call. */
  async #read(known: Known, { masker, files }: Awake): Promise<Gain | undefined> {
    const before = files.get(known);
    const state: AwakeFile =
      before && cutOf(before.tail.inherited) === cutOf(known.inherited)
        ? before
        : { tail: new Tail(known.name, known.inherited), learn: learnerOf(masker), warned: new Set() };
    files.set(known, state);
    if (state.stamp === known.stamp) return undefined;
    state.stamp = known.stamp;
    const gain = await state.tail.read();
    // What a fork copied is not sent, but may name a secret that the fork goes on to use.
    if (state.tail.inherited?.records && (state !== before || gain?.fromStart))
      (await new Tail(known.name, undefined).read())?.events.forEach(learnerOf(masker));
    if (!gain) return undefined;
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
