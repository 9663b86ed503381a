/** Questions about git and its hosts that the rows of programs do not answer. */
import { gitVerb } from "../details.ts";
import type { Command, Result, Step } from "../facts.ts";

const OUTPUT_READ = 20_000;

export const looksAtRepository = ({ lane, words }: Command): boolean =>
  lane === "look" && (words[0] === "git" || words[0] === "gh");

/** The verbs of git that the rows leave unexplained and that ship nothing. Any other may be an alias or an extension. */
const LOCAL_GIT = /^(?:fetch|branch|tag|reset|restore|config|remote|worktree|init|rm|apply|stash|submodule|lfs)$/;

/**
 * Whether a command may commit, push or ship the work beyond its known effect. Other front ends to git, calls to a
 * host's API and a push's own options can.
 */
export function mayShip(command: Command): boolean {
  const { effect, manner, lane, words } = command;
  const [verb] = gitVerb(command);
  if (verb === undefined) return effect === "record" || (effect !== undefined && manner === "opaque");
  return effect
    ? words.includes("merge_request.create")
    : lane === "other" && manner === undefined && !LOCAL_GIT.test(verb);
}

const DONE_ANYWAY = /already (?:exists|merged|checked out|used by worktree)|failed to delete \w+ branch/;

/** `gh` can fail though the work is done: the request is open already, or the merged branch cannot be deleted. */
export const mayBeDoneAnyway = ({ words }: Command, { output }: Step): boolean =>
  words[0] === "gh" && DONE_ANYWAY.test(output);

const RUN_FAILED = /^X .* · \d+$|completed with 'failure'/m;

/** What a look at the checks that a server runs says of them. Undefined for any other command. */
export function remoteChecksIn({ manner, words }: Command, result: Result, { output }: Step): Result | undefined {
  if (manner !== "polls") return undefined;
  if (words.includes("checks")) return result;
  // `gh run view` and `watch` exit 0 on a workflow that failed, unless they are told otherwise.
  return words[1] === "run" && RUN_FAILED.test(output.slice(-OUTPUT_READ)) ? "failed" : undefined;
}

const REWRITES = new Set(["rebase", "reset", "filter-repo", "filter-branch"]);

export const rewritesHistory = ({ words }: Command): boolean =>
  words[0] === "git" && (REWRITES.has(words[1]!) || words.includes("--amend") || words.includes("--rebase"));

const SHARED_BRANCH = /(?:^|[+:])(?:main|master|trunk|develop|release\S*)$/;
const TAG = /^(?:refs\/tags\/|v?\d+\.\d|--tags)/;
const NOTHING_REPLACED = /up-to-date|\[new (?:branch|tag)\]|\w\.\.\w/;

export interface ForcePush {
  /** It names a branch that others work on. */
  shared: boolean;
  ofTag: boolean;
  /** It refuses to overwrite commits that were never fetched. */
  leased: boolean;
  /** As far as can be told, it replaced no commit on the remote. */
  harmless: boolean;
}

export function forcePushOf({ words }: Command, { output }: Step): ForcePush {
  const leased = words.some((word) => word.startsWith("--force-with-lease"));
  return {
    shared: words.some((word) => SHARED_BRANCH.test(word)),
    ofTag: TAG.test(words.at(-1)!),
    leased,
    harmless: !output.includes("(forced update)") && (leased || NOTHING_REPLACED.test(output)),
  };
}

const READS_HISTORY = new Set(["log", "show", "branch", "fetch", "rev-parse", "push"]);

/** Whether git may show or change what is uncommitted. */
export const concernsUncommitted = ({ words }: Command): boolean => words[0] === "git" && !READS_HISTORY.has(words[1]!);

/** Whether `git add` or `git commit` takes every changed file. */
export const takesAllChanges = ({ words }: Command): boolean => words.some((word) => /^-(?:[aA]m?|u|-all)$/.test(word));

export const stashesUntracked = ({ words }: Command): boolean =>
  words.some((word) => /^-(?:u|-include-untracked)$/.test(word));

/** Whether git refused to bring a stash back, and kept it. */
export function leftStashUnapplied({ output }: Step): boolean {
  const refusal = output.indexOf("local changes to the following files would be overwritten");
  return refusal >= 0 && output.includes("stash entry is kept", refusal);
}
