/** Shortens the agent's commands to what they have in common from one session to the next. */
import type { Command } from "../../facts/facts.ts";

const PLAIN_WORD = /^[a-z][a-z:_-]*$/i;
/** These take a second sub-command, or the name of a task: `gh pr diff`, `npm run lint`. */
const TWO_DEEP = /^(?:gh|glab|aws|gcloud|az|kubectl)$/;
const GOES_ON = /^(?:run|mod|compose|exec|stash|worktree|remote|submodule)$/;
const LONGEST_QUOTE = 100;
const GAP = "…";

/** A command's program and sub-commands: `gh pr diff`. The operands of a program that reads files are none. */
export function headOf({ words, files }: Command): string[] {
  const head = words.slice(0, 1);
  for (const word of words.slice(1, 3)) {
    const takesMore = head.length === 1 || TWO_DEEP.test(head[0]!) || GOES_ON.test(head[1]!);
    if (!takesMore || !PLAIN_WORD.test(word) || files.some(({ path }) => path === word)) break;
    head.push(word);
  }
  return head;
}

export const unquoted = (word: string): string => word.replace(/["'\\]/g, "");

export const lastName = (path: string): string => path.split(/[/\\]/).findLast(Boolean) ?? path;

/** Text that can stand between backticks on one line, and is short enough to be read at a glance. */
export function quotable(text: string | undefined): string | undefined {
  return text && text.length <= LONGEST_QUOTE && !/[`\p{C}\p{Zl}\p{Zp}]/u.test(text) ? text : undefined;
}

/** Where the program stands among the words as they were typed. */
export const programAt = ({ words, spelling }: Command): number =>
  spelling.findIndex((word) => lastName(unquoted(word)).replace(/(?<=.)@.*/, "") === words[0]);

/** A command as typed, with only its head and the words that matter: `gh pr diff … --stat`. */
export function shortened(command: Command, matters: (word: string) => boolean): string | undefined {
  const head = headOf(command);
  const program = programAt(command);
  const kept = command.spelling.map((word, at) => {
    const launches =
      at < program && (PLAIN_WORD.test(word) || word[0] === "-" || command.spelling[at - 1]?.[0] === "-");
    return launches || at === Math.max(0, program) || head.includes(word) || matters(word) ? word : GAP;
  });
  const words = kept.filter((word, at) => word !== GAP || (at > 0 && kept[at - 1] !== GAP));
  // What follows an option may be its value.
  const endsOpen = words.at(-1) === GAP && !words.at(-2)?.startsWith("-");
  return quotable((endsOpen ? words.slice(0, -1) : words).join(" "));
}
