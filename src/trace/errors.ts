import type { Status } from "./events.ts";

/** Outputs are judged by their two ends, so a step's cost does not grow with its output. */
const HEAD_LENGTH = 400;
const TAIL_LENGTH = 800;
const LINE_LENGTH = 240;
/** Lines tested against `ERROR_LINE`; a source file can mention errors on every one. */
const CANDIDATES = 10;

/** The start and the end of an output. One that is wrapped in JSON gets its line breaks back. */
export function endsOf(output: string, head: number, tail: number): string {
  const ends = output.length > head + tail ? wholeLines(output, head, output.length - tail) : output;
  return output.startsWith("{") ? ends.replace(/\\n|"(?:output|stdout|stderr)": ?"/g, "\n") : ends;
}

/** Leaves out the middle, and moves each cut to the edge of its line, if that is near. */
function wholeLines(output: string, from: number, to: number): string {
  const [after, before] = [output.slice(from, from + LINE_LENGTH), output.slice(Math.max(0, to - LINE_LENGTH), to)];
  const end = from + Math.max(0, after.indexOf("\n"));
  const start = to - (before.includes("\n") ? before.length - before.lastIndexOf("\n") - 1 : 0);
  return start <= end + 1 ? output : `${output.slice(0, end)}\n${output.slice(start)}`;
}

/** A quick search for lines worth a closer look. */
const HINT =
  /rror|RROR|ERR!|xception|FAIL|ailed|atal|not found|o such |denied|imed out|panic|fault \(|annot |sage:|o module|EXACTLY|url: \(|o matches |nknown [fcoJs]|ot Found|HTTP [45]|l(?:id|egal) option|✗/g;

/** A named exception, or a compiler's message: the lines that say most. */
const NAMED_ERROR =
  /^(?:E +|\[|Uncaught |Caused by: |Exception in thread \S+ )?[\w.$]*(?:Error|Exception)(?: \[\w+\])?(?::|$)|^[^\s:]+(?::\d+)*:? (?:- )?(?:fatal )?error(?: TS\d+)?:/;

/** Anchored, so that source code and prose which merely mention an error do not match. */
const ERROR_LINE = new RegExp(
  [
    /^(?:<\w*error>|\W{0,3}(?:[Ee]rror|ERROR|[Ff]atal|FATAL|panic)(?:\[\w+\])?(?:"?: ?(?!null|false|0|""|\s)|:$|\]| in | \w+ing ))/,
    /^(?:FAIL(?:ED|URE)?\b|--- FAIL|npm (?:ERR!|error)|BUILD FAIL|make(?:\[\d+\])?: \*\*\*|[Ff]ailed (?:to|in) |Segmentation fault|curl: \(\d+\) |Usage: \S+ <)/,
    /^(?:=+ |Tests?:? +|Test Files +)(?:\d+ \w+, )*[1-9]\d* (?:failed|errors?)\b|^thread '.*' panicked/,
    /^(?:(?:open |l?stat )?[\w./-]+: |\(exit code \d+\) ).*(?:not found|[Nn]o such file|[Pp]ermission denied|[Ss]yntax error|annot |fatal: |No module named)/,
    /^[\w.-]+: .*(?:\(HTTP [45]\d\d\)$|(?:invalid|illegal) option)|^(?:✗ )?[A-Z]\w+ (?:failed|error): \S|^level=(?:error|fatal) /,
    /^(?:\(eval\)|zsh)(?::\w+)?:\d+: |^[Uu]nknown (?:(?:shorthand )?flag|command|option|JSON field)\b|^"?exception_info"?: .*timed out/,
    /^(?:File|Directory|Path) \S+ not found|^(?:\w+ ){0,3}timed out\b|^[\w.]+\.error: |^Your proposed edit has introduced|^Please always provide EXACTLY/i,
  ]
    .map((part) => part.source)
    .join("|"),
);

/** A JSON or Python object that reports a failure among its own fields. A nested one is data, such as a failed job. */
const FAILED_REPLY =
  /^\{[^{[]*?["'](?:(?:success|ok)["']: ?[Ff]alse|status["']: ?["']error["']|error["']: ?(?:["'][^"']|\{\s*["']))/;

/** Lines of a listing or a search start with their number, and lines of a diff with a sign. A warning is no error. */
const QUOTED_LINE = /^(?:\d+[\t:→-]|[+-](?!--)|warning: )/;

/** Python prints an exception of its start-up or clean-up, then carries on. A broken install does so at every call. */
const IGNORED = /(?:Error processing line \d+ of |Exception ignored ).*(?:\n+(?: |Traceback ).*)*(?:\n\w+Error.*)?/y;

/** An exception with an unusual name is the first line of a Python traceback that is not indented. */
const TRACEBACK = "Traceback (most recent call last):";
const RAISED = /^Traceback.*(?:\n .*)+\n([\w.]+(?<!Error)(?:: .{0,200}|$))/m;

/** A report's field for an error, left blank. */
const NO_ERROR = /^Error: \(?(?:[Nn]one|null)\)?$/;

/** The line of an output that names what went wrong, if one does: the last named error, else the first error. */
export function errorLine(output: string): string | undefined {
  const text = endsOf(output, HEAD_LENGTH, TAIL_LENGTH);
  let named: string | undefined;
  let first: string | undefined;
  HINT.lastIndex = 0;
  for (let tested = 0; tested < CANDIDATES && HINT.test(text); tested++) {
    const start = text.lastIndexOf("\n", HINT.lastIndex - 1) + 1;
    const end = lineEnd(text, HINT.lastIndex);
    HINT.lastIndex = end;
    const line = text.slice(start, Math.min(end, start + LINE_LENGTH)).trim();
    if (QUOTED_LINE.test(line) || NO_ERROR.test(line)) continue;
    IGNORED.lastIndex = start;
    if (IGNORED.test(text)) {
      HINT.lastIndex = IGNORED.lastIndex;
      continue;
    }
    // Indented, `ValueError: …` is documentation or a parameter's type.
    if (NAMED_ERROR.test(line) && !(text.startsWith("      ", start) && !line.includes(" error"))) named = line;
    else if (first === undefined && ERROR_LINE.test(line)) {
      const heading = line.endsWith(":") && line.length < 10;
      first = heading
        ? text.slice(start, Math.min(lineEnd(text, end + 1), start + LINE_LENGTH)).replace("\n", " ")
        : line;
    }
  }
  if (named === undefined && text.includes(TRACEBACK))
    named = RAISED.exec(text.slice(text.lastIndexOf(TRACEBACK)))?.[1];
  if ((named ?? first) === undefined && output.startsWith("{")) {
    const opening = output.slice(0, LINE_LENGTH);
    if (FAILED_REPLY.test(opening)) return opening.replace(/\s+/g, " ");
  }
  return (named ?? first)?.replace(/<\/?\w*error>/g, "").trim();
}

function lineEnd(text: string, from: number): number {
  const end = text.indexOf("\n", from);
  return end < 0 ? text.length : end;
}

const EXIT_CODE = /^(?:<returncode>|\{\s*"(?:returncode|exit_code)": ?|\(?[Ee]xit [Cc]ode:? )(-?\d+)/;
/** How far from either end of an output an error still speaks for the whole call. */
const EDGE_LENGTH = 200;

/** Codex states the exit code in a header, and Gemini CLI in a footer. */
const CODE_IN_HEADER = /^(?:.*\n){0,2}Process exited with code (-?\d+)/;
const CODE_IN_FOOTER = /\nExit Code: (-?\d+)(?:\n(?:Signal|Background PIDs|Process Group PGID): .*)*\s*$/;

function exitCodeIn(output: string): string | undefined {
  const opening = output.slice(0, EDGE_LENGTH).trimStart();
  return (EXIT_CODE.exec(opening) ??
    CODE_IN_HEADER.exec(opening) ??
    CODE_IN_FOOTER.exec(output.slice(-EDGE_LENGTH)))?.[1];
}

export const statesExitCode = (output: string): boolean => exitCodeIn(output) !== undefined;

/** Whether an output reads as a failure, for a step that does not state its status. */
export function readsAsFailure(output: string): boolean {
  const opening = output.slice(0, EDGE_LENGTH).trimStart();
  const code = exitCodeIn(output);
  if (code !== undefined) return code !== "0";
  if (/^(?:error\b|Traceback \(most)/i.test(opening)) return true;
  if (FAILED_REPLY.test(opening)) return true;
  const firstLine = opening.slice(0, lineEnd(opening, 0));
  const closing = output.length > 2 * EDGE_LENGTH ? output.slice(-2 * EDGE_LENGTH) : output;
  return errorLine(firstLine) !== undefined || errorLine(closing) !== undefined;
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: an ANSI control sequence starts with ESC
const ANSI_SEQUENCE = /\u001b\[[0-?]*[ -/]*[@-~]/g;

export function withoutColour(text: string): string {
  return text.includes("\u001b") ? text.replace(ANSI_SEQUENCE, "") : text;
}

export function inferStatus(ok: unknown, output: string): Status {
  return (typeof ok === "boolean" ? ok : !readsAsFailure(withoutColour(output))) ? "ok" : "failed";
}
