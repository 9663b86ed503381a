import type { Step } from "../facts/facts.ts";
import { endsOf } from "../trace/errors.ts";
import { Reading, type Sketch, TextKind } from "./sketch.ts";

/** Texts are read at their two ends, so a step's cost is bounded whatever its size. */
const HEAD = 250;
const TAIL = 150;
const OUTPUT_HEAD = 300;
const OUTPUT_TAIL = 400;
/** A file's text has no verdict at its end, and its lines are compared by `shareSeen`. */
const FILE_END = 160;
/** Of an input's values, this many are read for their words, and this many are hashed. */
const VALUES_READ = 6;
const VALUES_HASHED = 60;
const DEEPEST = 5;
/** The middle of a long value is only hashed, up to here, so that a small change to a file is another call. */
const HASHED = 2000;
/** Characters that even a call with no arguments takes to write. */
const CALL_OVERHEAD = 20;

export const INPUT = { debugging: 1 } as const;
const INPUT_TEXT = new TextKind(0x1234567, { [INPUT.debugging]: "debug" });

export const OUTPUT = { underway: 1 } as const;
const OUTPUT_TEXT = new TextKind(
  0x2468ace,
  { [OUTPUT.underway]: "pending running waiting queued progress processing remaining complete ready" },
  true,
);

export interface Texts {
  input: Reading;
  output: Reading;
  inputLength: number;
  inputValues: number;
}

/** A text without its middle. */
export function clipped(text: string, head: number, tail: number): string {
  return text.length > head + tail ? `${text.slice(0, head)}\n${text.slice(-tail)}` : text;
}

/** Of what a step looked at, lines are compared up to here. */
const LINES_SPAN = 4000;
const LINE_END = 6;
const SHORTEST_LINE = 12;

/** A copy of a step that gives the same signals, and no longer holds its whole output in memory. */
export function abridged(step: Step): Step {
  const { output, error, label, lane } = step;
  const head = lane === "look" ? LINES_SPAN : OUTPUT_HEAD;
  return { ...step, ...structuredClone({ output: clipped(output, head, OUTPUT_TAIL), error, label }) };
}

/** The share of an output's lines that were seen in the last `steps` steps. A line is known by its length and its ends. */
export function shareSeen(output: string, memory: Sketch, steps: number): number {
  let lines = 0;
  let seen = 0;
  for (let start = 0; start < output.length; ) {
    let end = output.indexOf("\n", start);
    if (end < 0) end = output.length;
    if (end >= LINES_SPAN) break;
    if (end - start >= SHORTEST_LINE) {
      let hash = end - start;
      for (let at = 0; at < LINE_END; at++) {
        hash = (Math.imul(hash, 8191) + (output.charCodeAt(start + at) << 7) + output.charCodeAt(end - 1 - at)) | 0;
      }
      const age = memory.age(Math.imul(hash ^ output.charCodeAt((start + end) >> 1), 0x9e3779b1));
      if (age > 0) lines++;
      if (age > 0 && age <= steps) seen++;
    }
    start = end + 1;
  }
  // A line or two says little.
  return seen / (lines + 1);
}

function readInput(value: unknown, depth: number, sketch: Sketch, texts: Texts): void {
  const { input } = texts;
  if (value === undefined) return;
  if (typeof value === "object" && value !== null) {
    if (depth === DEEPEST) return;
    const keys = Array.isArray(value) ? value.keys() : Object.keys(value);
    for (const key of keys) {
      if (texts.inputValues >= VALUES_HASHED) return;
      // Agents reword a command's description while they repeat the command.
      if (key !== "description" || !("command" in value))
        readInput(value[key as keyof object], depth + 1, sketch, texts);
    }
    return;
  }
  const text = String(value);
  const read = ++texts.inputValues <= VALUES_READ && typeof value === "string";
  if (read) sketch.read(clipped(text, HEAD, TAIL), INPUT_TEXT, input);
  const end = read ? Math.min(text.length - TAIL, HASHED) : Math.min(text.length, HEAD);
  let hash = input.exact ^ text.length;
  for (let at = read ? HEAD : 0; at < end; at++) hash = (Math.imul(hash, 31) + text.charCodeAt(at)) | 0;
  input.exact = hash;
  texts.inputLength += text.length;
}

/** Reads a step's input and output, and notes their words and lines in the sketch. */
export function readTexts(step: Step, sketch: Sketch): Texts {
  const texts: Texts = {
    input: new Reading(),
    output: new Reading(),
    inputLength: CALL_OVERHEAD,
    inputValues: 0,
  };
  sketch.tick();
  readInput(step.input, 0, sketch, texts);
  const isFile = step.lane === "look" && step.path !== undefined && step.result === "passed";
  const output = isFile ? endsOf(step.output, FILE_END, FILE_END) : endsOf(step.output, OUTPUT_HEAD, OUTPUT_TAIL);
  sketch.read(output, OUTPUT_TEXT, texts.output);
  return texts;
}
