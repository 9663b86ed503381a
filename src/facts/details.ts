/** Facts that only a few steps have, worked out when they are asked for. */
import { clip } from "../trace/clip.ts";
import { endsOf } from "../trace/errors.ts";
import { asList, asObject, asString } from "../trace/json.ts";
import { anyOf } from "./any-of.ts";
import { NONE } from "./command.ts";
import type { Command, Effect, Step } from "./facts.ts";
import { fieldsOf } from "./tools/inputs.ts";

/** The sub-command of a git command, and the word after it: `["stash", "pop"]`. Empty for any other program. */
export function gitVerb({ words }: Command): readonly string[] {
  return words[0] === "git" ? words.slice(1, 3) : NONE;
}

const STATUS_LINE = /^(?:[ MA]M |[MA] {2}|\t(?:modified|new file): +)(\S.*)$|^(?:\?\? |\t)([^\s:]+)$/gm;
const DIFF_LINE = /(?:^diff --git a\/|^ ?(?=\S+ +\| +\d))(\S+)/gm;
const OVERWRITTEN = /local changes to the following files would be overwritten.*((?:\n\t.+)+)/;
/** Gemini CLI puts this before the first line. */
const LABEL = /^(?:Output|Stdout): /m;
const OUTPUT_READ = 20_000;

export interface Uncommitted {
  files: { path: string; tracked: boolean }[];
  /** These are all of them, as `git status` lists them. A diff or a refusal to merge may name only some. */
  whole: boolean;
}

/** The new and changed files that git names in a step's output. */
export function uncommittedIn({ commands, results, output, result }: Step): Uncommitted | undefined {
  const ran = (wanted: (words: readonly string[]) => boolean): boolean =>
    commands.some(({ words }, at) => words[0] === "git" && results[at] !== "not-run" && wanted(words));
  const text = endsOf(output, OUTPUT_READ, 0).replace(LABEL, "");
  if (ran((words) => words[1] === "status")) {
    // Harnesses trim an output, and with it the blank first column of the short form.
    const lines = text.replace(/^(?=M \S)/m, " ").matchAll(STATUS_LINE);
    const files = Array.from(lines, ([, changed, added]) => ({
      path: (changed ?? added!).replace(/\/$/, ""),
      tracked: !added,
    }));
    return { files, whole: true };
  }
  const isPlainDiff =
    commands.length === 1 && ran((words) => words[1] === "diff" && words.slice(2).every((word) => word[0] === "-"));
  const paths = isPlainDiff
    ? Array.from(text.matchAll(DIFF_LINE), (match) => match[1]!)
    : result === "failed" && OVERWRITTEN.exec(text)?.[1]?.trim().split("\n\t");
  return paths ? { files: paths.map((path) => ({ path, tracked: true })), whole: false } : undefined;
}

const PASSING_LINE = /^\s*(?:ok\s|PASS\b|--- PASS|[✓✔]).*|^.* PASSED\b.*/gm;

/** The ends of a failed check's output without its lines about what passed, so that it names only what failed. */
export function failureText(output: string): string {
  return clip(endsOf(output, 1500, 1500).replace(PASSING_LINE, ""), 3001);
}

const FAILURE_WORDS = /\bFAIL(?:ED|URES?)\b(?!: ?0)|\b[1-9]\d* (?:\w+ )?(?:fail(?:ed|ures?)|mismatch(?:es)?)\b/;
const SHARE = /\b(\d+) ?(?:\/|of) ?(\d+) (?:\w+ )?(?:pass|match|ok\b|correct)/i;

/** Whether a program's last lines say that something failed, whatever its exit code. */
export function endsInFailure({ output }: Step): boolean {
  const ending = output.slice(-300);
  const [, part, whole] = SHARE.exec(ending) ?? [];
  return Number(part) < Number(whole) || FAILURE_WORDS.test(ending);
}

const RECEIPTS: Partial<Record<Effect, RegExp>> = {
  commit: /^\[[^\]\n]{1,200} ([0-9a-f]{7,12})\]( .{0,100})$/m,
  "pull-request": /(https:\/\/[^\s"]{1,150}\/(?:pull|merge_requests)\/\d+)()/,
};

/** What an effect's output says came of it: a commit's hash and subject, or a pull request's address. */
export function receiptOf(effect: Effect, output: string): string | undefined {
  const found = RECEIPTS[effect]?.exec(output.slice(-OUTPUT_READ));
  return found ? clip(found[1]! + found[2]!, 200) : undefined;
}

const COUNTS_PASSES = /\b[1-9]\d* (?:\w+ )?pass/;

/** Whether a shell line that is no known check ends by counting passes, in words that it does not merely echo. */
export function countsPasses({ checks, command, output }: Step): boolean {
  if (checks.length > 0 || command === undefined) return false;
  const said = COUNTS_PASSES.exec(output.slice(-300))?.[0];
  return said !== undefined && !command.includes(said);
}

const SEARCHES = /grep|glob|search|find|^(?:ls|list|rg|read|view)/i;

/** Whether a tool asks an editor, a browser or a server something, as opposed to reading or searching files. */
export const asksService = ({ lane, role, command, name, path }: Step): boolean =>
  lane === "look" && role === "work" && command === undefined && path === undefined && !SEARCHES.test(name);

/** After `&`, the shell lets a command run on with nobody to say when it ends. */
export const detaches = ({ command = "" }: Step): boolean => / &(?:\s|$)/.test(command);

const HOOK_BLOCK = anyOf(
  /^(?:<\w+>|Error: )?(?:Hook PreToolUse\S* denied|PreToolUse\S* hook |(?:\w+ ){0,3}(?:blocked|denied) by )/i,
  /^Permission to use \S+ with command /,
);

/** Whether a hook or a policy stopped the call. Most traces record that as a failure. */
export function isBlocked({ status, output }: Step): boolean {
  return (status === "failed" || status === "refused") && HOOK_BLOCK.test(output.slice(0, 200));
}

const DECLINED = /^(?:Error: )?The user (?:doesn't want to|rejected|denied|declined)\b/;

/** Whether the call was not allowed to run. A trace that knows only success and failure shows that in the output. */
export function isRefused(step: Step): boolean {
  return step.status === "refused" || (step.status === "failed" && (DECLINED.test(step.output) || isBlocked(step)));
}

/** The open items of a to-do list that a step sets. Undefined if it sets none. */
export function openItemsOf({ role, name, input }: Step): string[] | undefined {
  if (role !== "plan") return undefined;
  const { todos, plan, task_list } = fieldsOf(name, input);
  const items = todos ?? plan ?? task_list;
  if (!Array.isArray(items)) return undefined;
  return asList(items)
    .map(asObject)
    .filter(({ status }) => /^(?:pending|in.progress|todo|not.started)$/.test(asString(status) ?? ""))
    .map((item) => asString(item.content ?? item.step ?? item.title ?? item.description) ?? "an item");
}

/** The words that a call which hands in the work carries. */
export function answerOf({ name, input }: Step): string {
  const { message, result, answer, summary } = fieldsOf(name, input);
  return asString(message ?? result ?? answer ?? summary) ?? "";
}
