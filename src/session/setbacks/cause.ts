import { isBlocked } from "../../facts/details.ts";
import type { Command, Step } from "../../facts/facts.ts";
import { classOf } from "../../facts/results/error-class.ts";
import { clip } from "../../trace/clip.ts";
import { gistOf, withoutOperands, wordsIn } from "./gist.ts";
import { type CauseKind, type FailureCause, keyOf } from "./setback.ts";
import { headOf, lastName, quotable, unquoted } from "./wording.ts";

const LONGEST_ERROR = 240;
const UNQUOTED = /no matches found|bad pattern|unknown (?:file attribute|sort specifier)|: =+ not found/;
/** Quoting mends an option, an address or a path with brackets. Any other pattern was meant, and matched nothing. */
const EMPTY_PATTERN = /no matches found: (?!-)[^?[(]+$/;
const FINDS_BY_PATTERN = /^(?:-i?name|-i?path|-g|--glob|--include|--exclude)$/;
const CONFLICT = /^CONFLICT \(|^error: could not apply |Automatic merge failed/;
/** These are asked whether a file is there. */
const PROBES = /^(?:ls|stat|test|file|find|du|wc)$/;
const NO_SUCH_TASK =
  /missing script|script not found|no (?:such )?(?:task|rule to make)|NO_SCRIPT|Command "\S+" not found|illegal option/i;
const NO_ACCESS = /read from remote|unable to access|authenticat|not logged in|unauthori[sz]ed|forbidden|credentials/i;
const NO_SUCH_PATH = /pathspec .* did not match|not a git repository|path not in the working tree/;
const UNKNOWN_NAME = /^(?:unknown|no such) \w+|^(?:\w+ ){1,2}(?:type )?'.+' not found/i;
/** Lines that say only that something failed, and how often. */
const SUMS_UP =
  /exit(?:ed with)? (?:code|status)|^\W*(?:found )?\d+ \w+\W*$|^FAIL(?:ED)?(?:\s+\S+\s+[\d.]+s)?$|\d+ failed/i;
const MORE_SUMS = /task failed|some errors|script failed|^FAILED: \w+ \w+$|^make.*Error \d+$/i;

const KINDS_OF_CLASSES: Record<string, CauseKind> = {
  "command not found": "missing-tool",
  "missing module": "missing-module",
  ModuleNotFoundError: "missing-module",
  "missing file": "missing-path",
  "bad usage": "wrong-command",
  "permission denied": "no-access",
  "connection refused": "no-access",
  "rate limit": "no-access",
  unavailable: "no-access",
  timeout: "timeout",
};

/** The command of a line that is to blame: the one that the error is about, or that failed, or that does the work. */
export function culpritOf({ commands, results, error = "" }: Step): Command | undefined {
  const named = new Set(wordsIn(error).filter((word) => word.length > 1));
  const blame = (command: Command, at: number): number =>
    (results[at] === "failed" ? 4 : 0) +
    (results[at] === "not-run" ? -3 : 0) +
    (command.spelling.some((word) => named.has(unquoted(word))) ? 3 : 0) +
    (command.effect || command.risk || command.check || command.lane === "change" ? 2 : 0) +
    (command.manner === "sure" || command.flow.shown === "none" ? -1 : 0);
  const blames = commands.map(blame);
  return commands[blames.indexOf(blames.reduce((most, one) => Math.max(most, one), -Infinity))];
}

/** The last word of the error that the agent had typed itself. */
function subjectIn(error: string, typed: readonly string[], fits = /./): string | undefined {
  const own = new Set(typed.flatMap((word) => [unquoted(word), unquoted(word).split("=")[0]!]));
  return quotable(wordsIn(error).findLast((word) => own.has(word) && fits.test(word)));
}

/** The paths that were each missed once or twice are one problem: the agent guesses. */
const GUESSES = keyOf("slip", "missing-path");

function isEmptyPattern(error: string, { commands }: Step): boolean {
  const isForProgram = ({ spelling }: Command): boolean =>
    spelling.some((word, at) => error.endsWith(` ${word}`) && FINDS_BY_PATTERN.test(spelling[at - 1] ?? ""));
  return EMPTY_PATTERN.test(error) && !commands.some(isForProgram);
}

function shellKind(step: Step, error: string, culprit: Command): CauseKind {
  const { checks, errorClass = "" } = step;
  if (UNQUOTED.test(error)) return isEmptyPattern(error, step) ? "missing-path" : "unquoted";
  if (CONFLICT.test(error)) return "conflict";
  if (NO_SUCH_TASK.test(error)) return "wrong-command";
  const kind = KINDS_OF_CLASSES[errorClass];
  // What a running test says of a file or a connection is the test's own business.
  const ran = checks.some(({ result, reported }) => result === "failed" && reported);
  if (ran && kind !== "missing-tool" && kind !== "missing-module") return "check";
  if (kind) return kind;
  if (NO_SUCH_PATH.test(error)) return "missing-path";
  if (NO_ACCESS.test(error) && !culprit.check) return "no-access";
  return culprit.check || culprit.lane === "check" || checks.some(({ result }) => result === "failed")
    ? "check"
    : "failing-command";
}

/** zsh names the program last, and other shells before "not found". What comes earlier is the script that ran it. */
function missingProgramIn(error: string): string | undefined {
  const named = /command not found: ([^\s'"]+)/.exec(error) ?? /([^\s'"]+)['"]?: (?:command )?not found/.exec(error);
  return named?.[1] ?? wordsIn(error)[0];
}

/** Whether the word stands between backticks in a line, where the agent meant it as Markdown. */
const isInBackticks = (word: string, line: string): boolean => line.includes(`\`${word}`) && line.includes('"');

function missingPath(step: Step, cause: Omit<FailureCause, "key">, culprit: Command, strayed: boolean): FailureCause {
  const { kind, error } = cause;
  if (UNQUOTED.test(error)) return { ...cause, key: GUESSES, family: GUESSES };
  const subject = subjectIn(error, culprit.spelling, /[/.]/) ?? subjectIn(error, culprit.spelling.slice(1));
  const movesFirst = step.commands.slice(0, step.commands.indexOf(culprit)).some(({ words }) => words[0] === "cd");
  if (strayed && subject && !movesFirst && !/^[/~$]/.test(subject))
    return { ...cause, kind: "wrong-folder", key: keyOf("wrong-folder") };
  // A path that the agent gave is the cause, whichever program it was given to.
  const key = PROBES.test(culprit.words[0]!) ? GUESSES : keyOf(kind, subject ?? gistOf(error, true));
  // The agent guesses at files to read, but not at scripts to run.
  return { ...cause, subject, key, family: subject === unquoted(culprit.spelling[0]!) ? undefined : GUESSES };
}

function shellCause(step: Step, error: string, culprit: Command, strayed: boolean): FailureCause | undefined {
  const kind = shellKind(step, error, culprit);
  const doer = headOf(culprit).join(" ");
  const cause = { kind, error, doer, check: culprit.check?.kind };
  const program = culprit.words[0];
  const sumsUp = !error || SUMS_UP.test(error) || MORE_SUMS.test(error);
  switch (kind) {
    case "unquoted":
      return { ...cause, key: keyOf(kind) };
    // Each conflict has a cause of its own.
    case "conflict":
      return { ...cause, key: keyOf(kind), family: keyOf(kind) };
    case "missing-tool": {
      const missing = missingProgramIn(error);
      if (missing && isInBackticks(missing, step.command!))
        return { ...cause, kind: "backticks", key: keyOf("backticks") };
      const subject = culprit.spelling.some((word) => unquoted(word) === missing) ? quotable(missing) : undefined;
      return { ...cause, subject, key: keyOf(kind, missing) };
    }
    case "missing-module": {
      const name = /['"]([\w@/.-]+)['"]/.exec(error)?.[1];
      const subject = name && step.command!.includes(name) ? quotable(name) : undefined;
      return { ...cause, subject, key: keyOf(kind, name ?? gistOf(error, true)) };
    }
    case "missing-path":
      return missingPath(step, cause, culprit, strayed);
    case "wrong-command": {
      // One program words one rejection in several ways, and many programs word theirs alike.
      const subject = subjectIn(error, culprit.spelling.slice(1));
      const rejecter = subject && !subject.startsWith("-") ? unquoted(culprit.spelling[0]!) : doer;
      return { ...cause, subject, key: keyOf(kind, rejecter, subject ?? gistOf(error, true)) };
    }
    case "timeout":
      return { ...cause, key: keyOf(kind, doer) };
    case "check": {
      const family = keyOf(kind, culprit.check?.runner ?? doer);
      return sumsUp ? { ...cause, key: family, family } : { ...cause, key: keyOf(kind, gistOf(error, true)), family };
    }
    default: {
      if (!error) return undefined;
      // A line that only sums up tells no two causes apart.
      if (sumsUp) return { ...cause, key: keyOf(kind, doer), family: keyOf(kind, doer) };
      const gist = gistOf(withoutOperands(error, culprit.words.slice(headOf(culprit).length)), false);
      return { ...cause, key: keyOf(kind, gist, kind === "no-access" ? "" : program) };
    }
  }
}

/** A failure of a tool that is no shell. The agent's own tools fail when it misuses them; others may be out of reach. */
function toolCause({ name: doer, label, path, lane }: Step, error: string): FailureCause | undefined {
  // Traces that keep no content say only that a tool failed.
  if (!error)
    return { kind: "failing-command", error, doer, key: keyOf("failed", doer), family: keyOf("failed", doer) };
  if (/\bENOENT\b.*spawn|spawn.*\bENOENT\b/.test(error))
    return { kind: "missing-tool", error, doer, key: keyOf("missing-tool", gistOf(error, true)) };
  const { errorClass = "" } = classOf(error.replace(/\w+Error/g, ""));
  const known = KINDS_OF_CLASSES[errorClass];
  if (known === "missing-path" && path !== undefined) {
    // Many folders have an `index.ts`. A dotfile is one file, whichever worktree it is sought in.
    const subject = quotable(
      path
        .split(/[/\\]/)
        .slice(lastName(path).startsWith(".") ? -1 : -2)
        .join("/"),
    );
    return { kind: known, error, doer, subject, key: keyOf(known, "tool", subject), family: GUESSES };
  }
  if (UNKNOWN_NAME.test(error)) {
    const kind = "wrong-command";
    return { kind, error, doer, subject: subjectIn(error, [label]), key: keyOf(kind, doer, gistOf(error, true)) };
  }
  const isOwn = lane === "look" || lane === "change" || /invalid|validation/i.test(error);
  const reach = known === "no-access" || known === "timeout" ? known : NO_ACCESS.test(error) ? "no-access" : undefined;
  const kind = reach ?? (isOwn ? "slip" : "failing-command");
  // The first sentence says what is wrong. The rest is advice, which changes between versions, or a quotation.
  const gist = errorClass === "text not found" ? errorClass : gistOf(error.split(/\.\s/)[0]!, false);
  return { kind, error, doer, key: keyOf(kind, gist, kind === "slip" ? "" : doer) };
}

/**
 * Why a step failed or was refused. A call that was only dropped with its batch has no cause of its own.
 * `strayed` says that an earlier line left the shell in another folder than the project's.
 */
export function causeOf(step: Step, strayed: boolean): FailureCause | undefined {
  if (step.result !== "failed" && step.status !== "refused") return undefined;
  const culprit = step.command === undefined ? undefined : culpritOf(step);
  const error = clip(step.error ?? "", LONGEST_ERROR);
  const blocked = isBlocked(step);
  if (!blocked && step.status !== "refused")
    return culprit ? shellCause(step, error, culprit, strayed) : toolCause(step, error);
  const kind = blocked ? "blocked" : "refusal";
  const doer = culprit ? headOf(culprit).join(" ") : step.name;
  const line = error || clip(step.output.trim().split(/\n|(?<=\.) /)[0]!, LONGEST_ERROR);
  const family = blocked ? keyOf(kind, gistOf(line, false)) : undefined;
  // A hook stops a shell line for what it runs, and another tool for what it is given.
  if (family && !culprit) return { kind, error: line, doer, key: keyOf(family, doer) };
  return { kind, error: line, doer, subject: culprit && quotable(doer), key: keyOf(kind, doer), family };
}
