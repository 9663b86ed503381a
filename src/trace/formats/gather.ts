import type { TraceEvent } from "../events.ts";
import type { Emit } from "../format.ts";
import { asText, type Json } from "../json.ts";
import { EventWriter } from "./writer.ts";

type SessionId = string | undefined;

/**
 * For formats whose later records can change earlier ones. At each flush, the sessions that changed are written afresh.
 * Only the new tail is passed on if the past is as it was; otherwise a replay is.
 */
export class Gatherer {
  readonly #emit: Emit;
  readonly #write: (out: EventWriter) => void;
  readonly #changed = new Set<SessionId>();
  readonly #told = new Map<SessionId, TraceEvent[]>();

  /** `write` writes all of the session `out.session`. */
  constructor(emit: Emit, write: (out: EventWriter) => void) {
    this.#emit = emit;
    this.#write = write;
  }

  touch(session: SessionId): void {
    this.#changed.add(session);
  }

  flush(): void {
    for (const session of this.#changed) {
      const events: TraceEvent[] = [];
      this.#write(new EventWriter((event) => events.push(event), session));
      const past = this.#told.get(session) ?? [];
      const holds = past.length <= events.length && past.every((event, at) => isSame(event, events[at]!));
      if (!holds) this.#emit({ type: "replay", session });
      for (let at = holds ? past.length : 0; at < events.length; at++) this.#emit(events[at]!);
      this.#told.set(session, events);
    }
    this.#changed.clear();
  }
}

function isSame(before: object, after: object): boolean {
  for (const key in { ...before, ...after }) {
    const one = (before as Json)[key];
    const other = (after as Json)[key];
    if (one !== other && (typeof one !== "object" || asText(one) !== asText(other))) return false;
  }
  return true;
}
