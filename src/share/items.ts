/** The steps and notes that the Markdown and HTML files list, masked and shortened. */

import { describeCall } from "../facts/call.ts";
import { type ChangeLine, changesOf } from "../session/queries/changes.ts";
import { known, type StoredStep } from "../session/queries/text.ts";
import type { Note } from "../session/timeline.ts";
import { incidentTone, type Verdict } from "../session/verdict.ts";
import { clip } from "../trace/clip.ts";
import { errorLine } from "../trace/errors.ts";
import type { Status } from "../trace/events.ts";
import { isObject } from "../trace/json.ts";
import { NO_TEXT } from "../trace/text-store.ts";
import { type Excerpt, entriesOf, maskClipped, type Range } from "./excerpt.ts";
import { count, LINE_LENGTH, oneLine, visible } from "./text.ts";

export interface StepItem {
  type: "step";
  number: number;
  name: string;
  label: string;
  status: Status;
  agent: string | undefined;
  seconds: string | undefined;
  said: string;
  /** Empty if `changes` or `label` already shows it. A command is always given. */
  input: string;
  changes: ChangeLine[];
  output: string;
  error: string | undefined;
  /** The tone of the incident that this step is evidence of. */
  evidence: Verdict["tone"] | undefined;
}

export type Item = StepItem | { type: "note"; heading: string; text: string } | { type: "gap"; text: string };

/** Markdown and HTML are for reading, so they are shortened. An export as trace.jsonl is not. */
export const MOST_STEPS = 2000;
const MOST_CHARACTERS = 4000;
const MOST_CHANGE_LINES = 120;

/** Keeps both ends, since a command's outcome is usually its last line. */
function shorten(text: string): string {
  const half = MOST_CHARACTERS / 2;
  const cut = text.length - MOST_CHARACTERS;
  return visible(
    cut > 0 ? `${text.slice(0, half)}\n… ${count(cut)} characters left out …\n${text.slice(-half)}` : text,
  ).trimEnd();
}

/** Every step if they fit; otherwise the evidence of the incidents, latest first, and then the last steps. */
function listedRanges({ session, incident, range: [first, last] }: Excerpt): Range[] {
  if (last - first < MOST_STEPS) return [[first, last]];
  const evidence = (incident ? [incident] : session.incidents).flatMap((each) => each.evidence);
  const listed = new Set([first, ...evidence.filter((step) => step >= first).slice(-MOST_STEPS / 2)]);
  for (let step = last; listed.size < MOST_STEPS; step--) listed.add(step);
  const ranges: Range[] = [];
  for (const step of [...listed].sort((a, b) => a - b)) {
    if (ranges.at(-1)?.[1] === step - 1) ranges.at(-1)![1] = step;
    else ranges.push([step, step]);
  }
  return ranges;
}

const NOTE_HEADINGS: Partial<Record<Note["kind"], string>> = {
  "orphan-result": "Result without a call",
  "nested-call": "Nested call",
};

export async function* itemsOf(excerpt: Excerpt): AsyncGenerator<Item> {
  const { session, masker } = excerpt;
  const evidence = new Map(
    session.incidents.flatMap((each) => each.evidence.map((step) => [step, incidentTone(each)])),
  );
  let next = excerpt.range[0];
  for (const range of listedRanges(excerpt)) {
    if (range[0] > next) yield { type: "gap", text: `Steps ${next}–${range[0] - 1} are left out.` };
    next = range[1] + 1;
    for await (const entry of entriesOf(excerpt, range)) {
      if (entry.type === "step") yield stepItem(excerpt, entry.step, evidence.get(entry.step.number));
      else if (entry.text.trim() !== "") {
        const { kind, agent, textId } = entry.note;
        const name = NOTE_HEADINGS[kind] ?? kind[0]!.toUpperCase() + kind.slice(1);
        const text = textId === NO_TEXT ? maskClipped(excerpt, entry.text) : (masker?.text(entry.text) ?? entry.text);
        yield { type: "note", heading: agent > 0 ? `${name}, sub-agent ${agent}` : name, text: shorten(text) };
      }
    }
  }
}

/** Masks first, and derives the label and the error from what is left, so that no clipping cuts a secret in two. */
function stepItem({ session, masker }: Excerpt, step: StoredStep, evidence: StepItem["evidence"]): StepItem {
  const spoken = step.words.flatMap(({ text, thinking }) => (thinking ? [] : text)).join("\n");
  const texts = { name: step.name, input: step.input, output: step.output, said: spoken };
  const { name, input, output, said } = masker?.deep(texts) ?? texts;
  const call = describeCall(name, input);
  const { label, command } = call;
  const changes = changesOf(call);
  const spelled = command ?? (typeof input === "string" ? input : (JSON.stringify(input, null, 2) ?? ""));
  const saidByLabel =
    command === undefined && isObject(input) && Object.values(input).every((value) => value === oneLine(label));
  const error = step.status === "failed" ? errorLine(output) : undefined;
  const duration = known(session.columns.duration[step.number - 1]);
  const leftOut = changes.splice(MOST_CHANGE_LINES).length;
  if (leftOut > 0) changes.push({ kind: "heading", text: `… ${count(leftOut)} lines left out …` });
  return {
    type: "step",
    number: step.number,
    name: oneLine(name),
    label: oneLine(label),
    status: step.status,
    agent: step.agent > 0 ? `sub-agent ${step.agent}` : undefined,
    seconds: duration === undefined ? undefined : `${(duration / 1000).toFixed(1)} s`,
    said: shorten(said),
    input: changes.length > 0 || saidByLabel ? "" : shorten(spelled),
    changes: changes.map(({ kind, text }) => ({
      kind,
      text: visible(clip(text, 2 * LINE_LENGTH)),
    })),
    output: shorten(output),
    error: error && oneLine(error),
    evidence,
  };
}

export const CHANGE_SIGNS: Record<ChangeLine["kind"], string> = { added: "+", removed: "-", same: " ", heading: "@" };
