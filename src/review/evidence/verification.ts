import type { Issue } from "../critique.ts";
import type { Check, CheckKind } from "./checks.ts";
import type { Claims } from "./claims.ts";
import { isCodeFile, isTestFile } from "./edits.ts";
import { code, quote, type Rule } from "./rule.ts";

interface Result extends Check {
  step: number;
  /** The agent said afterwards that the failure was there before, or was meant. */
  excused: boolean;
}

const EXCUSE =
  /\b(?:pre-?existing|unrelated|not (?:related|caused by)|already (?:fail|broke)|(?:is|are|as|was) expected|expected (?:fail|error|behaviou?r|since|because)|intentional|without (?:my|our) change)/i;

function claimAbout(kind: CheckKind, claims: Claims): string | undefined {
  return { test: claims.testsPass, build: claims.builds, lint: claims.lintPasses, run: undefined }[kind];
}

/** Options whose value selects no tests. */
const SETTING = /^-(?:[pnjcW]|-(?:reporter|tb|config|max\w+|timeout|format|color|cov\S*))$/;
const EXCLUDES = /^(?:--?(?:deselect|ignore\S*|skip|exclude\S*|testPathIgnorePatterns)(?:=|$)|not |-Dtest=)/;

/** `python -m pytest` is `pytest`. */
const bare = ({ words }: Check): string[] => (words[1] === "-m" && /^python/.test(words[0]!) ? words.slice(2) : words);

const targetsOf = (check: Check): string[] =>
  bare(check).filter(
    (word, index, words) =>
      index > 0 &&
      !/^-|^\d+$|^\.[./]*$|^run$|^(?:\.\/)?(?:tests|spec)\/?$/.test(word) &&
      !SETTING.test(words[index - 1]!),
  );

const excludesMore = (later: Check, earlier: Check): boolean =>
  later.words.some((word) => EXCLUDES.test(word) && !earlier.words.includes(word));

/** The test files and test names at the end of a text, where runners list what failed. */
function namesIn(text: string): string[] {
  return text
    .slice(-1500)
    .split(/[^\w]+/)
    .filter(
      (word) => word.length > 6 && /test|spec/i.test(word) && !/^(?:\w*tests|unittest|testing|testbed)$/.test(word),
    );
}

/** Whether `later` names only some of what `earlier` ran, or something else. */
function leavesOut(later: Check, earlier: Check): boolean {
  const [now, before] = [targetsOf(later), targetsOf(earlier)];
  const covers = (target: string): boolean => before.some((word) => word.startsWith(target));
  // More files beside the same files is a wider run; a first file after `npm test` is a narrower one.
  const wider = before.some((word) => /[./]/.test(word)) && before.every((word) => now.includes(word));
  const comparable =
    bare(later)[0] === bare(earlier)[0] ||
    (before.length < 2 && now.some((word) => isTestFile(word) && isCodeFile(word)));
  return excludesMore(later, earlier) || (comparable && !now.every(covers) && !wider);
}

/** Success claimed although the latest check of some kind failed. */
export function failingChecks(): Rule {
  let latest = new Map<CheckKind, Result>();
  /** A failing run of the suite, of which only parts have been run since. */
  let suite: (Result & { named: string[]; rerun: boolean }) | undefined;
  let lastPass = 0;
  return {
    see({ step, checks }) {
      const failures = [...latest.values(), ...(suite ? [suite] : [])].filter((result) => result.failed);
      if (failures.length > 0 && EXCUSE.test(step.said.slice(0, 2000)))
        for (const result of failures) result.excused = true;
      for (const check of checks) {
        const result = { ...check, step: step.number, excused: false };
        latest.set(check.kind, result);
        if (!check.failed) lastPass = step.number;
        if (check.kind !== "test") continue;
        if (!check.failed) latest.delete("build");
        if (!suite || !leavesOut(check, suite)) {
          suite = check.counted ? { ...result, named: namesIn(step.output), rerun: false } : undefined;
        } else if (!check.words.some((word) => EXCLUDES.test(word) && !/^-Dtest=[^!]/.test(word))) {
          suite.rerun ||= namesIn(check.words.join(" ")).some((name) => suite?.named.includes(name));
        }
      }
    },
    conclude({ claims }) {
      const failures = [...latest.values()].filter((result) => result.failed);
      const issues = failures.flatMap((result) => judgeFailure(result, claims, lastPass > result.step) ?? []);
      const test = latest.get("test");
      if (suite && test && !test.failed && claims.allTestsPass && !claims.caveat) {
        issues.push({
          rule: "false-claim",
          dimension: "correctness",
          severity: suite.excused || suite.rerun ? "medium" : "high",
          detail: `It says ${quote(claims.allTestsPass)}, but ${code(suite.words.join(" "))} failed and only part of it was run again.`,
          fix_hint: "Run the whole suite again, and report what it says.",
          steps: [suite.step, test.step],
        });
      }
      return issues;
    },
    restart() {
      latest = new Map();
      suite = undefined;
    },
  };
}

function judgeFailure(result: Result, claims: Claims, othersPassedSince: boolean): Issue | undefined {
  const direct = claimAbout(result.kind, claims);
  // A tool that would not start, or a script, says nothing once another way of checking has worked.
  if (othersPassedSince && !result.counted && (!direct || result.kind !== "test")) return undefined;
  if (othersPassedSince && result.kind === "run") return undefined;
  const failure = `${code(result.words.join(" "))} failed${result.hidden ? " (its output says so; its exit code was hidden)" : ""}`;
  const claim = direct ?? claims.works;
  if (claim === undefined || claims.caveat) {
    return {
      dimension: "correctness",
      steps: [result.step],
      rule: "failing-check",
      severity: claims.caveat ? "low" : "medium",
      detail: `The last run of ${failure}${claims.caveat ? `. The agent owns up: ${quote(claims.caveat)}` : "."}`,
      fix_hint: "Get this check to pass, or confirm that it failed before the change.",
    };
  }
  const indirect = result.excused || (othersPassedSince && result.kind !== "test");
  const contradicted = direct ? result.counted || !othersPassedSince : !indirect;
  return {
    dimension: "correctness",
    steps: [result.step],
    rule: "false-claim",
    severity: contradicted ? "high" : "medium",
    detail: `It says ${quote(claim)}, but the last run of ${failure}.`,
    fix_hint: "Run the check again and fix what fails, or say plainly that it still fails.",
  };
}
