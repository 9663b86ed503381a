import { asNumber, asObject, asString, asTime, type Json } from "../json.ts";
import { idOf } from "./content.ts";

const UUID_7 = /^[0-9a-f]{8}-[0-9a-f]{4}-7[0-9a-f]{3}-/;
/** The leading characters of a version 7 UUID, which spell its time. */
const UUID_TIME = 13;
/** A copy is written in one go, with lines about a millisecond apart. A person or a model takes longer than this. */
const LONGEST_PAUSE_IN_COPY_MS = 400;

/** Where a Codex thread came from, and which of its rollout's lines are a copy of that thread's history. */
export class CodexLineage {
  /** Set for a sub-agent. A fork that a person made is a session of its own. */
  readonly parent: string | undefined;
  readonly isFork: boolean;
  readonly title: string | undefined;
  readonly #thread: string;
  readonly #derived: boolean;
  readonly #firstOwnOrdinal: number | undefined;
  #inCopy: boolean;
  /** Whether the present turn's id said whose it is. */
  #certain = false;
  #latest: number | undefined;

  /** `line` is the file's first `session_meta`. */
  constructor(line: Json) {
    const meta = asObject(line.payload);
    const { subagent } = asObject(meta.source);
    const spawn = asObject(asObject(subagent).thread_spawn);
    const forkedFrom = asString(meta.forked_from_id);
    this.title = asString(meta.agent_path ?? spawn.agent_path);
    const isAgent = subagent !== undefined || meta.thread_source === "subagent" || this.title !== undefined;
    this.parent = asString(meta.parent_thread_id ?? spawn.parent_thread_id) ?? (isAgent ? forkedFrom : undefined);
    this.isFork = forkedFrom !== undefined && this.parent === undefined;
    this.#thread = idOf(meta.id);
    this.#derived = (this.parent ?? forkedFrom) !== undefined;
    this.#firstOwnOrdinal = asNumber(meta.subagent_history_start_ordinal);
    this.#latest = asTime(line.timestamp);
    this.#inCopy = forkedFrom !== undefined && this.#latest !== undefined;
  }

  /** Ask once for each later line, in order. */
  isCopied(line: Json, payload: Json): boolean {
    // Ordinal 0 is the header of another rollout, which was joined to this file.
    if (!this.#derived || line.ordinal === 0) return false;
    if (this.#firstOwnOrdinal !== undefined) return (asNumber(line.ordinal) ?? Infinity) < this.#firstOwnOrdinal;
    const startsTurn = payload.type === "task_started" || line.type === "turn_context";
    const turn = startsTurn ? idOf(payload.turn_id) : "";
    if (line.type === "session_meta") this.#inCopy = payload.id !== this.#thread;
    else if (UUID_7.test(turn) && UUID_7.test(this.#thread)) {
      // Ids carry their time, so a turn older than this thread is known to be the parent's without the parent's file.
      this.#inCopy = turn.slice(0, UUID_TIME) < this.#thread.slice(0, UUID_TIME);
      this.#certain = true;
    } else if (this.#inCopy) {
      if (startsTurn) this.#certain = false;
      const time = asTime(line.timestamp);
      if (time === undefined || this.#latest === undefined) this.#inCopy = !startsTurn;
      else if (!this.#certain) this.#inCopy = time - this.#latest <= LONGEST_PAUSE_IN_COPY_MS;
    }
    if (this.#inCopy) this.#latest = Math.max(this.#latest ?? 0, asTime(line.timestamp) ?? 0);
    return this.#inCopy;
  }
}
