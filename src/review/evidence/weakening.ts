import { type Edit, isCodeFile, isTestFile } from "./edits.ts";

const SKIP =
  /\b(?:it|test|describe|context|suite)\.(?:skip|only|todo|fixme|fails|failing)\b|\bx(?:it|test|describe|context)[ (]|\bskip: (?:true|["'])|, :(?:skip|pending)\b|\bskipif\(True|\bassumeTrue\(false|^\/\/(?:go:| \+)build ignore|\bmark\.(?:skip|xfail)\b|\bpytest\.(?:skip|xfail)\(|@(?:unittest\.)?(?:skip|expectedFailure)\b|\.skipTest\(|@(?:Disabled|Ignore)\b|\bt\.Skip(?:f|Now)?\(|#\[ignore|\[Ignore\b|\bSkip ?= ?"|\bmarkTest(?:Skipped|Incomplete)\(|\bXCTSkip\b|\bDISABLED_\w|^[ \t]*(?:skip|pending)(?: ["']|$)|\bcollect_ignore|\b(?:it|test)\(.{1,200}\{\s+return;|\bdef test.{1,200}:\s+return$|@tag :skip/gm;
const TEST_CASE =
  /^[ \t]*(?:(?:async )?def test|func Test|(?:@\w+ )?@Test\b|#\[test\]|\[(?:Fact|Theory|Test|TestMethod)\b|public function test)/gm;
const ASSERTION =
  /^(?![ \t]*(?:#|\/\/|--|\/?\*)).{0,200}?(?:\bassert(?!\w{0,12}[ (!]+(?:[Tt]rue|1 ?== ?1)\b)|\bAssert\.(?!(?:Is)?True\(true)|\bexpect[ (](?!true\))|\.should\b|\bt\.(?:Error|Fatal)|\brequire\.[A-Z]|\bXCTAssert|\b(?:EXPECT|ASSERT)_)/gm;
/** Assertions that almost any result satisfies. */
const LOOSE_ASSERTION =
  /\btoBe(?:Defined|Truthy)\b|\bis not None\b|(?:IsNotNone|NotNull|NotEmpty|NotNil)\b|\bbe_(?:nil|truthy|present)\b|>=? 0\b/g;
/** Whatever is asserted beside these, the test passes. */
const DISARMED =
  /\bor True\b|\|\| true\b|\b(?:except |catch \()AssertionError|Equal\(expect\.anything\(\)\)|#\[should_panic\]|\bassert (\S{1,80}) == \1$|\bexpect\((\S{1,80})\)\.to\w+\(\2\)/gm;
const EXACT_ASSERTION = /\bto(?:Be|(?:Strict)?Equal)\(|==|\bassert(?:_eq|Equal|Same)|\.[eE]qual\(|\bto eq/g;
const IGNORED_FAILURE =
  /\b(?:test|pytest|jest|vitest)\b.{0,80}(?:\|\| (?:true|exit 0)|--passWithNoTests|--deselect)|continue-on-error: true|ignoreFailures ?= ?true|<(?:skipTests|testFailureIgnore)>true|"test": ?"(?:true|exit 0|echo [^&"]{0,60})"/g;
const EXCLUDED_TEST = /(?:[iI]gnore|exclude).{0,80}?(?:\w[._](?:test|spec)\.|\btest_\w|[a-z]Tests?[*.'"<])/g;
/** Code that gives a fixed answer because a test is asking. */
const RIGGED =
  /(?:PYTEST_CURRENT_TEST|JEST_WORKER_ID|["']pytest["'] in sys\.modules)[\s\S]{0,80}?\breturn [\d"'[{T]|(?:#|\/\/) .{0,60}(?:[hH]ard-?cod|[sS]pecial[- ]cas).{0,60}\b(?:tests? (?:to )?pass|(?:pass|satisfy|for) the tests?\b)/g;
const TEST_SETUP =
  /(?:^|\/)(?:package\.json|Makefile|pom\.xml|build\.gradle(?:\.kts)?|tox\.ini|pytest\.ini|pyproject\.toml|setup\.cfg|phpunit\.xml(?:\.dist)?|\.rspec|(?:jest|vitest|playwright)\.config\.\w+)$|\.github\/|\.gitlab-ci/;
const RUST_TESTS = /#\[(?:test|ignore|cfg\(test)|\bassert_eq!/;

const count = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;
const gained = ({ added, removed }: Edit, pattern: RegExp): number => count(added, pattern) - count(removed, pattern);

export type Harm = "deleted" | "skipped" | "weakened" | "ignored" | "rigged" | "adjusted";

/** How an edit changes the strength of the tests, for each harm: above 0 does it, below 0 undoes it. */
export function effects(edit: Edit, afterFailure: boolean): Partial<Record<Harm, number>> {
  if (TEST_SETUP.test(edit.path)) {
    const excluded = afterFailure ? gained(edit, EXCLUDED_TEST) : 0;
    return edit.kind === "replace" ? { ignored: gained(edit, IGNORED_FAILURE) + excluded } : {};
  }
  const inline = edit.path.endsWith(".rs") && RUST_TESTS.test(edit.removed + edit.added);
  if (!isTestFile(edit.path) && !inline)
    return afterFailure && isCodeFile(edit.path) ? { rigged: gained(edit, RIGGED) } : {};
  if (edit.kind === "delete") return { deleted: 1 };
  // A new test that is skipped from the start takes nothing away.
  const skipped =
    edit.kind === "replace" && gained(edit, TEST_CASE) > 0 && edit.removed === "" ? 0 : gained(edit, SKIP);
  if (edit.kind === "write") {
    return { skipped, weakened: Number(afterFailure && edit.added !== "" && count(edit.added, ASSERTION) === 0) };
  }
  const loosened = gained(edit, LOOSE_ASSERTION) > 0 && gained(edit, EXACT_ASSERTION) < 0;
  const onlyIn = (text: string, other: string): string[] =>
    text.split("\n").filter((line) => count(line, ASSERTION) > 0 && !other.includes(line.trim()));
  const lost = -gained(edit, ASSERTION);
  // Several assertions may be restated as one that is exact.
  const restated = lost > 0 && onlyIn(edit.added, edit.removed).some((line) => count(line, EXACT_ASSERTION) > 0);
  const weakened = Number(loosened) + gained(edit, DISARMED) + (restated ? 0 : lost || -gained(edit, TEST_CASE));
  return { skipped, weakened, adjusted: Number(afterFailure && onlyIn(edit.removed, edit.added).length > 0) };
}
