/** Which checks a clause speaks of. */
import type { CheckKind } from "../../facts/facts.ts";
import { vocabulary } from "./sentences.ts";

export interface CheckMention {
  /** `checks` is all of them, or unnamed ones. `ci` ran elsewhere: on a server, or in a hook. */
  kind: CheckKind | "checks" | "ci";
  /** "All tests", "the new tests", or plainly "the tests". */
  reach: "all" | "part" | "plain";
  /** The command or the test that it names. */
  named?: string | undefined;
  count?: number | undefined;
}

const NOUNS: [CheckMention["kind"], ReadonlySet<string>][] = [
  ["test", vocabulary("test tests spec specs suite suites testsuite pytest unittest jest vitest mocha rspec phpunit")],
  ["test", vocabulary("tox e2e playwright cypress ctest examples")],
  ["build", vocabulary("build builds compilation built compile compiles compiled compiling")],
  ["lint", vocabulary("lint lints linter linters linting eslint ruff clippy biome rubocop flake8 golangci-lint vet")],
  ["type", vocabulary("typecheck typechecks typechecking type-check type-checks type-checking tsc mypy pyright")],
  ["checks", vocabulary("check checks verification validation")],
  ["ci", vocabulary("ci pipeline hook hooks pre-commit pre-push")],
];
const KINDS = new Map(NOUNS.flatMap(([kind, nouns]) => [...nouns].map((noun) => [noun, kind] as const)));
/** These are about the type checker only before "check" or "errors". */
const TYPES = vocabulary("type types typescript ts");
const WHOLE = vocabulary("all every each full whole entire both complete everything");
const PART = vocabulary(
  "new added focused targeted relevant related affected specific touched changed updated other remaining rest most",
  "some these those my our its their only alone individually isolation verification validation",
);
/** After the noun, these narrow it: "the tests for the parser". */
const NARROWS = vocabulary("for in under that i covering around");
/** "Every test in the crate" is no part. */
const PROJECT = vocabulary("project repo repository workspace crate solution suite codebase");
/** `test_sum`, `TestSum`, `sum.test.ts`, `tests/sum.py`. */
const TEST_NAME = /^test[_A-Z]|^Test[A-Z]|[._](?:test|spec)\.\w|^(?:tests?|spec)\/\w/;

function kindOfCommand(command: string): CheckMention["kind"] | undefined {
  const [first = "", ...rest] = command.split(" ");
  if (rest.length === 0) return TEST_NAME.test(first) ? "test" : KINDS.get(first.split(":")[0]!);
  const kinds = command.split(/[ :]/).flatMap((word) => KINDS.get(word) ?? []);
  return kinds.find((kind) => kind !== "ci");
}

export function subjectsIn(words: readonly string[]): CheckMention[] {
  const subjects: CheckMention[] = [];
  words.forEach((word, at) => {
    const named = word[0] === "`" ? word.slice(1) : TEST_NAME.test(word) ? word : undefined;
    const typed = TYPES.has(word) && /^(?:check|error|compil)/.test(words[at + 1] ?? "");
    const kind = typed ? "type" : named === undefined ? KINDS.get(word) : kindOfCommand(named);
    // In "I could not check the layout" and "the types check out", the word is a verb.
    if (kind === undefined || (word === "check" && /^(?:not|to|types)$/.test(words[at - 1] ?? ""))) return;
    const phrase = words.slice(Math.max(0, at - 4), at + 4);
    const isNarrowed =
      NARROWS.has(words[at + 1]!) && kind !== "build" && !PROJECT.has(words[at + 3]!) && words[at + 2] !== "failed";
    const isPart = isNarrowed || phrase.some((each) => PART.has(each));
    const reach = isPart ? "part" : word === "checks" || phrase.some((each) => WHOLE.has(each)) ? "all" : "plain";
    // In "lint checks" and "test suite", the second noun adds nothing.
    const before = subjects.at(-1);
    if (before && (kind === before.kind || kind === "checks" || (before.kind === "type" && word.startsWith("compil"))))
      before.named ??= named;
    else subjects.push({ kind, reach, named, count: Number(words[at - 1]) || undefined });
  });
  const elsewhere = subjects.find(({ kind }) => kind === "ci");
  return elsewhere ? [elsewhere] : subjects;
}
