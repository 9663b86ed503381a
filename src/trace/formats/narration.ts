import type { TraceEvent } from "../events.ts";
import type { Emit } from "../format.ts";
import { asText, type Json } from "../json.ts";

/** In events. Closer checkpoints cost more to make, and wider ones more to go back to. */
const CHECKPOINT_SPACING = 32;
/** Checkpoints thin out with age, so that going back costs at most about twice what has changed. */
const REACH = 4;

function isWorthKeeping(at: number, length: number): boolean {
  return at > 0 && at % CHECKPOINT_SPACING === 0 && length - at <= REACH * (at & -at);
}

/**
 * Emits ("tells") one session of a format whose later records can change earlier ones. If the earlier events are
 * unchanged, only the new ones are emitted. Otherwise a `replay` goes back to a checkpoint before the change.
 */
export class Narration {
  readonly #emit: Emit;
  readonly #session: string | undefined;
  readonly #told: TraceEvent[] = [];
  #checkpoints: number[] = [];
  /** A file that is read once needs no checkpoints. */
  #isLive = false;

  constructor(emit: Emit, session: string | undefined) {
    this.#emit = emit;
    this.#session = session;
  }

  /** The session's events from index `from` on are now these. */
  retell(from: number, events: readonly TraceEvent[]): void {
    const [told, session] = [this.#told, this.#session];
    let same = 0;
    while (same < events.length && from + same < told.length && isSame(told[from + same]!, events[same]!)) same++;
    let next = from + same;
    if (next < told.length) {
      told.length = next;
      this.#checkpoints = this.#checkpoints.filter((at) => at <= told.length);
      const to = this.#checkpoints.at(-1);
      this.#emit({ type: "replay", session, to });
      next = to ?? 0;
    }
    for (let at = same; at < events.length; at++) told.push(events[at]!);
    while (next < told.length) {
      this.#emit(told[next++]!);
      if (!this.#isLive || !isWorthKeeping(next, told.length)) continue;
      this.#checkpoints = [...this.#checkpoints.filter((at) => isWorthKeeping(at, told.length)), next];
      this.#emit({ type: "checkpoint", session, kept: this.#checkpoints });
    }
    this.#isLive = true;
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
