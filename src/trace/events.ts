/** What a reader says about a trace, whatever its format. Everything downstream sees only these. */

import type { Trial } from "./outcome.ts";

export const STATUSES = ["pending", "ok", "failed", "refused", "unknown"] as const;
/** `refused`: a person or a rule said no. `pending`: no result yet. `unknown`: the trace does not say. */
export type Status = (typeof STATUSES)[number];

export interface Origin {
  /** Several sessions can share a file. Default: the file's name. */
  session?: string | undefined;
  /** A sub-agent's id. Absent for the main agent. */
  agent?: string | undefined;
  /** Milliseconds since 1970. */
  time?: number | undefined;
}

/** Words typed by a person, or a sub-agent's brief. Starts a new episode for that agent. */
export interface PromptEvent extends Origin {
  type: "prompt";
  text: string;
}

/** The agent's own words or reasoning. They lead to its next call or, if none follows, are its reply. */
export interface WordsEvent extends Origin {
  type: "words";
  text: string;
  thinking?: boolean | undefined;
}

export interface CallEvent extends Origin {
  type: "call";
  /** Pairs the call with its result. Calls that share an id are answered oldest first. */
  id: string;
  name: string;
  input: unknown;
  /** Calls with the same value were sent together. Without it, calls are together until a result comes. */
  batch?: string | undefined;
}

export interface ResultEvent extends Origin {
  type: "result";
  id: string;
  output: string;
  /** `pending` gives the output so far of a process that is still running; a `verdict` completes it. */
  status: Status;
  /** The status is a guess from the output. */
  inferred?: boolean | undefined;
  /** The source's own measure of ground gained (above 0) or lost (below 0). */
  progress?: number | undefined;
}

/** How a call ended, where a format states that apart from the output. It overrides the result's status. */
export interface VerdictEvent extends Origin {
  type: "verdict";
  id: string;
  status: Status;
}

/** What else decides the price of a request. */
export interface UsageDetails {
  /** Tokens of the prompt that were written to the cache, and the part of those that is kept for an hour. */
  cacheWrite?: number | undefined;
  cacheWriteLong?: number | undefined;
  /** Default: the agent's present model. */
  model?: string | undefined;
  /** A service tier other than the standard one: "fast", "priority", "flex". */
  tier?: string | undefined;
  /** The size of the model's context window. */
  window?: number | undefined;
  /** The prompt is not the agent's own context, but an advisor's, say. */
  aside?: boolean | undefined;
}

/** Tokens of one model request. An absent count is unknown. Repeats of an `id` count once, at their largest. */
export interface UsageEvent extends Origin, UsageDetails {
  type: "usage";
  id?: string | undefined;
  /** The whole prompt, cached tokens included. */
  input?: number | undefined;
  cached?: number | undefined;
  output?: number | undefined;
  /** Only for a source that does not split its count into input and output. */
  total?: number | undefined;
}

/** The agent has handed back control. Its unanswered calls are closed. */
export interface TurnEndEvent extends Origin {
  type: "turn-end";
  /** The whole run is over; no prompt is awaited. */
  final?: boolean | undefined;
  /** Why the run was given up, if it was: "the fuel ran out". */
  aborted?: string | undefined;
}

export const NOTE_KINDS = [
  "compaction",
  "interrupt",
  "error",
  "orphan-result",
  "nested-call",
  // A person is being asked to allow a call, or to decide something.
  "waiting",
  // Driftwatch, or a person through it, advised or stopped the agent.
  "intervention",
  // A judge's second opinion. `data.stuck` is the chance, from 0 to 1, that the agent is getting nowhere.
  "opinion",
  "review",
  "task",
] as const;
export type NoteKind = (typeof NOTE_KINDS)[number];

/** Something that belongs in the timeline but is not a step. */
export interface NoteEvent extends Origin {
  type: "note";
  kind: NoteKind;
  text: string;
  status?: Status | undefined;
  /** Structured content for the panel that draws this kind: a critique, a task event. */
  data?: unknown;
}

/** Facts about the session or, with `agent`, about that sub-agent. Later values replace earlier ones. */
export interface InfoEvent extends Origin, Trial {
  type: "info";
  title?: string | undefined;
  cwd?: string | undefined;
  /** The deployed program that ran the session. `agentVersion` is its version. */
  service?: string | undefined;
  model?: string | undefined;
  /** Total so far in US dollars, only where the trace states it. */
  cost?: number | undefined;
  /** This file is the work of a sub-agent of that session. Emit it with the file's first events. */
  parent?: string | undefined;
  /** The session goes on from another one, whose steps it knows of but does not show. */
  forked?: boolean | undefined;
  /** Tells apart retries of a task that have no id of their own. */
  attempt?: string | undefined;
  /** Id of the call that started this sub-agent. */
  launchedBy?: string | undefined;
  /** Something that was not understood. It joins the file's warnings, and the event says nothing else. */
  warning?: string | undefined;
}

/** The source rewrote its past: go back to the checkpoint `to`, or else forget the session. Its events follow again. */
export interface ReplayEvent extends Origin {
  type: "replay";
  to?: number | undefined;
}

/** A growing source may rewrite what follows: remember how the session stands. A file read once has no checkpoints. */
export interface CheckpointEvent extends Origin {
  type: "checkpoint";
  /** The checkpoints that are still needed. The last is this one. */
  kept: readonly number[];
}

export type TraceEvent =
  | PromptEvent
  | WordsEvent
  | CallEvent
  | ResultEvent
  | VerdictEvent
  | UsageEvent
  | TurnEndEvent
  | NoteEvent
  | InfoEvent
  | ReplayEvent
  | CheckpointEvent;
