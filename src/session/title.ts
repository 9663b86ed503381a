import { clip } from "../trace/clip.ts";
import { typedText } from "../trace/formats/anthropic.ts";

export const TITLE_LENGTH = 200;

/** Some front ends put their standing orders before what the person typed. */
const STANDING_ORDERS = /^(?:<(system[-_]instruction)>.*?<\/\1>\s*)+/s;
/** Claude Code's own prompt on leaving plan mode, with the heading of the plan. */
const PLAN = /^Implement the following plan:\s*#+ +(.+)/;

/** A tag with its content, on lines of its own. One in the middle of a sentence is the person's text. */
const BLOCK = /^<([\w-]+)(\s[^<>]*)?>(.*?)<\/\1>[ \t\r]*(?:\n\s*|$)/s;
/** The tags in which benchmarks put the task, among blocks of context and instructions. */
const STATEMENT = /<((?:pr|issue|task)_description|problem_statement|issue|task)>(.*?)(?:<\/\1>|$)/s;
/** The words with which mini-swe-agent's templates introduce every task. */
const PREAMBLE = /^(?:Consider the following PR description|Please solve this issue):\s*/;

/** The task in a prompt that opens with tagged blocks: the one that states it, what follows them, or else the first. */
function unwrapped(prompt: string): string {
  const first = BLOCK.exec(prompt);
  if (!first) return prompt;
  const statement = STATEMENT.exec(prompt)?.[2];
  if (statement !== undefined) return statement;
  let rest = prompt;
  for (let block: RegExpExecArray | null = first; block; block = BLOCK.exec(rest)) rest = rest.slice(block[0].length);
  return rest || (/\sname="([^"]+)"/.exec(first[2] ?? "")?.[1] ?? first[3]!);
}

/** A session's name, from its first prompt, without the words that many prompts begin with. */
export function titleFrom(prompt: string): string | undefined {
  const task = unwrapped(typedText(prompt).trim().replace(STANDING_ORDERS, "")).trim().replace(PREAMBLE, "");
  return clip(PLAN.exec(task)?.[1] ?? task, TITLE_LENGTH).replace(/\s+/g, " ") || undefined;
}
