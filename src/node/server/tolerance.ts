import { EventEmitter } from "node:events";
import { EMPTY_MEMORY, isTolerated, type Memory } from "../../posture/memory.ts";
import type { SessionSummary } from "../../session/session.ts";
import { coalesced } from "../indexing/coalesced.ts";
import { MARKS } from "../store/marks.ts";
import type { DataStore } from "../store/store.ts";

/** A copy of the store's marks, since every card and hook asks for them. */
export class Tolerance extends EventEmitter<{ change: [] }> {
  readonly #store: DataStore;
  #marks = new Map<string, Memory>();

  constructor(store: DataStore, failed: (error: unknown) => void) {
    super();
    this.#store = store;
    store.watch(() => void this.load().catch(failed));
  }

  /** Loads take turns, so that an old list never replaces a newer one. */
  readonly load = coalesced(async () => {
    const before = JSON.stringify([...this.#marks]);
    this.#marks = await this.#store.list<Memory>(MARKS);
    if (JSON.stringify([...this.#marks]) !== before) this.emit("change");
  });

  /** The fingerprints of those open incidents that a person has called harmless in this project. */
  of({ cwd, incidents }: Pick<SessionSummary, "cwd" | "incidents">): string[] {
    return incidents.flatMap(({ open, fingerprint }) => (open && this.has(cwd, fingerprint) ? fingerprint : []));
  }

  has(cwd: string | undefined, fingerprint: string): boolean {
    return isTolerated(this.#marks.get(cwd ?? "") ?? EMPTY_MEMORY, fingerprint);
  }
}
