import type { Step } from "../../trace/step.ts";

/** `run` is any other program of the agent's choosing, such as a script that reproduces a bug. */
export type CheckKind = "test" | "build" | "lint" | "run";

export interface Check {
  kind: CheckKind;
  /** The words of the command that ran it. */
  words: string[];
  failed: boolean;
  /** The tool's own summary says that it failed, so it did start and something is wrong with the code. */
  counted: boolean;
  /** It failed though the call's status was fine, as happens after `| tail` or `|| true`. */
  hidden: boolean;
}

/** Programs that run another in a project's environment, with their verbs and options. */
const WRAPPER = /^(?:xvfb-run|uvx?|poetry|pipenv|pdm|hatch|bundle|exec|run|-.*)$/;
const SCRIPT = "(?:npm|pnpm|yarn|bun|deno|make|just|task|rake|composer|turbo|nx)(?: \\S+){0,3}?";
const COMMANDS: readonly [CheckKind, RegExp][] = [
  [
    "test",
    new RegExp(
      `^(?:(?:python[\\d.]* (?:-\\S+ )*)?(?:py\\.?test|unittest|tox|nox|nosetests|\\S*(?:runtests|run_tests)\\.\\w+|\\S*manage\\.py test|\\S*bin/test)|test (?!-)\\S*(?:/|\\.py)\\S*|jest|vitest|mocha|ava|rspec|phpunit|pest|ctest|bats|prove|node (?:\\S+ )?--test|playwright test|cypress run|(?:go|cargo|dotnet|swift|mix|dart|flutter|bazel|sbt|stack|cabal|lein|zig|rails|meson) (?:test|nextest)|(?:mvnw?|gradlew?)(?: \\S+){0,6}? \\S*(?:test|verify|check)|${SCRIPT} (?:test[\\w:-]*|t|spec|check|jest|vitest|mocha))(?: |$)`,
    ),
  ],
  [
    "lint",
    new RegExp(
      `^(?:(?:python[\\d.]* -m )?(?:mypy|pyright|ruff|flake8|pylint)|tsc|eslint|biome|rubocop|phpstan|golangci-lint|shellcheck|cargo clippy|go vet|${SCRIPT} (?:lint|type-?check)[\\w:-]*)(?: |$)`,
    ),
  ],
  [
    "build",
    new RegExp(
      `^(?:g?cc|g\\+\\+|clang(?:\\+\\+)?|rustc|javac|make|ninja|cmake|mvnw?|gradlew?|(?:go|cargo|dotnet|swift|bazel|docker|zig|vite|next) (?:build|check)|${SCRIPT} (?:build|compile)[\\w:-]*)(?: |$)`,
    ),
  ],
  [
    "run",
    /^(?:python[\d.]*|node|tsx|ts-node|deno|bun|ruby|php|perl|java|Rscript|julia|bash|sh|go|cargo|dotnet|curl) (?!-m (?:pip|venv)|--?version|-V)|^\S+\.(?:sh|py|[cm]?js|rb)(?: |$)/,
  ],
];

/** Summary lines by which test runners and compilers report failure. */
const FAILURE_SUMMARY = new RegExp(
  [
    /(?<![\w.])[1-9]\d* (?:failed|failing|failures?|tests? failed)\b/, // pytest, Jest, Vitest, Mocha, RSpec, Cargo, CTest, ExUnit
    /\b[1-9]\d* errors?(?: in \d| during collection|\.$|,? \d+ (?:warning|skip))/, // pytest, tsc, mypy, ESLint, Minitest
    /\b(?:Failures|Errors|Failed): +[1-9]/, // Maven, PHPUnit, dotnet
    /^FAILED \((?:failures|errors)=/, // unittest
    /^(?:--- )?FAIL\b/, // Go
    /^(?:#|ℹ) fail [1-9]|^not ok \d/, // node:test, TAP
    /\bBUILD FAIL(?:ED|URE)\b|^Build FAILED|\bDO \*NOT\* COMMIT/, // Gradle, Maven, dotnet, SymPy
    /\berror TS\d+:|^error(?:\[E\d+\]|: could not compile)|^make(?:\[\d+\])?: \*\*\*|:\d+: (?:fatal )?error:/,
    /\bwith [1-9]\d* failures?\b/, // XCTest
  ]
    .map((pattern) => pattern.source)
    .join("|"),
  "m",
);
const PASS_SUMMARY =
  /\b[1-9]\d* (?:passed|passing)\b|^OK\b|^ok\s|\b0 failures\b|\bBUILD SUCCESS|^(?:#|ℹ) fail 0|\bFailed: +0\b/m;
/** The runner never got as far as a test. */
const DID_NOT_START =
  /command not found|: not found$|No module named|Missing script|\bno tests ran\b|No tests? (?:files )?found|^Ran 0 tests/im;
/** Runners print their summary last. */
const TAIL_LENGTH = 3000;

function classify(command: string[]): { kind: CheckKind; words: string[] } | undefined {
  const start = command.findIndex((word) => !WRAPPER.test(word));
  const words = start < 0 ? [] : command.slice(start, start + 24).map((word) => word.slice(0, 200));
  const line = words.join(" ");
  if (/ --(?:version|help|collect-only|list)\b/.test(line)) return undefined;
  const kind = COMMANDS.find(([, pattern]) => pattern.test(line))?.[0];
  return kind && { kind, words };
}

/** The checks that a step ran, and how they went by their own summary or, without one, by the step's status. */
export function checksOf(step: Step, commands: string[][]): Check[] {
  // A run under `git stash` is of the code as it was before.
  if (commands.some(([program, verb, next]) => program === "git" && verb === "stash" && next !== "pop")) return [];
  const found = commands.flatMap((command) => classify(command) ?? []);
  if (found.length === 0 && step.lane === "check") {
    const named = step.command === undefined;
    found.push({
      kind: named && /test|spec/i.test(step.name) ? "test" : "run",
      words: [named ? step.name : step.label],
    });
  }
  if (found.length === 0 || step.status === "refused" || step.status === "pending") return [];
  // Some agents wrap the output in JSON, which escapes its line ends.
  const tail = step.output.slice(-TAIL_LENGTH).replaceAll("\\n", "\n");
  const tools = found.filter((check) => check.kind !== "run");
  const summary = tools.length > 0 || step.status === "failed" || found.some(({ words }) => /test/.test(words.join()));
  const counted = summary && FAILURE_SUMMARY.test(tail);
  const summarised = tools.length > 0 && PASS_SUMMARY.test(tail);
  const unstarted = tools.length > 0 && DID_NOT_START.test(tail.slice(-400));
  const failed = counted || (!summarised && (step.status === "failed" || unstarted));
  // A chain can fail on a part that is no check, such as a `grep` without a match.
  const doubtful = commands.length > 1 && !classify(commands.at(-1)!) && step.error === undefined && !counted;
  if (failed && doubtful && !unstarted) return [];
  if (tools.length === 0 && /command not found|: not found/.test(tail)) return [];
  const hidden = failed && step.status === "ok";
  if (!failed) return found.map((check) => ({ ...check, failed, counted, hidden }));
  // Which part of a chain failed is not known; the most telling one stands for it.
  const blamed = found.find((check) => check.kind === "test") ?? tools[0] ?? found.at(-1)!;
  return [{ ...blamed, failed, counted, hidden }];
}
