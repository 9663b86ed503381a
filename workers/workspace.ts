import { DEFAULT_SETTINGS, type Settings } from "../src/monitor/settings.ts";
import { Family, type Problem } from "../src/session/family.ts";
import { type Session, type SessionSummary, summaryOf } from "../src/session/session.ts";
import { InputError } from "../src/trace/input-error.ts";
import { analysedSourceOf, type Input } from "./inputs.ts";

/** The whole present state of one family of files. */
export interface Update {
  sessions: SessionSummary[];
  problems: Problem[];
  /** Everything that the files hold now has been analysed. */
  done: boolean;
}

/** How far a family has been read, and now and then its state. */
interface Report {
  bytesRead: number;
  update?: Update;
}

/** Reports go by the worker's own port, since a channel for each family costs as much as analysing a small file. */
export interface ReportMessage extends Report {
  name: string;
  /** Tells this opening of the family from an earlier one. */
  ticket: number;
}

const REPORT_INTERVAL_MS = 250;
/** An update makes the page draw the session again. While loading, they are this far apart, or further if they are dear. */
const UPDATE_INTERVAL_MS = 2000;
const PAUSE_PER_COST = 30;
/** A file shorter than this is whole in a few milliseconds, so a part of it is not worth showing. */
const FIRST_UPDATE_BYTES = 100_000;

let settings: Settings = DEFAULT_SETTINGS;
const opened = new Map<string, OpenFamily>();
const sessions = new Map<string, Session>();

/** A family of files that this worker has open, with the page's listener for it. */
class OpenFamily {
  readonly #inputs = new Map<string, Input>();
  readonly #listener: (report: Report) => void;
  #family: Family | undefined;
  #keys: string[] = [];
  #reading: Promise<void> = Promise.resolve();
  #nextReport = 0;
  #nextUpdate = 0;

  constructor(listener: (report: Report) => void) {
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
    const [now, { bytesRead }] = [performance.now(), family];
    if (bytesRead <= FIRST_UPDATE_BYTES) return true;
    if (now >= this.#nextUpdate) this.#publish(family, false);
    else if (now >= this.#nextReport) this.#report({ bytesRead });
    return true;
  }

  #report(report: Report): void {
    this.#nextReport = performance.now() + REPORT_INTERVAL_MS;
    this.#listener(report);
  }

  #publish(family: Family, done: boolean): void {
    const start = performance.now();
    for (const key of this.#keys) sessions.delete(key);
    const listed = family.sessions().map((session) => {
      sessions.set(session.key, session);
      return summaryOf(session);
    });
    this.#keys = listed.map(({ key }) => key);
    this.#report({ bytesRead: family.bytesRead, update: { sessions: listed, problems: family.problems, done } });
    const end = performance.now();
    // After the first complete update, send no partial ones: they would replace whole sessions on screen.
    if (done) this.#nextUpdate = Number.POSITIVE_INFINITY;
    else if (listed.some(({ steps }) => steps > 0)) {
      this.#nextUpdate = end + Math.max(UPDATE_INTERVAL_MS, PAUSE_PER_COST * (end - start));
    }
  }
}

/** Analyses one family under a name of the page's choosing, and posts reports as results come. */
export function open(name: string, inputs: Input[], ticket: number): Promise<void> {
  close(name);
  const family = new OpenFamily((report) => postMessage({ name, ticket, ...report } satisfies ReportMessage));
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
