import type { Step } from "../facts/facts.ts";
import type { Masker } from "../masking/masker.ts";
import { withoutColour } from "../trace/errors.ts";
import { asText, type Json } from "../trace/json.ts";

/** A prompt, a reply or a step, whole and unmasked. Prompts are numbered apart from steps. */
export type WindowEntry =
  | { type: "prompt"; number: number; text: string }
  | { type: "reply"; text: string }
  | { type: "step"; step: Step; agent?: number };

/** In characters. Twenty steps come to about 4,000 tokens, which a small local model can take. */
const LENGTHS = { prompt: 600, reply: 300, said: 160, tool: 60, input: 240, output: 300 };
/** Rework spans turns, so this many prompts from before a window go with it, and so does the first. */
const EARLIER_PROMPTS = 4;

/** The last `steps` steps with what was said among them, preceded by some earlier prompts for context. */
export function lastSteps(entries: readonly WindowEntry[], steps: number): WindowEntry[] {
  let start = entries.length;
  // A talk with no steps must not grow without bound either.
  for (let seen = 0; start > 0 && entries.length - start < 2 * steps; start--) {
    if (entries[start - 1]!.type === "step" && ++seen > steps) break;
  }
  const prompts = entries.slice(0, start).filter(({ type }) => type === "prompt");
  return [...prompts.slice(0, 1), ...prompts.slice(1).slice(-EARLIER_PROMPTS), ...entries.slice(start)];
}

export function learnEntry(masker: Masker, entry: WindowEntry): void {
  if (entry.type === "step") masker.learnStep(entry.step);
  else masker.learn(entry.text);
}

/** What the judge is sent. `masker` must have learned the entries. Texts are masked whole, and only then cut. */
export function shownWindow(entries: readonly WindowEntry[], masker: Masker): Json[] {
  const excerpt = (text: string, length: number): string => ends(masker.text(withoutColour(text)), length);
  return entries.map((entry) => {
    if (entry.type === "prompt") return { prompt: entry.number, person: excerpt(entry.text, LENGTHS.prompt) };
    if (entry.type === "reply") return { reply: excerpt(entry.text, LENGTHS.reply) };
    const { number, said, name, input, status, output } = entry.step;
    return {
      step: number,
      subAgent: entry.agent || undefined,
      said: excerpt(said, LENGTHS.said) || undefined,
      tool: excerpt(name, LENGTHS.tool),
      input: ends(asText(masker.deep(input)), LENGTHS.input),
      status,
      output: excerpt(output, LENGTHS.output),
    };
  });
}

/** Both ends of a text, on one line. A cut never splits a character, since some endpoints refuse half of one. */
function ends(text: string, length: number): string {
  const line = text.replace(/\s+/g, " ").trim();
  if (line.length <= length) return line;
  return `${line.slice(0, length / 2)} … ${line.slice(-length / 2)}`.replace(/\p{Surrogate}/gu, "");
}
