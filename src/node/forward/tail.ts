import { lstatSync } from "node:fs";
import type { TraceEvent } from "../../trace/events.ts";
import { Narration } from "../../trace/formats/narration.ts";
import { InputError } from "../../trace/input-error.ts";
import type { Inherited } from "../../trace/source.ts";
import { TraceFile } from "../../trace/trace-file.ts";
import { type Opened, openFile, stampOfFile } from "../indexing/media.ts";
import { folderBeside } from "../input/folder-beside.ts";
import { databaseSession, isInDatabase } from "../input/opencode-database.ts";

/** What a file looks like now. */
export interface FileLook {
  stamp: string;
  modified: number;
}

/** Undefined if the file has gone. */
export function lookAt(name: string): FileLook | undefined {
  const stats = isInDatabase(name) ? undefined : lstatSync(name, { throwIfNoEntry: false });
  const stamp = stats?.isFile() ? stampOfFile(stats) : databaseSession(name)?.stamp();
  return stamp && { stamp: Object.values(stamp).join(" "), modified: stamp.modified };
}

/** What a file has gained. */
export interface Gain {
  events: TraceEvent[];
  /** They are all of its events, and do not follow those that were given before. */
  fromStart: boolean;
  format: string;
  warnings: string[];
}

interface Reading {
  file: TraceFile;
  inode: number;
  ends: string;
}

/** One session that a file keeps rewriting, and how many events it has. */
interface Story {
  narration: Narration;
  session: string | undefined;
  length: number;
}

/** A file as events that are only ever added to. Of one that grows, only the new bytes are read. */
export class Tail {
  readonly inherited: Inherited | undefined;
  readonly #name: string;
  #opened: Opened | undefined;
  #events: TraceEvent[] = [];
  #reading: Reading | undefined;
  #story: Story | undefined;
  #hasBegun = false;

  constructor(name: string, inherited: Inherited | undefined) {
    this.#name = name;
    this.inherited = inherited;
  }

  /** Undefined if the file has gone or holds no event, as while it is being written anew. */
  async read(): Promise<Gain | undefined> {
    const opened = openFile(this.#name);
    return opened && this.#read(opened).finally(opened.close);
  }

  async #read(opened: Opened): Promise<Gain | undefined> {
    const { size, inode } = opened.stamp;
    const before = this.#reading;
    const read = before?.file.bytesRead ?? 0;
    const grew = before?.inode === inode && size > read && (await opened.ends(read)) === before.ends;
    const file = grew ? before.file : this.#open();
    this.#opened = opened;
    // A fault that ends the reading is among the file's warnings, and what came before it stands.
    const isWhole = await file.catchUp().then(
      () => true,
      (error) => (error instanceof InputError ? false : Promise.reject(error)),
    );
    const events = this.#events.splice(0);
    const isEmpty = !grew && events.length === 0;
    this.#reading = isWhole && !isEmpty ? { file, inode, ends: await opened.ends(file.bytesRead) } : undefined;
    if (isEmpty) return undefined;
    const gain = { events, fromStart: !grew, format: file.format!.id, warnings: file.warnings };
    const wasRewritten = !grew && this.#hasBegun;
    this.#hasBegun = true;
    return this.#story || wasRewritten ? this.#retell(gain, opened) : gain;
  }

  #open(): TraceFile {
    const name = this.#name;
    const read: Opened["read"] = (offset, length) => this.#opened!.read(offset, length);
    return new TraceFile({ name, read, inherited: this.inherited, cwd: folderBeside(name) }, (event) => {
      this.#events.push(event);
    });
  }

  /** Some agents write a session whole at each step. Only what differs from the last time is passed on. */
  async #retell(gain: Gain, opened: Opened): Promise<Gain | undefined> {
    const { events, fromStart } = gain;
    const before = this.#story;
    const session = before ? before.session : events[0]!.session;
    if (events.some((event) => event.session !== session || event.type === "replay" || event.type === "checkpoint")) {
      this.#story = undefined;
      if (fromStart) return gain;
      this.#reading = undefined;
      return this.#read(opened);
    }
    const narration = before?.narration ?? new Narration((event) => this.#events.push(event), session);
    const from = fromStart ? 0 : before!.length;
    narration.retell(from, events);
    this.#story = { narration, session, length: from + events.length };
    return { ...gain, events: this.#events.splice(0), fromStart: !before };
  }
}
