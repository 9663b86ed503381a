import { endsOf } from "../../trace/errors.ts";
import { anyOf } from "../any-of.ts";
import type { CheckCounts } from "../facts.ts";
import { OTHER_SIGNS } from "./other-signs.ts";
import type { SignPattern, Subject } from "./sign-pattern.ts";
import { TEST_SIGNS } from "./test-signs.ts";

/** One line of an output that says how something went. */
export interface Sign {
  about: Subject;
  says: Exclude<SignPattern["says"], "counted">;
  sums: boolean;
  counts: CheckCounts | undefined;
  /** The whole line, and where it starts in the part of the output that was read. */
  line: string;
  at: number;
}

/** Runners say how they did at the end, or before a table of coverage. Errors of their start-up come first. */
const HEAD = 2000;
const TAIL = 6000;
const LONGEST_LINE = 300;

export const readPart = (output: string): string => endsOf(output, HEAD, TAIL);

/** Every row holds one of these, and most other lines do not. Plain texts come first: engines merge a run of those. */
const HINT = anyOf(
  /assed|assing|ASS|ailed|ailing|ailure|AIL|rror|RROR|ERR|ok |OK|kip|RUN|est files|est is|est match|est ran/g,
  /issue|packages|━|problem|Check|ucce|UCCE|uilt|anic|CYCLE|\*\*\*| -> |pull\/|FLICT|to commit|to add|No ch|omplete/,
  /ending|queued|progress|aiting|ollected|selected|reject|fatal|to-date|fault|inished|Diff in|format|atched/,
  /inspected|mergeable|ESLint|modified|o test|cenario|NO-SOURCE|rspec \.|ok\t/,
  /a(?:ss|il)\b|ests\b|ound\b|:\d+: |[\da-f]\] /,
);
/** What turbo, pnpm, mise, Docker Compose, Gemini CLI and `grep -n` put before each line. */
const PREFIX =
  /^(?:\[[\w:./@ -]+\] |[@\w./-]+[: ](?:[a-z][\w-]*:){1,3} |[\w-]+ +\| |(?:Output|Stdout|Stderr): |\d+[:-])\s*/;

/** The first row that fits a line applies. */
export const SIGN_PATTERNS = [...TEST_SIGNS, ...OTHER_SIGNS];
/** All rows in one pattern, each as a group. */
const ANY_SIGN = new RegExp(`^(?:${SIGN_PATTERNS.map(({ line }) => `(${line.source})`).join("|")})`);

export function patternOf(line: string): SignPattern | undefined {
  const match = ANY_SIGN.exec(line);
  return match ? SIGN_PATTERNS[match.indexOf(match[0], 1) - 1] : undefined;
}

const NUMBER_FIRST = /(?<![\w./])(\d+)(?:\/(\d+)| of (\d+))? (?:(?:\w+ )?tests? )?([a-z]+)/g;
const NUMBER_LAST = /([A-Za-z]+)(?: run)?(?:: +| )(\d+)/g;
const COUNTED: readonly [RegExp, keyof CheckCounts | "total"][] = [
  [/^(?:pass|succeeded)/i, "passed"],
  [/^(?:fail|error|issue|offense|exception)/i, "failed"],
  [/^(?:skip|ignored|excluded|pending|todo|deselected|xfailed)/i, "skipped"],
  [/^(?:tests?|examples?|runs?|specs?|total|completed)$/i, "total"],
];

function countsIn(line: string): CheckCounts {
  const counts = { passed: 0, failed: 0, skipped: 0, total: 0 };
  const add = (word: string, count: string): void => {
    const field = COUNTED.find(([pattern]) => pattern.test(word))?.[1];
    if (field) counts[field] += Number(count);
  };
  if (/^(?:#|ℹ) |: +\d+[,.] [A-Za-z]+: /.test(line))
    for (const [, word, count] of line.matchAll(NUMBER_LAST)) add(word!, count!);
  else {
    for (const [, count, of, outOf, word] of line.matchAll(NUMBER_FIRST)) {
      add(word!, count!);
      if (word === "passed" && (of ?? outOf)) counts.failed += Number(of ?? outOf) - Number(count);
    }
  }
  const { passed, failed, skipped } = counts;
  const total = counts.total || Number(/out of (\d+)$/.exec(line)?.[1] ?? 0);
  return { passed: passed || Math.max(0, total - failed - skipped), failed, skipped };
}

/** The signs of an output, in order. `text` is its `readPart`. */
export function signsIn(text: string): Sign[] {
  const signs: Sign[] = [];
  HINT.lastIndex = 0;
  while (HINT.test(text)) {
    const at = text.lastIndexOf("\n", HINT.lastIndex - 1) + 1;
    const end = text.indexOf("\n", HINT.lastIndex) >>> 0;
    HINT.lastIndex = Math.min(end, text.length);
    const line = text.slice(at, Math.min(end, at + LONGEST_LINE)).trim();
    let own = line;
    let row = patternOf(own);
    for (let prefix = !row && PREFIX.exec(own); prefix; prefix = !row && PREFIX.exec(own)) {
      own = own.slice(prefix[0].length);
      row = patternOf(own);
    }
    // Python's unittest counts its tests on one line, and says "OK" on another.
    const ran = line === "OK" && signs.at(-1)?.says === "started" && /^Ran (\d+)/.exec(signs.at(-1)!.line);
    if (ran)
      signs.push({
        about: "test",
        says: "passed",
        sums: true,
        counts: { passed: Number(ran[1]), failed: 0, skipped: 0 },
        line,
        at,
      });
    if (!row) continue;
    // Go says PASS of a package in which no test ran, too.
    if (row.says === "empty" && signs.at(-1)?.line === "PASS") signs.pop();
    // Bun counts failures on a line of their own. Without the line before it, that does not mean that nothing ran.
    if (own === "0 fail" && signs.length === 0) continue;
    const counts = row.says === "counted" ? countsIn(own) : undefined;
    const isEmpty = row.about === "test" && counts?.passed === 0;
    const says = row.says === "counted" ? (counts!.failed > 0 ? "failed" : isEmpty ? "empty" : "passed") : row.says;
    signs.push({
      about: row.about,
      says,
      sums: row.sums === true,
      counts: row.suites ? undefined : counts,
      line,
      at,
    });
  }
  return signs;
}

/** What several signs about one run come to. A failure outweighs all else. */
export function sumUp(signs: readonly Sign[]): Sign["says"] | undefined {
  if (signs.some(({ says }) => says === "failed")) return "failed";
  const last = signs.at(-1);
  if (last?.says === "started" || last?.says === "pending") return last.says;
  return signs.some(({ says }) => says === "passed")
    ? "passed"
    : signs.some(({ says }) => says === "empty")
      ? "empty"
      : undefined;
}

export function totalOf(signs: readonly Sign[]): CheckCounts | undefined {
  let total: CheckCounts | undefined;
  for (const { counts } of signs) {
    if (!counts) continue;
    total ??= { passed: 0, failed: 0, skipped: 0 };
    total.passed += counts.passed;
    total.failed += counts.failed;
    total.skipped += counts.skipped;
  }
  return total;
}
