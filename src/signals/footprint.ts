import type { Lane } from "../trace/calls.ts";
import { endsOf } from "../trace/errors.ts";
import type { Step } from "../trace/step.ts";
import { shapeOf } from "./fingerprint.ts";
import { Cues, Reading, type Sketch } from "./sketch.ts";

/** What is remembered of a recent step: enough to compare it with later ones, and to word an incident. */
export interface Footprint {
  number: number;
  /** The command, or the tool and its subject. */
  name: string;
  label: string;
  shell: boolean;
  lane: Lane;
  path: string | undefined;
  /** Hashes: of the call (0 if the trace has no text for it), of its output, and of that output's words alone. */
  call: number;
  output: number;
  shape: number;
  /** Hash of the error line; 0 if the step neither failed nor showed an error. */
  error: number;
  /** The error's class, such as "ImportError", or "". */
  errorName: string;
  /** The error is of a kind that can pass by itself. */
  transient: boolean;
  /** A recent step had this call and this result. */
  repeated: boolean;
  /** How many tests or errors a check counted as failing, or 0. */
  failures: number;
  /** A check that said it passed. */
  passed: boolean;
  empty: boolean;
  /** It repeated earlier work, went wrong or gained nothing. */
  wasted: boolean;
  /** The trace reported no progress. */
  flat: boolean;
  /** A person has asked for something else since. */
  superseded: boolean;
  /** Characters of input, and of narration at half their count. */
  written: number;
  tokens: number | null;
}

/** Texts are read at their two ends, so a step's cost is bounded whatever its size. */
const HEAD = 300;
const TAIL = 200;
const STRINGS_READ = 6;
/** Characters that even a call with no arguments takes to write. */
const CALL_OVERHEAD = 20;
/** The middle of a long input is only hashed, up to here, so that a small change to a file is another call. */
const HASHED = 3000;

export const SAID = { trying: 1, rethinking: 2, setback: 4, pleased: 8 } as const;
const SAID_CUES = new Cues([
  "try trying attempt",
  "approach strategy alternative",
  "still persists again apologize apologies sorry mistake",
  "great perfect excellent good works passed successfully",
]);
export const INPUT = { debugging: 1 } as const;
const INPUT_CUES = new Cues(["debug"]);
const OUTPUT = { passing: 1, success: 2, failure: 4 } as const;
const OUTPUT_CUES = new Cues([
  "pass passed passing",
  "success successful successfully succeeded built compiled valid",
  "fail failed incorrect mismatch wrong error expected",
]);

/** Outputs and inputs are remembered apart from narration, and from each other. */
const SALT = { input: 0x1234567, output: 0x2468ace, said: 0x369d035 };

/** The readings of the step at hand. They are reused, since each step is done with before the next. */
export const texts = { input: new Reading(), output: new Reading(), said: new Reading() };

let stringsLeft = 0;
let inputLength = 0;

function readEnds(sketch: Sketch, text: string, salt: number, cues: Cues, into: Reading): void {
  if (text.length <= HEAD + TAIL) {
    sketch.read(text, 0, text.length, salt, cues, into);
    return;
  }
  sketch.read(text, 0, HEAD, salt, cues, into);
  sketch.read(text, text.length - TAIL, text.length, salt, cues, into);
}

function readInput(sketch: Sketch, value: unknown, depth: number): void {
  const { input } = texts;
  if (typeof value === "string") {
    inputLength += value.length;
    const read = stringsLeft-- > 0;
    if (read) readEnds(sketch, value, SALT.input, INPUT_CUES, input);
    const end = read ? Math.min(value.length - TAIL, HASHED) : Math.min(value.length, HEAD);
    let hash = input.exact ^ value.length;
    for (let at = read ? HEAD : 0; at < end; at++) hash = (Math.imul(hash, 31) + value.charCodeAt(at)) | 0;
    input.exact = hash;
  } else if (typeof value === "object" && value !== null) {
    const values = Array.isArray(value) ? value : undefined;
    if (depth > 4) return;
    if (values)
      for (let at = 0; at < values.length && stringsLeft > -50; at++) readInput(sketch, values[at], depth + 1);
    else {
      for (const key in value) {
        if (stringsLeft <= -50) return;
        // Agents reword a command's description while they repeat the command.
        if (key !== "description" || !("command" in value)) readInput(sketch, value[key as keyof object], depth + 1);
      }
    }
  } else if (value !== undefined) {
    if (depth > 1) stringsLeft--;
    input.exact = (Math.imul(input.exact, 31) + (typeof value === "number" ? value * 1009 : +!!value + 1)) | 0;
  }
}

const ERROR_NAME = /\b[A-Z]\w{0,40}(?:Error|Exception)\b|\bTS\d{4}\b|\bE(?:NOENT|ACCES|CONN[A-Z]{1,9}|ADDRINUSE)\b/;
const TRANSIENT =
  /timed out|ETIMEDOUT|ECONNRESET|[Rr]ate.limit|Too Many Requests|Service Unavailable|Temporary failure/;
const FOUND_NOTHING = /^(?:No (?:matches|files|results)|\[\]|\{\})/;
/** Nothing, or only a harness's wrapping. */
const BLANK = /^(?:\W|(?:returncode|exit.code)\W+\d|output|no |content)*$/i;
const LONGEST_BLANK = 60;
/** Tools whose silence is a pass. */
const QUIET_CHECKER = /test|lint|tsc|build|check|compile|make|vet|ruff|mypy|gcc|javac/;
const FAILURE_COUNT = /\b(\d{1,6}) (?:failed|failing|errors?|problems?)\b|(?:failures|errors)=(\d+)/;
/** Reported progress above this is ground gained. */
const LEAST_PROGRESS = 0.02;

/** Whether a step is the agent's error. A search that finds nothing exits with 1, and a file may quote an error. */
export function wentWrong({ status, lane, command, error }: Step): boolean {
  if (status === "failed") return lane !== "look" || command === undefined || error !== undefined;
  return status !== "refused" && lane !== "look" && error !== undefined;
}

/** Reads a step's texts into `texts` and the sketch. */
export function footprintOf(step: Step, sketch: Sketch): Footprint {
  const { input, output, said } = texts;
  input.clear();
  output.clear();
  said.clear();
  sketch.tick();
  stringsLeft = STRINGS_READ;
  inputLength = CALL_OVERHEAD;
  readInput(sketch, step.input, 0);
  const ends = endsOf(step.output);
  sketch.read(ends, 0, ends.length, SALT.output, OUTPUT_CUES, output);
  readEnds(sketch, step.said, SALT.said, SAID_CUES, said);

  const { lane, status } = step;
  const bad = wentWrong(step);
  const answered = status === "ok" || status === "failed";
  const blank = ends.length < LONGEST_BLANK && BLANK.test(ends);
  const saysPassed = (output.cues & OUTPUT.passing) !== 0 || (output.cues & (OUTPUT.success | OUTPUT.failure)) === OUTPUT.success;
  const failures = bad && lane === "check" ? FAILURE_COUNT.exec(ends.slice(-TAIL)) : null;
  const name = shapeOf(step.name);
  return {
    number: step.number,
    name: step.name,
    label: step.label,
    shell: step.command !== undefined,
    lane,
    path: step.path,
    call: input.exact === 0 && step.output === "" ? 0 : name ^ input.exact,
    output: output.exact,
    shape: output.shape,
    error: bad ? (step.error === undefined ? output.shape ^ name : shapeOf(step.error)) | 1 : 0,
    errorName: (bad && step.error !== undefined && ERROR_NAME.exec(step.error)?.[0]) || "",
    transient: bad && step.error !== undefined && TRANSIENT.test(step.error),
    repeated: false,
    failures: Number(failures?.[1] ?? failures?.[2] ?? 0),
    passed: lane === "check" && status === "ok" && !bad && (blank ? QUIET_CHECKER.test(step.label) : saysPassed),
    empty: answered && !bad && lane === "look" && (blank || FOUND_NOTHING.test(ends)),
    wasted: bad,
    flat: step.progress !== undefined && step.progress <= LEAST_PROGRESS,
    superseded: false,
    written: inputLength + step.said.length / 2,
    tokens: step.tokens ?? null,
  };
}
