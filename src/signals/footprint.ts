import type { Effect, Lane, Role, Step } from "../facts/facts.ts";
import { checkResultOf } from "../facts/queries.ts";
import { shapeOf } from "./fingerprint.ts";
import { OUTPUT, type Texts } from "./texts.ts";

/** What is remembered of a recent step: enough to compare it with later ones, and to word an incident. */
export interface Footprint {
  number: number;
  batch: number;
  /** The tool, and the command or the subject. */
  name: string;
  label: string;
  shell: boolean;
  lane: Lane;
  role: Role;
  path: string | undefined;
  /** Hashes: of the call (0 if the trace has no text for it), of its output, and of that output's words alone. */
  call: number;
  output: number;
  shape: number;
  /** Hash of the call's words alone. */
  callShape: number;
  /** Signatures of the words of its input and its output. */
  inputWords: number[];
  outputWords: number[];
  /** Hash of the error line; 0 if the step did not go wrong. */
  error: number;
  /** The error's class, such as "ImportError", or "". */
  errorName: string;
  /** The error is of a kind that can pass by itself. */
  transient: boolean;
  refused: boolean;
  /** What it did beyond the working files, if doing that twice does harm. */
  effect: Effect | undefined;
  /** It changed a file, in a way that no recent step had. */
  changed: boolean;
  /** This call had given this result since the last change. */
  repeated: boolean;
  /** It only waited for a job, or asked how one is doing. */
  waiting: boolean;
  /** How many tests or problems a check counted as failing, or 0. */
  failures: number;
  passed: boolean;
  empty: boolean;
  /** It looked at what had been seen since the last change. */
  stale: boolean;
  /** It repeated earlier work, went wrong or gained nothing. */
  wasted: boolean;
  /** The trace reported no progress. */
  flat: boolean;
  /** Characters of input, and of narration at half their count. */
  written: number;
  tokens: number | null;
  /** It comes from a saved state of version 1, whose hashes were made otherwise. */
  inherited?: boolean;
}

/** Gives an inherited footprint the hashes of a new step, if that is the same call. */
export function rehash(old: Footprint, now: Footprint): void {
  if (old.name !== now.name || old.label !== now.label || old.lane === "change") return;
  const { call, output, shape, error } = now;
  Object.assign(old, { inherited: false, call }, (old.error === 0) === (error === 0) && { output, shape, error });
}

/** Reported progress above this is ground gained. */
const LEAST_PROGRESS = 0.02;
/** An output with more words than this is a page of text, not an acknowledgement or a status. */
const PAGE_WORDS = 30;
/** "No matches found" is about as much as a search says of nothing. */
const NOTHING_LENGTH = 24;
const NOTHING = /^(?:"?No (?:matches|files|results)|\[\]|\{\}|\{"\w+": ?\[\]\})/;
const HARMLESS_TWICE = new Set<Effect | undefined>([undefined, "commit", "push", "merge"]);

export const wentWrong = (step: Step): boolean => step.result === "failed";

function looksLikeWaiting({ role, result, commands, lane }: Step, { output }: Texts): boolean {
  if (role === "wait" || commands.some(({ words, manner }) => words[0] === "sleep" || manner === "polls")) return true;
  if (result === "pending") return !commands.some(({ flow }) => flow.background);
  return lane !== "change" && (output.cues & OUTPUT.underway) !== 0 && output.words <= PAGE_WORDS;
}

export function footprintOf(step: Step, texts: Texts): Footprint {
  const { input, output } = texts;
  const { lane, result } = step;
  const bad = wentWrong(step);
  const name = shapeOf(step.name);
  const flat = step.progress !== undefined && step.progress <= LEAST_PROGRESS;
  const nothing = lane === "look" && !bad && NOTHING.test(step.output.slice(0, NOTHING_LENGTH));
  let failures = 0;
  for (const { counts } of step.checks) failures += counts?.failed ?? 0;
  return {
    number: step.number,
    batch: step.batch,
    name: step.name,
    label: step.label,
    shell: step.command !== undefined,
    lane,
    role: step.role,
    path: step.path,
    call: input.exact === 0 && step.output === "" ? 0 : name ^ input.exact,
    output: output.exact,
    shape: output.shape,
    inputWords: input.signature,
    outputWords: output.signature,
    callShape: name ^ input.shape,
    error: bad ? (step.error === undefined ? output.shape ^ name : shapeOf(step.error)) | 1 : 0,
    errorName: (bad && step.errorClass) || "",
    transient: bad && step.transient,
    refused: step.status === "refused",
    effect: result === "not-run" ? undefined : step.commands.find(({ effect }) => !HARMLESS_TWICE.has(effect))?.effect,
    changed: false,
    repeated: false,
    waiting: looksLikeWaiting(step, texts),
    failures,
    passed: step.checks.length > 0 && checkResultOf(step) === "passed",
    empty: result === "no-match" || nothing,
    stale: false,
    wasted: bad || flat,
    flat,
    written: texts.inputLength + step.said.length / 2,
    tokens: step.tokens ?? null,
  };
}
