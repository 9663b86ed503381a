import { DEFAULT_SETTINGS, type Settings } from "../src/monitor/settings.ts";
import { Family, type Problem } from "../src/session/family.ts";
import { type Session, type SessionSummary, summaryOf } from "../src/session/session.ts";
import { InputError } from "../src/trace/input-error.ts";
import { analysedSourceOf, type Input } from "./inputs.ts";

/** The whole present state of one family of files. */
export interface Update {
  sessions: SessionSummary[];
  problems: Problem[];
  bytesRead: number;
  /** Everything that the files hold now has been analysed. */
  done: boolean;
}

/** How an update reaches the page: on the worker's own port, since a channel for each family costs more than a small file. */
export interface UpdateMessage {
  name: string;
  /** Tells this opening of the family from an earlier one. */
  ticket: number;
  update: Update;
}

/** While loading, updates are this far apart, or ten times what the last one cost if that is longer. */
const UPDATE_INTERVAL_MS = 750;
/** A file shorter than this is whole in a few milliseconds, so a part of it is not worth showing. */
const FIRST_UPDATE_BYTES = 100_000;

let settings: Settings = DEFAULT_SETTINGS;
const opened = new Map<string, OpenFamily>();
const sessions = new Map<string, Session>();

/** A family of files that this worker has open, with the page's listener for it. */
class OpenFamily {
  readonly #inputs = new Map<string, Input>();
  readonly #listener: (update: Update) => void;
  #family: Family | undefined;
  #keys: string[] = [];
  #reading: Promise<void> = Promise.resolve();
  #nextUpdate = 0;

  constructor(listener: (update: Update) => void) {
    this.#listener = listener;
  }

  /** Reads these files from their start, and the family's others from where they were left, if they can grow. */
  read(inputs: readonly Input[]): Promise<void> {
    for (const input of inputs) this.#inputs.set(input.name, input);
    const all = [...this.#inputs.values()];
    const growing = all.some((input) => !("blob" in input));
    const known = growing ? this.#family : undefined;
    const family = known ?? new Family([], { settings, keep: "text" });
    this.#family = family;
    const next = async (): Promise<void> => {
      for (const input of known ? inputs : all) family.add(analysedSourceOf(input));
      await family.read({ growing, onProgress: () => this.#progress(family) });
      if (family !== this.#family) return;
      this.#publish(family, true);
      // Its Monitors take more memory than a short session's steps, and have nothing more to see.
      if (!growing) this.#family = undefined;
    };
    this.#reading = this.#reading.then(next, next);
    return this.#reading;
  }

  restart(): Promise<void> {
    this.#family = undefined;
    return this.read([]);
  }

  close(): void {
    this.#family = undefined;
    for (const key of this.#keys) sessions.delete(key);
  }

  #progress(family: Family): boolean {
    if (family !== this.#family) return false;
    if (family.bytesRead > FIRST_UPDATE_BYTES && performance.now() >= this.#nextUpdate) this.#publish(family, false);
    return true;
  }

  #publish(family: Family, done: boolean): void {
    const start = performance.now();
    for (const key of this.#keys) sessions.delete(key);
    const listed = family.sessions().map((session) => {
      sessions.set(session.key, session);
      return summaryOf(session);
    });
    this.#keys = listed.map(({ key }) => key);
    this.#listener({ sessions: listed, problems: family.problems, bytesRead: family.bytesRead, done });
    const end = performance.now();
    // After the first complete update, send no partial ones: they would replace whole sessions on screen.
    if (done) this.#nextUpdate = Number.POSITIVE_INFINITY;
    else if (listed.some(({ steps }) => steps > 0)) {
      this.#nextUpdate = end + Math.max(UPDATE_INTERVAL_MS, 10 * (end - start));
    }
  }
}

/** Analyses one family under a name of the page's choosing, and posts updates as results come. */
export function open(name: string, inputs: Input[], ticket: number): Promise<void> {
  close(name);
  const family = new OpenFamily((update) => postMessage({ name, ticket, update } satisfies UpdateMessage));
  opened.set(name, family);
  return family.read(inputs);
}

/** The family's files have grown. `fresh` are files that are new to it, or were truncated or rewritten. */
export async function grew(name: string, fresh: Input[] = []): Promise<void> {
  await opened.get(name)?.read(fresh);
}

/** Forgets a family, and cancels its loading. */
export function close(name: string): void {
  opened.get(name)?.close();
  opened.delete(name);
}

/** Analyses everything that is open again, under new settings. */
export async function configure(next: Settings): Promise<void> {
  settings = next;
  for (const family of [...opened.values()]) await family.restart();
}

export function currentSettings(): Settings {
  return settings;
}

export function sessionOf(key: string): Session {
  const session = sessions.get(key);
  if (!session) throw new InputError("That session is no longer open");
  return session;
}
