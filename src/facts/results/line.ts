/** How each command of a call ended: by the exit code where that speaks for it, and otherwise by the output. */
import { errorLine } from "../../trace/errors.ts";
import type { Command, Premise, Result } from "../facts.ts";
import { attribute, echoOf, findEchoes, names, silentEchoes } from "./attribute.ts";
import { type Sign, sumUp } from "./report.ts";

/** What came back from a call. */
export interface CallAnswer {
  /** `unstated`: the trace gives no exit code. `running`: the process has not ended. */
  exit: "zero" | "nonzero" | "unstated" | "running";
  /** The part of the output that is read. */
  text: string;
  /** That is all of the output, and the process has ended. */
  isWhole: boolean;
  error: string | undefined;
  signs: readonly Sign[];
  /** Another command of the line broke, so silence proves nothing. */
  isCut?: true;
}

export interface LineEnding {
  results: Result[];
  owned: Sign[][];
}

const EXIT_CODE = /^Exit code (\d+)/;
/** A program that answers "no" says nothing else. `ls` and a silenced `grep` do so with exit code 2. */
const isPlainNo = ({ error, text }: CallAnswer): boolean =>
  error === undefined && Number(EXIT_CODE.exec(text)?.[1] ?? 1) <= 2 && !/^usage:|^\w+: (?:unrec|invalid)/im.test(text);
const firstLineOf = (text: string): string => text.slice(0, 300).replace(EXIT_CODE, "").trim().split("\n")[0]!;
/** Conditions are followed this far back, which keeps a very long line linear. */
const LONGEST_CHAIN = 64;

function premisesOf({ flow }: Command): Premise[] {
  const premises: Premise[] = [];
  for (let link = flow.given; link && premises.length < LONGEST_CHAIN; link = link.earlier) premises.push(link);
  return premises;
}

export function resultsOf(commands: readonly Command[], answer: CallAnswer): LineEnding {
  const echoes = commands.length > 1 ? findEchoes(commands, answer.text) : [-1];
  const owned = attribute(commands, answer.signs, echoes);
  /** Whether each command's exit code was 0, where that is known. */
  const zero = commands.map(({ flow }): boolean | undefined => (answer.exit === "zero" && flow.vouched) || undefined);
  const ran = (index: number): void => {
    for (const { command, passed } of premisesOf(commands[index]!)) zero[command] ??= passed;
  };
  commands.forEach((command, index) => {
    if (echoes[index]! >= 0 || owned[index]!.some(({ about }) => about === (command.check?.kind ?? command.effect)))
      ran(index);
    if (echoes[index]! >= 0) zero[index] = true;
    if (echoes[index]! >= 0) readEchoedCode(commands, index, answer.text.slice(echoes[index]), zero);
  });
  const silent = commands.length > 1 && answer.isWhole ? silentEchoes(commands, answer.text, echoes) : [];
  for (const index of silent) {
    // The echo did not run. If only one of its conditions is in doubt, that one did not hold.
    const open = premisesOf(commands[index]!).filter(
      ({ command, passed }) => zero[command] !== passed && commands[command]!.manner !== "sure",
    );
    const doubted = open.length === 1 && open[0]!.passed ? commands[open[0]!.command]! : undefined;
    // Other programs often fail harmlessly, as in a loop that waits for a server.
    if (doubted?.check || doubted?.manner === "asks") zero[open[0]!.command] ??= false;
  }
  commands.forEach((command, index) => {
    if (complainsOf(command, answer)) zero[index] ??= false;
  });
  if (answer.exit === "nonzero") {
    const culprit = culpritOf(commands, answer, owned, zero);
    if (culprit !== undefined) {
      zero[culprit] = false;
      ran(culprit);
    }
  }

  // An error that names one command, such as a filter that was given a bad option, is no failure of the others.
  const { error } = answer;
  const isNamed = error !== undefined && commands.some((command) => names(error, command));
  const withOwnError = (part: CallAnswer, command: Command): CallAnswer =>
    isNamed && part.error === error && !names(error, command) ? { ...part, error: undefined, isCut: true } : part;

  // In `a && b || echo failed`, the echo shows that one of the two failed, and not which.
  const fellBack = new Array<boolean>(commands.length);
  commands.forEach(({ flow }, index) => {
    if (flow.fallbackFrom !== undefined && echoes[index]! >= 0) fellBack.fill(true, flow.fallbackFrom, index);
  });

  const results: Result[] = [];
  commands.forEach((command, index) => {
    const conditions = premisesOf(command);
    const skipped =
      silent.includes(index) ||
      conditions.some(({ command: earlier, passed }) => zero[earlier] === !passed || results[earlier] === "not-run");
    // After a failure that no command owns, or behind `||`, silence may mean that a command never ran.
    // So may it behind a question such as `test -f`, whose "no" prints nothing.
    const needsProof = command.check !== undefined || command.effect !== undefined;
    const doubtful = conditions.some(
      ({ command: earlier, passed }) =>
        zero[earlier] === undefined &&
        (!passed || results[earlier] !== "passed" || (needsProof && commands[earlier]!.manner === "asks")),
    );
    const suspect =
      zero[index] === undefined &&
      ((answer.exit === "nonzero" && command.flow.decides) || (needsProof && fellBack[index] === true));
    const own =
      zero[index] === undefined ? withOwnError(partFor(index, commands, answer, echoes, owned), command) : answer;
    const result = skipped ? "not-run" : resultOf(command, zero[index], owned[index]!, own, doubtful || suspect);
    if (result === "failed") zero[index] ??= false;
    results.push(result);
  });
  return { results, owned };
}

/** Whether the output has an error of this program about one of its operands. Several commands may each have one. */
function complainsOf(command: Command, { text, error }: CallAnswer): boolean {
  const operand = command.words.at(-1)!;
  if (error === undefined || command.words.length === 1 || !text.includes(operand)) return false;
  const at = text.indexOf(operand);
  const line = text.slice(text.lastIndexOf("\n", at) + 1, text.indexOf("\n", at) >>> 0);
  return names(line, command) && errorLine(line) !== undefined;
}

/** The part of the answer that a command can have printed: what lies between the lines known to be others'. */
function partFor(
  index: number,
  commands: readonly Command[],
  answer: CallAnswer,
  echoes: readonly number[],
  owned: Sign[][],
): CallAnswer {
  const { check, manner, effect, flow } = commands[index]!;
  if ((check === undefined && manner !== "opaque" && effect === undefined) || flow.shown === "none") return answer;
  let [from, to] = [0, answer.text.length];
  owned.forEach((signs, other) => {
    for (const at of [echoes[other]!, ...signs.map((sign) => sign.at)]) {
      if (at >= 0 && other < index) from = Math.max(from, answer.text.indexOf("\n", at) + 1 || to);
      else if (at >= 0 && other > index) to = Math.min(to, at);
    }
  });
  // Standard error can come before or after all else, and then the order says nothing.
  if (from > to || to - from === answer.text.length) return answer;
  const text = answer.text.slice(from, to);
  return { ...answer, text, error: errorLine(text), signs: answer.signs.filter(({ at }) => at >= from && at < to) };
}

/** `cmd; echo "exit $?"` prints the exit code that it hides. */
function readEchoedCode(
  commands: readonly Command[],
  index: number,
  text: string,
  zero: (boolean | undefined)[],
): void {
  const echo = commands[index]!;
  const line = echo.words.join(" ");
  const code = /^\s*(\d+)/.exec(text.slice(echoOf(echo)!.length))?.[1];
  if (code === undefined || index === 0 || !/\$\?|PIPESTATUS\[0\]/.test(line)) return;
  const source = line.includes("$?")
    ? index - 1
    : commands.findLastIndex(({ manner }, at) => at < index && manner !== "sure" && manner !== "asks");
  if (source >= 0) zero[source] = code === "0";
}

/** The command whose failure is the line's, where the output leaves no doubt. */
function culpritOf(
  commands: readonly Command[],
  answer: CallAnswer,
  owned: Sign[][],
  zero: (boolean | undefined)[],
): number | undefined {
  const { error } = answer;
  const suspects = commands.flatMap(({ flow }, index) => (flow.decides && zero[index] !== true ? index : []));
  const where = (holds: (command: Command, index: number) => boolean): number[] =>
    suspects.filter((index) => holds(commands[index]!, index));
  if (suspects.length <= 1) return suspects[0];
  const named = where((command) => names(error ?? firstLineOf(answer.text), command));
  const reported = where((_, index) => sumUp(owned[index]!) === "failed");
  if (named.length + reported.length > 0) return named[0] ?? reported[0];
  const able = where(({ manner }, index) => manner !== "sure" && sumUp(owned[index]!) !== "passed");
  const askers = able.filter((index) => commands[index]!.manner === "asks");
  if (askers.length > 0 && isPlainNo(answer)) return firstLineOf(answer.text) === "" ? askers[0] : askers.at(-1);
  const others = able.filter((index) => !askers.includes(index));
  const checks = others.filter((index) => commands[index]!.lane === "check" || commands[index]!.manner === "opaque");
  const git = others.filter((index) => commands[index]!.words[0] === "git" && /^(?:fatal|error): /.test(error ?? ""));
  const mentioned = others.filter((index) =>
    commands[index]!.words.slice(0, 2).some((word) => word.length > 3 && error?.includes(` ${word} `)),
  );
  // What a build makes is run next, so a build that shows no error of its own has worked.
  const run = checks.filter((index) => commands[index]!.check?.kind !== "build");
  return [able, others, mentioned, git.length > 0 ? git : checks, run].find(
    (candidates) => candidates.length === 1,
  )?.[0];
}

/** Words that keep silence about failure from counting as a pass. A count of none is no trouble. */
const TROUBLE =
  /(?<!\b(?:0|no|No) )\b(?:[Ee]rrors?|ERROR|[Ff]ail(?:ed|ures?|ing)?|FAIL\w*|[Uu]nused|invalid|not (?:pass|ok))\b(?![./_-]\w)|[✗✖✘×❌]/;
const SUCCESS = /\b(?:pass(?:ed|ing)?|ok|success(?:ful(?:ly)?)?|succeeded)\b|^ *[✓✔✅]/im;
const ENDING_LENGTH = 400;

function resultOf(
  command: Command,
  zero: boolean | undefined,
  signs: Sign[],
  answer: CallAnswer,
  doubtful: boolean,
): Result {
  const { check, manner, flow } = command;
  const { error, text } = answer;
  // That the build as a whole went well does not mean that it had any tests to run.
  const says =
    sumUp(signs.filter(({ about }) => about !== "any")) === "empty" && sumUp(signs) === "passed"
      ? "empty"
      : sumUp(signs);
  if (flow.background && says !== "failed") return "pending";
  if (manner === "polls" && (EXIT_CODE.exec(text)?.[1] === "8" || signs.some((sign) => sign.says === "pending"))) {
    if (!FAILED_JOB.test(text)) return "pending";
  }
  if (manner === "polls" && FAILED_JOB.test(text)) return "failed";
  if (zero === false) {
    if (manner === "asks" && isPlainNo(answer)) return "no-match";
    return says === "empty" && check?.kind === "test" ? "ran-nothing" : "failed";
  }
  if (manner === "idle" && !(doubtful && answer.exit === "nonzero")) return "ran-nothing";
  if (manner === "lists" && flow.shown !== "none" && /^(?:[\w./-]+\.\w+$|diff )/m.test(text)) return "failed";
  // A filter may have kept only the lines about packages that have no tests.
  if (check !== undefined && says === "empty")
    return flow.shown === "some" || flow.cutAfter !== undefined ? "unknown" : "ran-nothing";
  if (zero) {
    // A script may swallow the exit code of the runner whose summary it prints.
    const last = signs.findLast(
      ({ about, sums, says }) =>
        sums && says !== "empty" && (about !== "any" || (says === "failed" && check !== undefined)),
    );
    return last?.says === "failed" && command.lane !== "look" ? "failed" : "passed";
  }
  if (says === "failed" && manner !== "polls") return "failed";
  if (error !== undefined && names(error, command)) return "failed";
  if (complains(command, answer)) return "failed";
  if (answer.exit === "running") return "pending";
  const isCut =
    flow.cutAfter !== undefined && text !== "" && text.trimEnd().split("\n", flow.cutAfter).length >= flow.cutAfter;
  const mayBeMore = isCut && (check !== undefined || manner === "opaque") && command.effect === undefined;
  if (
    says === "passed" &&
    !mayBeMore &&
    (flow.shown !== "some" || check === undefined || signs.some(({ sums }) => sums))
  )
    return "passed";
  if (doubtful || says === "started") return "unknown";
  if (check === undefined && manner !== "opaque" && command.effect === undefined)
    return error === undefined || command.lane === "look" || manner === "sure" ? "passed" : "unknown";
  return bySilence(command, answer, mayBeMore || answer.isCut === true);
}

const FAILED_JOB = /^[^\t\n]+\tfail\t/m;
const SHORT_ANSWER = 600;
const REMARK = /^\S+ (?:warning|note|info|download|find|add|upgrad|creat|Entering|Leaving|Nothing)/i;

/** A program whose exit code a pipe has hidden says next to nothing, and opens with an error or with its own name. */
function complains({ words, check, manner, flow }: Command, { text, error }: CallAnswer): boolean {
  if (text.length > SHORT_ANSWER || manner === "sure" || flow.given !== undefined) return false;
  if (check) return text.startsWith(`${words[0]}: `) && !REMARK.test(text);
  return (
    !flow.vouched &&
    error !== undefined &&
    text.startsWith(error) &&
    /^(?:(?:error|fatal|usage):|unknown )/i.test(error)
  );
}

/** A check or a script that has said nothing that the tables know. Tests must say that they passed; other checks need not. */
function bySilence({ check, flow, effect }: Command, { error, text, signs }: CallAnswer, isCut: boolean): Result {
  if (error !== undefined) return signs.some(({ says }) => says === "failed") ? "unknown" : "failed";
  if (isCut || flow.shown === "some" || flow.shown === "none") return "unknown";
  const ending = text.slice(-ENDING_LENGTH);
  if (TROUBLE.test(ending)) return "unknown";
  return (check !== undefined && check.kind !== "test") || effect !== undefined || SUCCESS.test(ending)
    ? "passed"
    : "unknown";
}
