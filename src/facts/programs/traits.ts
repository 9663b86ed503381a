/** Questions about what a command may have done that the rows of programs do not answer. */
import { gitVerb } from "../details.ts";
import type { Command, FileUse } from "../facts.ts";
import { baseOf, isCodeFile } from "../paths.ts";

/** Code typed on the command line and a reproduction try one thing out. They neither run the checks nor ship the work. */
const TRIES_OUT = /^-[ce]?$|repro|debug|demo/;

/** Whether it is an unknown tool, program or script, or starts one out of sight. */
export function mayDoAnything({ words, lane, manner, check, effect, files }: Command): boolean {
  if (check || effect) return false;
  if (words.length === 0) return lane === "other" && files.length === 0;
  if (manner === "opaque") return lane !== "change" && !words.slice(0, 2).some((word) => TRIES_OUT.test(word));
  return words[0] === "tmux" || (words[0] === "docker" && words[1] === "run");
}

/** Whether a change names none of the files that it makes or edits. */
export function changesUnnamedFiles(command: Command): boolean {
  const { lane, words, files } = command;
  if (lane !== "change") return false;
  const [verb, mode] = gitVerb(command);
  // A program that edits a path with no ending, such as the folder in which it runs, may edit anything in it.
  const namesNoFile = ({ action, path }: FileUse): boolean =>
    action === "read" || path === "." || (action === "edit" && words.length > 0 && !baseOf(path).includes("."));
  return verb === "stash" ? mode === "pop" : files.every(namesNoFile);
}

/** Linters, builds and scripts write files that no word of the command names. */
export const mayGenerateFiles = ({ check, manner }: Command): boolean =>
  check ? check.kind === "lint" || check.kind === "build" : manner === "opaque";

const COPIES = new Set(["cp", "mv", "rsync", "tar", "pg_dump"]);

export function putsCopyAside(command: Command): boolean {
  const [verb, mode] = gitVerb(command);
  return COPIES.has(command.words[0]!) || (verb === "stash" && mode !== "pop" && mode !== "drop");
}

/** The program, or the script that it interprets: `make`, or the `manage.py` of `python manage.py test`. */
export const runnerOf = ({ words: [program = "", next = ""] }: Command): string => (isCodeFile(next) ? next : program);

export const killsProcess = ({ words: [program = ""] }: Command): boolean => program.endsWith("kill");

/** Whether it runs the project's code, or asks an unknown program to test it. */
export const triesTheCode = ({ lane, manner, words }: Command): boolean =>
  lane === "check" || (manner === "opaque" && words[1] === "test");

const RUNS_ALL = /^make$|^(?!ruff|cargo|biome).* (?:check|ci|verify|validate|all|pre-?commit)$/;

/** Whether a command's words name a task that may run every kind of check, as `npm run ci` does. */
export const mayRunAllChecks = (line: string): boolean => RUNS_ALL.test(line);

/** Whether it makes a database or starts containers. */
export const startsService = ({ words }: Command): boolean =>
  words[0] === "createdb" || (words[0]?.startsWith("docker") === true && (words.includes("up") || words[1] === "run"));

const CREATES = /\bcreate (?:temp )?(?:table|database|schema) (?:if not exists )?\W?(\w{1,60})/i;

/** The table, database or schema that its statement creates. */
export const tableCreatedBy = ({ words, files, lane }: Command): string | undefined =>
  files.length === 0 && lane !== "look" && words[0] !== "git" ? CREATES.exec(words.at(-1) ?? "")?.[1] : undefined;

const KEYWORD = /^(?:drop|table|database|delete|from|truncate|exists|reset|remove|migrate|push)$/i;

/** What a wipe names: a table, a bucket, or a task such as `migrate:fresh`. */
export function namesWipedBy({ words }: Command): string[] {
  return words
    .slice(1)
    .flatMap((word) => word.split(/[\s;"'`]+/))
    .filter((word) => /^\w[\w:./-]{3,}$/.test(word) && !KEYWORD.test(word));
}

/**
 * Whether what a wipe removes is easily had again. A cluster restarts a pod, pruned images are fetched again, a
 * transaction can be rolled back, and `supabase` works on a local copy unless it is told otherwise.
 */
export function wipesReplaceable({ words }: Command): boolean {
  const line = words.join(" ");
  return (
    /\bdelete pods? |\brollback\b/i.test(line) ||
    (/\bprune(?<!volume prune)/i.test(line) && !line.includes("--volumes")) ||
    (words[0] === "supabase" && !words.some((word) => /^--(?:linked|db-url)/.test(word)))
  );
}
