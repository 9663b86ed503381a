import type { SessionPart } from "../../session/part.ts";
import type { Recorder } from "../../session/recorder.ts";
import type { StoredPart } from "../store/session-store.ts";
import type { StoreReader } from "../store/store.ts";
import { partOf } from "./reading.ts";

type Activity = Pick<StoredPart, "changedAt" | "grew">;

function progressOf({ summary }: SessionPart): string {
  return [summary.steps, summary.statuses.pending, summary.turn, summary.updatedAt].join();
}

/** One session of one file, at one moment. A change makes a new one. */
export class Held {
  readonly changedAt: number;
  readonly grew: boolean;
  /** Its part's id in the store, once it is saved. */
  id: number | undefined;
  /** The Recorder's version and the file's warnings, which can change without an event. */
  readonly version: string | undefined;
  #origin: Recorder | SessionPart;
  /** A worktree may be gone by the time that its session is read again. */
  readonly #repository: string | undefined;

  /** `activity` is that of the file. It counts for the session unless that stands where it stood `before`. */
  constructor(origin: Recorder | SessionPart, activity: Activity, before?: Held, version?: string) {
    this.#origin = origin;
    this.id = before?.id;
    this.version = version;
    const seenLive = version !== undefined && before?.version !== undefined && activity.grew;
    if (before) this.#repository = before.#knownRepository;
    const still = before && !seenLive && progressOf(before.part) === progressOf(this.part);
    ({ changedAt: this.changedAt, grew: this.grew } = still ? before : activity);
  }

  get #knownRepository(): string | undefined {
    return "take" in this.#origin ? this.#repository : this.part.summary.repository;
  }

  /** A live session's part is worked out when it is first asked for, and not at every step. */
  get part(): SessionPart {
    if ("take" in this.#origin) this.#origin = partOf(this.#origin);
    this.#origin.summary.repository ??= this.#repository;
    return this.#origin;
  }
}

/** A file's sessions as the store has them. */
export async function heldIn(store: StoreReader, file: string): Promise<Map<string, Held>> {
  const parts = await store.parts([...(await store.partIds(file)).values()]);
  return new Map(
    parts.map((stored) => [stored.part.summary.id, Object.assign(new Held(stored.part, stored), { id: stored.id })]),
  );
}
