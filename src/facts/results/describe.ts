import { errorLine } from "../../trace/errors.ts";
import type { Status } from "../../trace/events.ts";
import { NONE } from "../command.ts";
import type { CallFacts, Check, Command, FileUse, Result, ResultFacts } from "../facts.ts";
import { changesWork } from "../paths.ts";
import { checksOf, relayedChecks, relays } from "./checks.ts";
import { classOf } from "./error-class.ts";
import { type CallAnswer, resultsOf } from "./line.ts";
import { readPart, type Sign, signsIn, sumUp } from "./report.ts";
import { tellingError } from "./telling-error.ts";

/** The harness dropped the call because another of its batch had failed. */
const CANCELLED = /^<tool_use_error>(?:Cancelled: parallel|Sibling tool call errored)/;
const isCancelled = (output: string): boolean =>
  CANCELLED.test(output) || output.slice(0, 200).includes("action was not executed");
/** A hook or the harness turned the call down, in a trace that calls that a failure. */
const BLOCKED =
  /^(?:(?:Exit code \d+\n)?(?:\(eval\)|zsh):\d+: parse error|Please always provide EXACTLY|Hook PreToolUse|PreToolUse:|Command blocked by|Blocked: sleep|<tool_use_error>(?:Blocked|InputValidation))/;
const LEFT_RUNNING =
  /^Monitor started|^Command (?:running in background|was manually backgrounded)|^(?:.*\n){0,2}Process running with session/;
/** Nothing, or only a harness's wrapping. */
const BLANK =
  /^(?:\W|(?:returncode|exit.code)\W{1,3}\d+\b|output|no |content|Bash completed with )*(?:Shell cwd was reset to .*)?$/i;
const LONGEST_BLANK = 200;
const isBlank = (output: string): boolean => output.length < LONGEST_BLANK && BLANK.test(output);
/** Commands past this many are taken together, which bounds the cost of sharing out the output. */
const MOST_COMMANDS = 500;

/** SWE-agent names the file that it has edited only in its answer. */
const OPEN_FILE = /^\s*\[File: (\S+)/;
const ANY_FILE: FileUse = { path: ".", action: "edit", place: "project" };

const speaks = ({ check, manner, effect }: Command): boolean =>
  check !== undefined || manner === "opaque" || manner === "polls" || effect !== undefined;

const NOTHING_TO_DO = /^(?:Already up.to.date|Already on |Current branch \S+ is up to date)/m;
const SHORT_ANSWER = 1000;

/** A command that found its file missing, or had nothing to do. */
function leftAlone({ words, files, check }: Command, result: Result, output: string): boolean {
  if (files.length === 0) return true;
  if (result === "no-match") return words[0] === "cat";
  if (check && output.includes("No fixes applied") && !/Fixed \d/.test(output)) return true;
  if (words[0] !== "git" || output.length > SHORT_ANSWER) return false;
  return (
    (words[1] === "stash" ? /^No local/m : NOTHING_TO_DO).test(output) &&
    /^(?:pull|merge|rebase|stash|checkout|switch)$/.test(words[1]!)
  );
}

/** `running`: the call has come back, and its process has not. `unstated`: the status was inferred from the output. */
export function describeResult(
  call: CallFacts,
  output: string,
  status: Status,
  exit?: "running" | "unstated",
): ResultFacts {
  const { commands } = call;
  // A file or a search result may quote any error, so a look that succeeded is not searched for one.
  const looked =
    status === "ok" &&
    call.lane === "look" &&
    (call.command === undefined || (!exit && commands.every(({ flow }) => flow.vouched)));
  const error = looked ? undefined : errorLine(output);
  const factsOf = (
    result: Result,
    files: readonly FileUse[],
    results = commands.map(() => result),
    checks: readonly Check[] = NONE,
    signs: readonly Sign[] = NONE,
  ): ResultFacts => {
    const line = result === "failed" ? tellingError(error, signs, output) : error;
    const { errorClass, transient } = classOf(line);
    return { result, results, files, checks, error: line, errorClass, transient };
  };
  if (status === "refused" || (status === "failed" && isCancelled(output))) return factsOf("not-run", NONE);
  if (status === "failed" && BLOCKED.test(output))
    return factsOf(
      "failed",
      NONE,
      commands.map(() => "not-run"),
    );
  const relayed = relays(call);
  if (commands.length > MOST_COMMANDS)
    return factsOf(
      status === "failed" ? "failed" : "unknown",
      commands.flatMap(({ files }) => files),
    );
  if (call.command === undefined && !relayed && !commands[0]!.check) {
    const failed = status === "failed" || (error !== undefined && call.lane !== "look" && call.role === "work");
    const result = failed ? "failed" : status === "ok" ? "passed" : status;
    return factsOf(result, status === "failed" ? NONE : commands[0]!.files);
  }

  const isRead = relayed || commands.some(speaks);
  const text = isRead || commands.length > 1 || status === "failed" ? readPart(output) : "";
  const isRunning = status === "pending" || (exit === "running" && status !== "failed") || LEFT_RUNNING.test(output);
  const signs = isRead ? signsIn(text) : NONE;
  // A failure that was only guessed from an error in the output gives way to the runner's own count.
  const isCleared = exit === "unstated" && signs.some(({ counts }) => counts) && sumUp(signs) === "passed";
  const answer: CallAnswer = {
    exit: isRunning
      ? "running"
      : status === "failed" && !isCleared
        ? "nonzero"
        : status === "ok" && !exit
          ? "zero"
          : "unstated",
    text,
    isWhole: text === output && !isRunning && status !== "unknown",
    error,
    signs,
  };
  const { results, owned } = resultsOf(commands, relayed ? { ...answer, signs: NONE } : answer);
  // A call that was cut off may have been about to fail.
  if (status === "unknown")
    results.forEach((result, index) => {
      if (result === "passed") results[index] = "unknown";
    });
  // Some harnesses give a search that found nothing no exit code.
  if (isBlank(output))
    commands.forEach((command, index) => {
      if (results[index] === "passed" && isSeenSearch(command)) results[index] = "no-match";
    });
  const checks: Check[] = relayed ? relayedChecks(answer.signs, !isRunning) : [];
  const files: FileUse[] = [];
  commands.forEach((command, index) => {
    const result = results[index]!;
    if (speaks(command)) checks.push(...checksOf(command, index, result, owned[index]!));
    if (result === "not-run" || leftAlone(command, result, output)) return;
    // A fixer that fails has still fixed what it could, and `cat a b` shows one file though the other is missing.
    const failedAt = ({ path }: FileUse): boolean => command.files.length === 1 || error?.includes(path) !== false;
    for (const file of command.files) if (result !== "failed" || speaks(command) || !failedAt(file)) files.push(file);
  });
  const opened = files[0]?.path === "." && commands[0]!.words[0] === "edit" && OPEN_FILE.exec(output)?.[1];
  if (opened) files[0] = { ...files[0]!, path: opened };
  if (!relayed && !files.some(changesWork) && answer.signs.some(({ about }) => about === "edit")) files.push(ANY_FILE);
  return factsOf(overall(commands, results, checks, answer, output), files, results, checks, answer.signs);
}

/** The first of these that any weighty command has is the step's. */
const BY_WEIGHT: readonly Result[] = ["unknown", "passed", "ran-nothing"];
const isWeighty = ({ lane, manner }: Command): boolean => lane === "change" || (lane !== "look" && manner !== "sure");
/** A line can exit with an error code and have nothing wrong. */
const HARMLESS: readonly Result[] = ["no-match", "pending", "ran-nothing"];
const isSeenSearch = ({ words, flow }: Command): boolean =>
  (/grep$|^(?:rg|ag)$/.test(words[0] ?? "") || words[1] === "grep") &&
  flow.shown !== "none" &&
  !words.some((word) => /^-[a-zA-Z]*q|^--quiet/.test(word));

function overall(
  commands: readonly Command[],
  results: readonly Result[],
  checks: readonly Check[],
  { exit, error, signs }: CallAnswer,
  output: string,
): Result {
  if (checks.some(({ result }) => result === "failed")) return "failed";
  const weighty = results.filter((_, index) => isWeighty(commands[index]!));
  if (exit === "nonzero") {
    const deciding = results.filter((_, index) => commands[index]!.flow.decides);
    const harmless = results.includes("failed") ? undefined : HARMLESS.find((result) => deciding.includes(result));
    // A search at the end of a line does not speak for the work before it.
    if (harmless !== "no-match" || weighty.length === 0) return harmless ?? "failed";
  }
  const showsFailure = error !== undefined || signs.some(({ says }) => says === "failed");
  if (results.includes("failed") || (showsFailure && weighty.includes("unknown"))) return "failed";
  if (exit === "running" || results.includes("pending")) return "pending";
  if (weighty.length > 0) return BY_WEIGHT.find((result) => weighty.includes(result)) ?? "passed";
  if (checks.some(({ result }) => result === "ran-nothing")) return "ran-nothing";
  return isBlank(output) && results.includes("no-match") ? "no-match" : "passed";
}
