import { setImmediate as breathe } from "node:timers/promises";
import { learnerOf } from "../../masking/learner.ts";
import { Masker } from "../../masking/masker.ts";
import type { SessionSummary } from "../../session/session.ts";
import { InputError } from "../../trace/input-error.ts";
import { Recent } from "../../trace/recent.ts";
import { TraceFile } from "../../trace/trace-file.ts";
import type { Wall } from "./wall.ts";

/** Sessions whose maskers are kept. One that was dropped reads its files again. */
const SESSIONS_KEPT = 32;
/** About ten milliseconds of searching. Between slices, the server answers requests. */
const SLICE_BYTES = 128 * 1024;

interface Reading {
  masker: Masker;
  /** By the id that names a file's content. */
  files: Map<string, TraceFile>;
  /** Readings of one file must not overlap. */
  done: Promise<unknown>;
}

/**
 * The maskers of followed sessions. The wall keeps no text, so a session's files are searched for secrets when a text
 * of it is first to leave, and after that only as far as they have grown.
 */
export class Maskers {
  readonly #wall: Wall;
  readonly #readings = new Recent<Reading>(SESSIONS_KEPT);

  constructor(wall: Wall) {
    this.#wall = wall;
  }

  /** Rejects if a file cannot be read to its end, since a secret might then be missed. */
  of(session: SessionSummary): Promise<Masker> {
    const reading = this.#readings.get(session.key) ?? {
      masker: new Masker(),
      files: new Map(),
      done: Promise.resolve(),
    };
    this.#readings.set(session.key, reading);
    const caughtUp = reading.done.then(() => this.#catchUp(session, reading));
    reading.done = caughtUp.catch(() => reading.files.clear());
    return caughtUp;
  }

  async #catchUp(session: SessionSummary, reading: Reading): Promise<Masker> {
    const before = reading.files;
    reading.files = new Map();
    for (const { name, url } of session.following!.files!) {
      const id = url.slice(url.lastIndexOf("/") + 1);
      const read = async (offset: number, length: number): Promise<Uint8Array> => {
        await breathe();
        const bytes = await this.#wall.range(id, offset, Math.min(length, SLICE_BYTES));
        if (!bytes || (offset === 0 && bytes.length === 0)) throw new InputError(`${name} has changed or gone`);
        return bytes;
      };
      const file = before.get(id) ?? new TraceFile({ name, read }, learnerOf(reading.masker));
      reading.files.set(id, file);
      await file.catchUp();
    }
    return reading.masker;
  }
}
