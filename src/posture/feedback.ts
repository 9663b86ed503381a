import { InputError } from "../trace/input-error.ts";
import { asObject, asText } from "../trace/json.ts";
import { type Memory, remember, undo } from "./memory.ts";

const JUDGEMENTS = ["tolerance", "threat", "undo"] as const;
const LONGEST_PATTERN = 200;

/** A person's word on an incident: "Not a problem", "Real problem", or taking the last one back. */
export interface Feedback {
  project: string;
  pattern: string;
  judgement: (typeof JUDGEMENTS)[number];
  example: string;
}

export function applyFeedback(memory: Memory, { pattern, judgement, example }: Feedback): Memory {
  return judgement === "undo" ? undo(memory, pattern) : remember(memory, { pattern, store: judgement, example });
}

export function asFeedback(value: unknown): Feedback {
  const { project, pattern, judgement: given, example } = asObject(value);
  const judgement = JUDGEMENTS.find((known) => known === given);
  if (typeof project !== "string" || typeof pattern !== "string" || pattern.length > LONGEST_PATTERN || !judgement) {
    throw new InputError(`Send JSON with a project, an incident's pattern and a judgement (${JUDGEMENTS.join(", ")}).`);
  }
  return { project, pattern, judgement, example: asText(example) };
}
