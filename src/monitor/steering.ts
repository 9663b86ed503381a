/** What people ask of a running agent. The intervention policy, the store and the page share these. */

/** How far Driftwatch steps in unasked: not at all, with advice, or with advice and stops. */
export type HookMode = "watch" | "nudge" | "guard";

export interface PersonsNote {
  id: string;
  text: string;
  /** Who sent it, where the server has several users. */
  by?: string | undefined;
}

export interface AgentStop {
  /** A sentence, which says who stopped it. */
  reason: string;
  /** The agent has met it. */
  delivered: boolean;
}

/** A session has spent more than `--max-cost` or `--max-tokens`. */
export interface Overrun {
  /** As a clause: "it has cost $5.20, and the limit is $5.00". */
  text: string;
  /** How many times over. Each further time is news again. */
  times: number;
}

/** A session's waiting notes, and the stop that stands. */
export interface Steering {
  notes: PersonsNote[];
  stop?: AgentStop | undefined;
}
