import { clip } from "../trace/clip.ts";
import { typedText } from "../trace/formats/anthropic.ts";

export const TITLE_LENGTH = 200;

/** Some front ends put their standing orders before what the person typed. */
const STANDING_ORDERS = /^(?:<(system[-_]instruction)>.*?<\/\1>\s*)+/s;
/** Claude Code's own prompt on leaving plan mode, with the heading of the plan. */
const PLAN = /^Implement the following plan:\s*#+ +(.+)/;

/** A session's name, from its first prompt, without the words that many prompts begin with. */
export function titleFrom(prompt: string): string | undefined {
  const task = typedText(prompt).trim().replace(STANDING_ORDERS, "");
  return clip(PLAN.exec(task)?.[1] ?? task, TITLE_LENGTH).replace(/\s+/g, " ") || undefined;
}
