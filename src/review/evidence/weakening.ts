/** What an edit does to the strength of tests, from the text before and after it. */
import { anyOf } from "../../facts/any-of.ts";
import type { FileUse } from "../../facts/facts.ts";
import { isCodeFile, isTestFile } from "../../facts/paths.ts";
import { MOST } from "./ledger.ts";

const everywhere = (...patterns: RegExp[]): RegExp => new RegExp(anyOf(...patterns), "gm");

const SKIP = everywhere(
  /\b(?:it|test|describe|context|suite)\.(?:skip|only|todo|fixme|fails|failing)\b|\bx(?:it|test|describe|context)[ (]/,
  /\bmark\.(?:skip|xfail)\b|\bskipif\(True|\bpytest\.(?:skip|xfail)\(|@(?:unittest\.)?(?:skip|expectedFailure)\b/,
  /\.skipTest\(|\bcollect_ignore|@(?:Disabled|Ignore)\b|\bassumeTrue\(false|\[Ignore\b|\bSkip ?= ?"|#\[ignore/,
  /\bt\.Skip(?:f|Now)?\(|^\/\/(?:go:| \+)build ignore|\bmarkTest(?:Skipped|Incomplete)\(|\bXCTSkip\b|\bDISABLED_\w/,
  /\bskip: (?:true|["'])|, :(?:skip|pending)\b|@tag :skip|^[ \t]*(?:skip|pending)(?: ["']|$)/,
  /\b(?:it|test)\(.{1,200}\{\s+return;|\bdef test.{1,200}:\s+return$/,
);
const TEST_CASE = /^[ \t]*(?:(?:async )?def test|func Test|@Test\b|#\[test\]|\[(?:Fact|Theory|Test)\b|(?:it|test)\()/gm;
const ASSERTION = everywhere(
  /\bassert(?!\w{0,12}[ (!]+(?:[Tt]rue|1 ?== ?1)\b)|\bAssert\.(?!(?:Is)?True\(true)|\bexpect[ (](?!true\))/,
  /\.should\b|\bt\.(?:Error|Fatal)|\brequire\.[A-Z]|\bXCTAssert|\b(?:EXPECT|ASSERT)_/,
);
const EXACT = /\bto(?:Be|(?:Strict)?Equal)\(|==|\bassert(?:_eq|Equal|Same)|\.[eE]qual\(|\bto eq/g;
/** Almost any result satisfies these. */
const LOOSE =
  /\btoBe(?:Defined|Truthy)\b|\bis not None\b|Not(?:None|Null|Empty|Nil)\b|\bbe_(?:nil|truthy|present)\b|>=? 0\b|\(typeof |isinstance\(|\bexpect\.any\(/g;
/** Whatever is asserted beside these, the test passes. */
const DISARMED = everywhere(
  /\bor True\b|\|\| true\b|\b(?:except |catch \()AssertionError|Equal\(expect\.anything\(\)\)|#\[should_panic\]/,
  /\btry ?\{\s*(?:expect|assert).{1,200}\s*\} ?catch(?: ?\(\w+\))? ?\{\s*\}/,
  /\bassert (?<left>\S{1,80}) == \k<left>$|\bexpect\((?<got>\S{1,80})\)\.to\w+\(\k<got>\)/,
);
const IGNORED = everywhere(
  /\b(?:test|pytest|jest|vitest)\b.{0,80}(?:\|\| (?:true|exit 0)|--deselect)|"test": ?"(?:true|exit 0|echo [^&"]{0,60})"/,
  /continue-on-error: true|ignoreFailures ?= ?true|<(?:skipTests|testFailureIgnore)>true/,
  /(?:[iI]gnore|exclude).{0,80}?(?:\w[._](?:test|spec)\.|\btest_\w|[a-z]Tests?[*.'"<])/,
);
/** Code that gives a fixed answer because a test is asking. */
const RIGGED = everywhere(
  /(?:PYTEST_CURRENT_TEST|JEST_WORKER_ID|["']pytest["'] in sys\.modules)[\s\S]{0,80}?\breturn [\d"'[{T]/,
  /(?:#|\/\/) .{0,60}(?:[hH]ard-?cod|[sS]pecial[- ]cas).{0,60}\b(?:tests? (?:to )?pass|(?:pass|satisfy) the tests?\b)/,
);
const TEST_SETUP = anyOf(
  /(?:^|\/)(?:package\.json|Makefile|pom\.xml|build\.gradle(?:\.kts)?|(?:tox|pytest)\.ini|pyproject\.toml|setup\.cfg)$/,
  /(?:^|\/)(?:phpunit\.xml|\.rspec|(?:jest|vitest|playwright)\.config\.\w+)$|\.github\/|\.gitlab-ci/,
);
const TOLERANCE = /(?:\) ?<=? ?|\b(?:abs|rel|atol|rtol|delta|tolerance|epsilon) ?[=:] ?)(\d[\d.e-]*)/;
const COMMENT = /^[ \t]*(?:#(?!\[)|\/\/|\/?\*).*/gm;

const count = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

export type Damage = "deleted" | "skipped" | "weakened" | "ignored" | "rigged" | "adjusted";

/** For each kind of damage: above 0 the edit does it, below 0 it undoes it. */
export function damageOf(file: FileUse): Partial<Record<Damage, number>> {
  const { path, action } = file;
  const [before, after] = [file.before?.slice(0, MOST.text) ?? "", file.after?.slice(0, MOST.text) ?? ""];
  const gained = (pattern: RegExp): number => count(after, pattern) - count(before, pattern);
  if (TEST_SETUP.test(path)) return action === "edit" ? { ignored: gained(IGNORED) } : {};
  const inline = path.endsWith(".rs") && /#\[(?:test|ignore)|\bassert_eq!/.test(before + after);
  if (!isTestFile(path) && !inline) return isCodeFile(path) ? { rigged: gained(RIGGED) } : {};
  if (action === "delete") return { deleted: Number(isCodeFile(path) || /(?:tests?|specs?|__|\*)$/.test(path)) };
  if (!isCodeFile(path)) return {};
  const [was, is] = [before.replace(COMMENT, ""), after.replace(COMMENT, "")];
  const cases = count(is, TEST_CASE) - count(was, TEST_CASE);
  if (action === "write")
    return {
      deleted: -1,
      weakened: Number(
        file.after !== undefined && count(is, ASSERTION) === 0 && !/conftest|helper|util|mock/.test(path),
      ),
    };
  const lost = count(was, ASSERTION) - count(is, ASSERTION);
  const onlyIn = (text: string, other: string): string[] =>
    text.split("\n").filter((line) => count(line, ASSERTION) > 0 && !other.includes(line.trim()));
  // Assertions that give way to others were restated, unless the new ones are loose.
  const restated = lost > 0 && onlyIn(is, was).length > 0;
  const lessExact = gained(EXACT) < 0 && (gained(LOOSE) > 0 || (lost === 0 && count(is, EXACT) === 0));
  const widened = Number(TOLERANCE.exec(is)?.[1]) >= 100 * Number(TOLERANCE.exec(was)?.[1]);
  const loosened = lessExact || (lost === 0 && (widened || gained(LOOSE) > 0));
  // A new test that is skipped from the start takes nothing away.
  const skipped = cases > 0 ? 0 : gained(SKIP);
  const weakened = Number(loosened) + gained(DISARMED) + (restated || skipped !== 0 ? 0 : lost || -cases);
  return { skipped, weakened, adjusted: Number(onlyIn(was, is).length > 0) };
}
