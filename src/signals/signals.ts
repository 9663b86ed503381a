export interface Signal {
  id: string;
  /** In plain words, for a person reading why a step scored high. */
  label: string;
  group: "errors" | "repeats" | "novelty" | "edits" | "narration" | "progress";
  /** It can only speak for the agent. The others can only speak against it. */
  reassures?: true;
}

const TABLE = [
  { id: "failed", group: "errors", label: "A call failed" },
  { id: "errorText", group: "errors", label: "An output named an error" },
  { id: "burst", group: "errors", label: "Errors are coming in a burst" },
  { id: "mostlyErrors", group: "errors", label: "Most of the latest steps went wrong" },
  { id: "errorStreak", group: "errors", label: "One call after another went wrong" },
  { id: "sameError", group: "errors", label: "The same error keeps coming back" },
  { id: "sameErrorKind", group: "errors", label: "The same kind of error came again" },
  { id: "sameFailure", group: "repeats", label: "A failed call was repeated unchanged" },
  { id: "sameResult", group: "repeats", label: "The same call gave the same result again" },
  { id: "manySame", group: "repeats", label: "The same call and result, several times over" },
  { id: "sameReply", group: "repeats", label: "Different calls got the very same reply" },
  { id: "noEffect", group: "edits", label: "A change made no difference to the result" },
  { id: "reEdit", group: "edits", label: "Another edit to a file that is still not right" },
  { id: "variant", group: "edits", label: "Another version of a file that it just wrote" },
  { id: "staleInput", group: "novelty", label: "It is writing lines that it has written before" },
  { id: "staleOutput", group: "novelty", label: "Outputs hold nothing new" },
  { id: "empty", group: "novelty", label: "Searches are finding nothing" },
  { id: "hunting", group: "novelty", label: "It is searching the whole machine" },
  { id: "guessing", group: "novelty", label: "It is guessing where things are, with errors silenced" },
  { id: "probing", group: "novelty", label: "Throwaway scripts and debugging output" },
  { id: "staleWords", group: "narration", label: "It is saying what it has said before" },
  { id: "trying", group: "narration", label: "It speaks of trying something" },
  { id: "rethinking", group: "narration", label: "It speaks of another approach" },
  { id: "setback", group: "narration", label: "It says that the problem is still there" },
  { id: "noProgress", group: "progress", label: "The trace reports no progress" },
  { id: "pleased", group: "narration", label: "It says that something worked", reassures: true },
  { id: "passed", group: "progress", label: "A check passed", reassures: true },
  { id: "newFile", group: "progress", label: "It moved on to another file", reassures: true },
] as const;

/** What is measured at each step, each from 0 to 1. */
export const SIGNALS: readonly Signal[] = TABLE;

/** The index of each signal. */
export const SIGNAL = Object.fromEntries(TABLE.map(({ id }, index) => [id, index])) as Record<
  (typeof TABLE)[number]["id"],
  number
>;

/**
 * Each signal is seen three ways: now, and as moving averages over about the last 3 and the last 10 steps.
 * The scorer's inputs are `inputs[view * SIGNALS.length + signal]`.
 */
export const RATES = [1, 0.3, 0.1] as const;
export const INPUTS = RATES.length * SIGNALS.length;
