export interface Signal {
  id: string;
  /** In plain words, for a person reading why a step scored high. */
  label: string;
  /** It can only speak for the agent. The others can only speak against it. */
  reassures?: true;
}

/** From 0 to 1 at each step. Each is also seen through its moving averages. */
const FADING = [
  { id: "failed", label: "A call failed" },
  { id: "errorText", label: "An output named an error" },
  { id: "burst", label: "Errors are coming in a burst" },
  { id: "knownError", label: "An error that was seen before came again" },
  { id: "sameErrorKind", label: "The same kind of error came again" },
  { id: "sameResult", label: "The same call gave the same result again" },
  { id: "sameReply", label: "Different calls got the very same reply" },
  { id: "noEffect", label: "A change made no difference to the result" },
  { id: "reEdit", label: "Another edit to a file that is still not right" },
  { id: "variant", label: "Another version of a file that it just wrote" },
  { id: "undoing", label: "It is undoing or redoing its own edits" },
  { id: "staleInput", label: "It is writing lines that it has written before" },
  { id: "staleTerms", label: "Its calls hold no new words" },
  { id: "staleOutput", label: "Outputs hold nothing new" },
  { id: "empty", label: "Searches are finding nothing" },
  { id: "hunting", label: "It is searching the whole machine" },
  { id: "probing", label: "Throwaway scripts and debugging output" },
  { id: "killing", label: "It is stopping processes to start them again" },
  { id: "likeInput", label: "Calls are variations of recent ones" },
  { id: "likeOutput", label: "Outputs resemble recent ones" },
  { id: "rawOutput", label: "It is poring over raw data" },
  { id: "tinkering", label: "It runs one tool after another, neither reading, editing nor checking" },
  { id: "terse", label: "Its calls are getting little back" },
  { id: "staleWords", label: "It is saying what it has said before" },
  { id: "trying", label: "It speaks of trying something" },
  { id: "rethinking", label: "It speaks of another approach" },
  { id: "setback", label: "It says that the problem is still there" },
  { id: "puzzled", label: "It sounds puzzled" },
  { id: "obstacle", label: "It speaks of something going wrong" },
  { id: "struggling", label: "It talks as agents do when they are stuck" },
  { id: "assured", label: "It talks as agents do when the work goes ahead", reassures: true },
  { id: "pleased", label: "It says that something worked", reassures: true },
  { id: "passed", label: "A check passed", reassures: true },
  { id: "recovered", label: "A call that was failing works, or fails less", reassures: true },
  { id: "newFile", label: "It moved on to another file", reassures: true },
  { id: "delivered", label: "It committed or delivered something", reassures: true },
  { id: "waiting", label: "It looks like waiting for a job", reassures: true },
  { id: "moved", label: "It looks like polling or batch work that advances", reassures: true },
  { id: "together", label: "The calls were sent together", reassures: true },
  { id: "planning", label: "It is keeping its notes", reassures: true },
  { id: "requested", label: "A person has just asked for something", reassures: true },
] as const;

/** How many times something has happened, as log₂(1 + count). */
const COUNTS = [
  { id: "sameFailures", label: "A failed call was repeated unchanged" },
  { id: "sameOutcomes", label: "A call fails the same way after each change" },
  { id: "sameErrors", label: "The same error keeps coming back" },
  { id: "retries", label: "One variation of a call after another has failed" },
  { id: "errorStreak", label: "One call after another went wrong" },
  { id: "latestErrors", label: "Most of the latest steps went wrong" },
  { id: "sameResults", label: "The same call and result, several times over" },
  { id: "noNews", label: "Step after step has brought nothing new" },
  { id: "sameEdits", label: "The very same change was made again" },
  { id: "sameEffects", label: "The same thing was sent, paid or recorded again" },
  { id: "sameRefusals", label: "A refused call was tried again" },
  { id: "rereads", label: "It keeps reading what it has read since its last edit" },
  { id: "revisits", label: "It keeps going back to the same files without editing" },
  { id: "emptySearches", label: "Search after search has found nothing" },
  { id: "hunts", label: "It keeps searching the whole machine" },
  { id: "replans", label: "It keeps rewriting its plan and does nothing else" },
  { id: "noProgress", label: "The trace reports no progress" },
  { id: "sinceEdit", label: "It has changed nothing for a long time" },
  { id: "sincePass", label: "It has been trying for long without a passing check" },
  { id: "sinceGain", label: "It has long been without a pass, a delivery or a new file to edit" },
  { id: "compactions", label: "The conversation was compacted with no edit since" },
  { id: "quickCompactions", label: "One compaction follows another" },
  { id: "sameReplies", label: "It gives the same reply again and calls nothing" },
  { id: "chant", label: "A reply repeats itself" },
  { id: "modelErrors", label: "The model request keeps failing with the same error" },
] as const;

/** Of the conversation. They hold for a turn, or for one moment. */
const TALK = [
  { id: "complaint", label: "The person says that the work is wrong" },
  { id: "sameComplaint", label: "It is about the same thing as an earlier complaint" },
  { id: "samePaste", label: "The person pasted the same error or output again" },
  { id: "saysStill", label: "The person says that it is still so" },
  { id: "admitsStill", label: "The agent says that its fix did not hold" },
  { id: "unattended", label: "No person has come back to it yet", reassures: true },
  { id: "saysWaiting", label: "It says that it is waiting for a job", reassures: true },
  { id: "handedDown", label: "A sub-agent handed its own brief down unchanged" },
  { id: "opinion", label: "The judge thinks that it is stuck" },
] as const;

export type SignalId = (typeof FADING | typeof COUNTS | typeof TALK)[number]["id"];

/** What is measured at each moment. */
export const SIGNALS: readonly Signal[] = [...FADING, ...COUNTS, ...TALK];

/** The index of each signal. */
export const SIGNAL = Object.fromEntries(SIGNALS.map(({ id }, index) => [id, index])) as Record<SignalId, number>;

/** The moving averages span about this many steps. */
export const SPANS = [4, 16] as const;
export const FADING_SIGNALS = FADING.length;

/** The scorer's inputs: every signal as it is now, then the averages. `failed/4` is that of `failed` over 4 steps. */
export const INPUT_NAMES: readonly string[] = [
  ...SIGNALS.map(({ id }) => id),
  ...SPANS.flatMap((span) => FADING.map(({ id }) => `${id}/${span}`)),
];
export const INPUTS = INPUT_NAMES.length;

/** The signal that an input is a view of. */
export const signalOf = (input: number): number =>
  input < SIGNALS.length ? input : (input - SIGNALS.length) % FADING_SIGNALS;

/** 1 if more of an input may only raise the score, and -1 if it may only lower it. */
export const signOf = (input: number): number => (SIGNALS[signalOf(input)]!.reassures ? -1 : 1);

const MOST_COUNTED = 255;
const LOGS = Float64Array.from({ length: MOST_COUNTED + 1 }, (_, count) => Math.log2(1 + count));

/** A count as a signal. */
export const counted = (count: number): number => LOGS[Math.min(MOST_COUNTED, Math.floor(count))]!;
/** The count that a signal stands for. */
export const countOf = (signal: number): number => Math.round(2 ** signal - 1);
