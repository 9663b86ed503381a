/** What a test runner or a compiler printed. `empty`: it ran, but no test did. `unstarted`: it never got that far. */
export type Summary = "failed" | "passed" | "empty" | "unstarted";

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"), "m");

/** Lines that report a failure. `head` and `grep` leave no summary, so the lines of single tests count too. */
const FAILURE = anyOf(
  /\b[1-9]\d* errors?(?: in \d| during collection| occurred|\.$|,? \d+ (?:warning|skip))/, // pytest, RSpec, tsc, mypy, ESLint, Minitest
  /^(?:FAILED|ERROR) \S+\.py\b|^=+ (?:FAILURES|ERRORS) =|^FAILED \((?:failures|errors)=/, // pytest, unittest
  /\b(?:Failures|Errors|Failed|, failed): +[1-9]/, // Maven, PHPUnit, dotnet
  /^ *(?:--- )?FAIL\b|^panic: (?![\s\S]*^PASS$)|^\S+\.go:\d+:\d+: /, // Go, Jest, Vitest
  /^ *Errors +[1-9]|^ *[1-9]\d* fail$|\bELIFECYCLE\b|^npm (?:ERR!|error) (?:Test failed|Lifecycle)/, // Vitest, Bun, npm
  /^(?:#|ℹ) fail [1-9]|^not ok \d/, // node:test, TAP
  /^(?:test \S+ \.\.\.|> Task \S+|\w+ > .{1,200}) FAILED$/, // Cargo, Gradle
  /\bBUILD FAIL(?:ED|URE)\b|^Build FAILED|^\[ERROR\] Failed to execute goal|\bDO \*NOT\* COMMIT/, // Gradle, Maven, dotnet, SymPy
  /^Failed examples:|^rspec \.\/|^(?:PHP )?(?:Fatal|Parse) error: |\bwith [1-9]\d* failures?\b/, // RSpec, PHP, XCTest
  /\berror [TC]S\d+:|^error(?:\[E\d+\]|: (?:could not compile|test failed))|^make(?:\[\d+\])?: \*\*\*|:\d+: (?:fatal )?error:/,
);
/** pytest, Jest, Vitest, Mocha, RSpec, Cargo, CTest and ExUnit count like this, and so may the code under test. */
const COUNT = /(?<![\w.])[1-9]\d* (?:failed|failing|failures?|tests? failed)\b/g;
const SUMMARY_LINE = /^\W*\d+ [a-z]|\b(?:passed|total|examples?|[Tt]ests?)\b/;
const PASS =
  /\b[1-9]\d* (?:passed|passing)\b|^OK\b|^ok\s(?!.*\[no tests)|\b[1-9]\d* \w+, (?:\d+ \w+, )?0 failures\b|with 0 failures|\bBUILD SUCCESS|^(?:#|ℹ) fail 0|\b(?:Failed|, failed): +0\b/m;
const EMPTY =
  /\[no tests to run\]|\b0 passed; 0 failed|^\W*\d+ (?:skipped|deselected) in \d|^0 examples|No tests executed/m;
const UNSTARTED =
  /command not found|: not found$|No module named|Missing script|\bno tests ran\b|No tests? (?:files )?found|^Ran 0 tests/im;
/** Runners print their summary last, or before a table of coverage. */
const TAIL_LENGTH = 8000;

export function summaryOf(output: string): Summary | undefined {
  // Some agents wrap the output in JSON, which escapes its line ends.
  const tail = output.slice(-TAIL_LENGTH).replaceAll("\\n", "\n");
  if (FAILURE.test(tail) || countsFailures(tail)) return "failed";
  if (PASS.test(tail)) return "passed";
  if (EMPTY.test(tail)) return "empty";
  return UNSTARTED.test(tail.slice(-400)) ? "unstarted" : undefined;
}

/** A count in a line of the program's own log gives way to a passing summary after it. */
function countsFailures(tail: string): boolean {
  const counts = tail.includes("fail") ? [...tail.matchAll(COUNT)] : [];
  const lineAt = (index: number): string => tail.slice(tail.lastIndexOf("\n", index) + 1, index + 80).split("\n")[0]!;
  if (counts.some(({ index }) => SUMMARY_LINE.test(lineAt(index)))) return true;
  return counts.length > 0 && !PASS.test(tail.slice(counts.at(-1)!.index));
}
