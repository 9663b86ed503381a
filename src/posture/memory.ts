import { InputError } from "../trace/input-error.ts";
import { asObject } from "../trace/json.ts";

const STORES = ["threat", "tolerance", "abstain"] as const;
/** Harmless patterns are remembered apart from harmful ones, and both apart from those that could not be told. */
export type Store = (typeof STORES)[number];

/** One judgement. Marks are never merged, so each can be undone. */
export interface Mark {
  /** An incident's fingerprint, or the signature of a triage episode's evidence. */
  pattern: string;
  store: Store;
  /** The finding or the alert, in words. */
  example: string;
  confidence: number;
  /** ISO 8601, in UTC. */
  time: string;
}

export interface Memory {
  version: 1;
  /** Oldest first. */
  marks: readonly Mark[];
}

export interface Recollection {
  store: Store;
  /** Marks that agree with the latest, and their mean confidence. */
  exposures: number;
  confidence: number;
}

export const EMPTY_MEMORY: Memory = { version: 1, marks: [] };
const EXAMPLE_LENGTH = 500;

export function remember(
  memory: Memory,
  { pattern, store, example, confidence = 1 }: Pick<Mark, "pattern" | "store" | "example"> & { confidence?: number },
): Memory {
  const mark = {
    pattern,
    store,
    example: example.slice(0, EXAMPLE_LENGTH),
    confidence,
    time: new Date().toISOString(),
  };
  return { ...memory, marks: [...memory.marks, mark] };
}

/** Takes back the latest mark on a pattern; the one before it, if any, counts again. */
export function undo(memory: Memory, pattern: string): Memory {
  const latest = memory.marks.findLast((mark) => mark.pattern === pattern);
  return { ...memory, marks: memory.marks.filter((mark) => mark !== latest) };
}

/** What is known of a pattern. The latest judgement decides. */
export function recall(memory: Memory, pattern: string): Recollection | undefined {
  const marks = memory.marks.filter((mark) => mark.pattern === pattern);
  const store = marks.at(-1)?.store;
  if (!store) return undefined;
  const agreeing = marks.filter((mark) => mark.store === store);
  const confidence = agreeing.reduce((sum, mark) => sum + mark.confidence, 0) / agreeing.length;
  return { store, exposures: agreeing.length, confidence };
}

export function isTolerated(memory: Memory, pattern: string): boolean {
  return recall(memory, pattern)?.store === "tolerance";
}

const MATCHES_ABOVE = 0.5;

function keywords(text: string): Set<string> {
  return new Set(text.toLowerCase().match(/\p{L}{4,}/gu));
}

/** How new an alert is, from 0 to 1, and what is known of the closest example if most of its words recur. */
export function recognise(memory: Memory, alert: string): { novelty: number; known: Recollection | undefined } {
  const words = keywords(alert);
  let best = { ratio: 0, pattern: "" };
  // On a tie, threat comes before tolerance.
  for (const mark of STORES.flatMap((store) => memory.marks.filter((one) => one.store === store))) {
    const own = [...keywords(mark.example)];
    const ratio = own.filter((word) => words.has(word)).length / own.length;
    if (ratio > best.ratio) best = { ratio, pattern: mark.pattern };
  }
  return { novelty: 1 - best.ratio, known: best.ratio > MATCHES_ABOVE ? recall(memory, best.pattern) : undefined };
}

/** Checks memory that was read from storage. Damage is an error, never an empty memory. */
export function asMemory(value: unknown, where: string): Memory {
  const { version, marks } = asObject(value);
  if (version === 1 && Array.isArray(marks) && marks.every(isMark)) return { version, marks };
  throw new InputError(`${where} is not a Driftwatch memory of format 1. Repair it, or move it away to start afresh.`);
}

function isMark(value: unknown): value is Mark {
  const { pattern, store, example, confidence, time } = asObject(value);
  const texts = [pattern, example, time].every((text) => typeof text === "string");
  return texts && typeof confidence === "number" && STORES.includes(store as Store);
}
