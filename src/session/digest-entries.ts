import type { CallFacts, Step } from "../facts/facts.ts";
import { Masker } from "../masking/masker.ts";
import { clip } from "../trace/clip.ts";
import { withoutColour } from "../trace/errors.ts";
import type { CallEvent, Status, TraceEvent } from "../trace/events.ts";
import type { DigestEntry } from "./digest.ts";
import { readEntries } from "./queries/text.ts";
import type { Session } from "./session.ts";

/** Ten pages of words, and a long script. What goes beyond is pasted files, which would crowd the store. */
const LONGEST_WORDS = 32_000;
const LONGEST_COMMAND = 4000;
const LONGEST_ERROR = 1000;
const MOST_FILES = 50;
/** Entries that stay in memory once they are saved, so that a late verdict or a late secret can still change them. */
const ENTRIES_KEPT = 500;

/** Cuts between words, since half a secret would not be recognised. */
function shortened(text: string, length: number): string {
  if (text.length <= length) return text;
  const start = text.slice(0, length);
  return clip(`${start.slice(0, Math.max(start.lastIndexOf(" "), start.lastIndexOf("\n"), 0))} …`, length + 2);
}

function wordsEntry(kind: "prompt" | "reply", text: string, after: number, time: number | undefined): DigestEntry {
  const step = kind === "prompt" ? after + 1 : Math.max(1, after);
  return { kind, step, time, text: shortened(withoutColour(text), LONGEST_WORDS) };
}

function callEntry(step: number, tool: string, facts: CallFacts, time: number | undefined): DigestEntry {
  const text = shortened(facts.command ?? facts.label, LONGEST_COMMAND);
  return { kind: "step", step, time, text, tool, status: "pending", files: facts.path };
}

function resultFields({ status, result, files, path, error, errorClass, tokens }: Step): Partial<DigestEntry> {
  const paths = new Set(files.slice(0, MOST_FILES).map((file) => file.path));
  return {
    // A pipe can hide a failure from the trace, and a search that finds nothing is none.
    status: result === "failed" ? "failed" : result === "no-match" ? "ok" : status,
    files: paths.size > 0 ? [...paths].join("\n") : path,
    error: error && clip(error, LONGEST_ERROR),
    errorClass: errorClass && clip(errorClass, LONGEST_ERROR),
    tokens,
  };
}

const QUOTED = ["text", "tool", "files", "error", "errorClass"] as const;
/** A tool's name is masked only if it is none, as when a model puts the whole command there. */
const TOOL_NAME = /^[\w.:/-]+$/;

/** What has changed in a session's entries. */
export interface EntryChanges {
  /** How many there are now. Any beyond are void. */
  count: number;
  /** Masked, each with its place among the session's entries. */
  changed: [place: number, entry: DigestEntry][];
}

/** Gathers a session's entries as it is read, and hands them over masked. Its memory is flat once they are taken. */
export class EntryCollector {
  readonly masker: Masker;
  /** A secret came to light after entries had left memory, so the session should be read again. */
  stale = false;
  #count = 0;
  #learned = 0;
  readonly #entries = new Map<number, DigestEntry>();
  /** The places of new and changed entries, before and after they are masked. */
  readonly #unmasked = new Set<number>();
  #unsaved = new Set<number>();
  /** The places of the calls in memory, by step. */
  readonly #calls = new Map<number, number>();
  /** The places of each agent's words since its last call. */
  #words = new Map<string | undefined, readonly number[]>();

  /** The files of one session share a masker, since one may show a secret that another uses. */
  constructor(masker = new Masker()) {
    this.masker = masker;
  }

  /** `steps` is how many calls came before. */
  take(event: TraceEvent, steps: number): void {
    const { agent, time } = event;
    if (event.type === "prompt" || event.type === "turn-end") this.#words.delete(agent);
    if (event.type === "prompt") this.#add(wordsEntry("prompt", event.text, steps, time));
    else if (event.type === "words" && !event.thinking && event.text.trim()) {
      const place = this.#add(wordsEntry("reply", event.text, steps, time));
      this.#words.set(agent, [...(this.#words.get(agent)?.slice(-ENTRIES_KEPT) ?? []), place]);
    } else if (event.type === "call") {
      for (const place of this.#words.get(agent) ?? []) this.#change(place, { step: steps + 1 });
      this.#words.delete(agent);
    }
  }

  called(step: number, { name, input, time }: CallEvent, facts: CallFacts): void {
    this.masker.skim(input);
    this.#calls.set(step, this.#add(callEntry(step, name, facts, time)));
  }

  completed(step: Step): void {
    this.masker.skimResult(step);
    this.#change(this.#calls.get(step.number), resultFields(step));
  }

  revised(step: number, status: Status): void {
    this.#change(this.#calls.get(step), { status });
  }

  /** Gives a function that takes back everything after this moment. */
  checkpoint(): () => void {
    const [count, words] = [this.#count, new Map(this.#words)];
    return () => {
      for (let place = count; place < this.#count; place++) this.#entries.delete(place);
      [this.#count, this.#words] = [count, new Map(words)];
    };
  }

  /** Does some of the masking that `changes` would do, and says whether more is left. */
  prepare(most: number): boolean {
    const { masker } = this;
    const masked = new Map<string, string>();
    const mask = (text: string, isClipped: boolean): string => {
      if (!masked.has(text)) masked.set(text, isClipped ? masker.clipped(text) : masker.text(text));
      return masked.get(text)!;
    };
    let left = most;
    for (const place of this.#unmasked) {
      if (left-- === 0) return true;
      this.#unmasked.delete(place);
      this.#unsaved.add(place);
      const entry = this.#entries.get(place);
      if (entry) rewrite(entry, (text, field) => mask(text, field === "error" || text.endsWith("…")));
    }
    return false;
  }

  /** The entries that are new or have changed since the last call. */
  changes(): EntryChanges {
    const { masker } = this;
    this.prepare(Number.POSITIVE_INFINITY);
    // A later entry may have shown what an earlier one holds.
    const knowsMore = masker.learned > this.#learned;
    this.#learned = masker.learned;
    this.stale ||= knowsMore && this.#entries.size < this.#count;
    const changed: EntryChanges["changed"] = [];
    for (const [place, entry] of this.#entries) {
      const isNew = this.#unsaved.has(place);
      if (((isNew || knowsMore) && rewrite(entry, (text) => masker.again(text))) || isNew) {
        changed.push([place, { ...entry }]);
      }
      if (place >= this.#count - ENTRIES_KEPT || entry.status === "pending") continue;
      this.#entries.delete(place);
      if (entry.kind === "step") this.#calls.delete(entry.step);
    }
    this.#unsaved = new Set();
    return { count: this.#count, changed };
  }

  #add(entry: DigestEntry): number {
    this.#entries.set(this.#count, entry);
    this.#unmasked.add(this.#count);
    return this.#count++;
  }

  #change(place: number | undefined, fields: Partial<DigestEntry>): void {
    const entry = this.#entries.get(place!);
    if (!entry) return;
    Object.assign(entry, fields);
    this.#unmasked.add(place!);
  }
}

/** Rewrites an entry's texts in place, and says whether any changed. */
function rewrite(entry: DigestEntry, change: (text: string, field: (typeof QUOTED)[number]) => string): boolean {
  let changed = false;
  for (const field of QUOTED) {
    const before = entry[field];
    if (!before || (field === "tool" && TOOL_NAME.test(before))) continue;
    entry[field] = change(before, field);
    changed ||= entry[field] !== before;
  }
  return changed;
}

/** The entries of a session that was analysed with `keep: "text"`. They stay in memory, so they are not masked. */
export async function entriesOf(session: Session): Promise<DigestEntry[]> {
  const entries: DigestEntry[] = [];
  for await (const entry of readEntries(session)) {
    if (entry.type === "step") {
      const { step } = entry;
      const time = session.columns.time[step.number - 1] || undefined;
      for (const { text, thinking } of step.words) {
        if (!thinking && text.trim()) entries.push(wordsEntry("reply", text, step.number, time));
      }
      entries.push({ ...callEntry(step.number, step.name, step, time), ...resultFields(step) });
    } else if (entry.note.kind === "prompt" || entry.note.kind === "reply") {
      const words = wordsEntry(entry.note.kind, entry.text, entry.note.after, entry.note.time);
      entries.push({ ...words, step: Math.min(words.step, session.steps) });
    }
  }
  return entries;
}
