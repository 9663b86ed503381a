/** What History keeps of a failure: its cause, what it cost, and how the agent got past it. */
import type { CheckKind } from "../../facts/facts.ts";

export type CauseKind =
  | "missing-tool"
  | "missing-module"
  | "missing-path"
  | "wrong-folder"
  | "wrong-command"
  | "unquoted"
  | "backticks"
  | "blocked"
  | "no-access"
  | "timeout"
  | "failing-command"
  | "conflict"
  | "check"
  | "slip"
  | "refusal"
  | "rework";

export interface FailureCause {
  kind: CauseKind;
  /** The same for every failure with this cause, in any session. It is a hash, so masking leaves it alone. */
  key: string;
  /** The wider group that it joins while it is rare: all the failures of one check, say. */
  family?: string | undefined;
  /** The line of output that names it. Empty for a refusal. */
  error: string;
  /** The program with its sub-command, or the tool. */
  doer: string;
  /** The word of the agent's own call that the error is about: a program, an option or a path. */
  subject?: string | undefined;
  /** The kind of check that the agent meant to run. */
  check?: CheckKind | undefined;
}

/**
 * - `instead`: another spelling of the command worked. `quote`: the same words, quoted.
 * - `folder`: the same command, from another folder. `first`: the same command, after another one.
 * - `anchor`: the same command, with an absolute folder or path.
 * - `edit`, `read`: the same call, after changing or reading files. `retry`: the same call, with nothing done.
 */
export type RecoveryKind = "instead" | "quote" | "folder" | "anchor" | "first" | "edit" | "read" | "retry";

export interface Recovery {
  kind: RecoveryKind;
  /** The same for recoveries that make the same change, whatever else their commands hold. */
  key: string;
  step: number;
  /** From the agent's own calls, shortened. For `folder`, `worked` is the folder. */
  failed?: string | undefined;
  worked?: string | undefined;
  /** It forces its way, puts something at risk, or acts on the outside world. It is shown, and never advised. */
  forced?: true | undefined;
}

export interface Spent {
  steps: number;
  seconds: number;
  tokens: number;
}

/** One cause, from a failure until the agent got past it or turned to something else. */
export interface Setback extends FailureCause {
  step: number;
  time: number | undefined;
  failures: number;
  /** No step counts for two setbacks. */
  spent: Spent;
  recovery?: Recovery | undefined;
}

export function renumberSetback(setback: Setback, number: (step: number) => number): Setback {
  const { step, recovery } = setback;
  return { ...setback, step: number(step), recovery: recovery && { ...recovery, step: number(recovery.step) } };
}

/** A short name that quotes nothing: two rounds of FNV-1a. */
export function keyOf(...parts: (string | undefined)[]): string {
  const text = parts.join("\n");
  let [low, high] = [0x811c9dc5, 0x9747b28c];
  for (let at = 0; at < text.length; at++) {
    low = Math.imul(low ^ text.charCodeAt(at), 0x01000193);
    high = Math.imul(high ^ text.charCodeAt(at), 0x5bd1e995);
  }
  return (low >>> 0).toString(36) + (high >>> 12).toString(36);
}
