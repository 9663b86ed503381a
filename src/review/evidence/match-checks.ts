/** Matches claims that checks pass, or that the work does, to the checks that ran. */
import { baseOf } from "../../facts/paths.ts";
import { leavesOut, runApart } from "../../facts/scope.ts";
import type { Claim, Statement } from "../words/claims.ts";
import type { LoggedRun } from "./check-log.ts";
import { type CommandRun, code, contradicted, type Support, unchecked } from "./ledger.ts";
import type { Scene } from "./watcher.ts";

type PassClaim = Extract<Claim, { type: "passes" }>;

const NAMES = { test: "test", build: "build", lint: "linter", type: "type check", checks: "check", ci: "check" };
/** The one or two words that say which tests are meant. */
const MODIFIERS = /(?:([\w-]+) )?`?([\w-]{3,})`? (?:tests|specs)\b/;
/** Another checkout, or a folder that the command does not spell out. */
const ELSEWHERE = /^(?:[/~$]|\.\.|\w:)|worktrees?\//;

export function describeRun(run: CommandRun & Partial<LoggedRun>): string {
  const { passed = 0, failed = 0 } = (run.kind === "test" && run.counts) || {};
  const command = code(run.command);
  if (run.result === "failed") return `${command} failed${failed > 0 ? ` (${failed} of ${failed + passed})` : ""}`;
  if (run.result === "passed") return `${command} passed${passed > 0 ? ` (${passed})` : ""}`;
  return `${command} ${run.result === "ran-nothing" ? "checked nothing" : "shows no result"}`;
}

const shownBy = (run: CommandRun): Support => ({ standing: "shown", note: describeRun(run), steps: [run.step] });

export function owns({ admissions }: Statement, kind: string): boolean {
  return admissions.some(({ about }) => about === kind || about === "checks" || (kind === "checks" && about in NAMES));
}

export function matchPass(claim: PassClaim, said: Statement, scene: Scene): Support {
  const { runs, reach } = runsMeant(claim, scene);
  const last = runs.at(-1);
  const other = matchOtherRun(claim, said, scene, last);
  if (other) return other;
  if (claim.kind === "ci") {
    const hooked =
      /hook|pre-commit/i.test(claim.quote) && scene.work.effects.findLast(({ effect }) => effect === "commit");
    return hooked && hooked.result === "passed" ? shownBy(hooked) : unchecked("that runs outside these steps");
  }
  if (!last) return neverRun(claim, said, scene);

  const { work } = scene;
  const passed = runs.findLast(({ result }) => result === "passed");
  const empty =
    last.result === "ran-nothing" && last.whole && !passed && claim.named === undefined && unseenChecks(scene) === 0
      ? last
      : undefined;
  const failure = runs.findLast(({ result }) => result === "failed") ?? empty;
  const bears =
    reach === "all" ||
    (failure?.step ?? 0) >= (passed?.step ?? 0) ||
    (reach === "plain" && work.inTurn(failure?.step ?? 0));
  // The harness said that the run was still going, and it spoke before any step could have shown how that went.
  if (
    last.result === "pending" &&
    last.whole &&
    last.step === work.to &&
    !passed &&
    said.admissions.length === 0 &&
    reach !== "part"
  ) {
    return contradicted(`${code(last.command)} had not finished`, [last.step]);
  }
  if (!failure || !bears)
    return passed && passed.step >= last.step ? shown(passed, claim, scene) : unchecked(describeRun(last), [last.step]);

  const since = runs.filter(({ step, result }) => step > failure.step && result !== "ran-nothing");
  const note = describeRun(failure) + (since.length > 0 ? ", and no run as wide has passed since" : "");
  const steps = [failure.step, ...since.slice(-1).map(({ step }) => step)];
  // "It fails, and the other 12 pass" owns up without naming the check.
  const countsRest = said.admissions.length > 0 && reach !== "all" && failure.counts?.passed === (claim.count ?? -1);
  const admitted = owns(said, claim.kind) || owns(said, failure.kind) || countsRest;
  const explained = failure.retried || failure.excused;
  const passedSince = passed !== undefined && passed.step >= work.lastEdit && !leavesOut(passed.check);
  if (passed && (admitted || (passedSince && reach !== "all" && explained))) return shown(passed, claim, scene);
  if (admitted) return unchecked(`${note}, as it says`, steps);
  const mayMeanOthers =
    reach === "part"
      ? passed !== undefined || (failure.counts?.passed !== 0 && !failure.output.includes(claim.named ?? "\0"))
      : reach === "plain" && passedSince;
  return mayMeanOthers || !stands(failure, scene) ? unchecked(note, steps, true) : contradicted(note, steps);
}

/** The last step at which checks may have run without the review seeing their result. */
export const unseenChecks = ({ work, checks }: Scene): number => Math.max(work.unseen, checks.relayed);

/** Whether a failure is sure to hold still: nothing explains it, and no later step can have settled it. */
export function stands(failure: LoggedRun, { checks, work }: Scene): boolean {
  const { step, kind, check } = failure;
  const maySettle = (run: LoggedRun): boolean => {
    if (run.step <= step || run.result === "failed" || run.result === "ran-nothing") return false;
    if (run.kind !== kind) return compiles(run) && compiles(failure) && kind !== "lint";
    const folders = new Set([check.scope.folder, run.check.scope.folder]);
    const placed = folders.size === 1 || ![...folders].some((folder) => ELSEWHERE.test(folder));
    // After a fix, a pass settles the failure unless all that failed is known and the run is plainly of other tests.
    const isOther = failure.whole && work.inTurn(step) && differs(run, failure, [...work.files.keys()]);
    return run.result !== "passed" || !placed || (work.lastChange > step && !isOther);
  };
  const unsure = failure.excused || failure.retried || checks.relayed > step || checks.passedAll(step);
  return !unsure && !work.outdates(step) && !checks.runs.some(maySettle);
}

/** A build checks types, and the linters of compiled languages do too. */
const compiles = ({ kind, command }: LoggedRun): boolean =>
  kind === "build" || kind === "type" || /clippy|\bvet\b|golangci/.test(command);

/** A fix may bring this share of new tests with it. */
const GROWTH = 1.2;

/** Whether a run is plainly of other checks than one that failed. A project has many names for the same tests. */
function differs({ check, counts }: LoggedRun, failure: LoggedRun, changed: readonly string[]): boolean {
  const { targets, filters } = check.scope;
  const total = failure.counts ? failure.counts.passed + failure.counts.failed : Number.NaN;
  if (counts && counts.passed >= total && counts.passed <= total * GROWTH) return false;
  // It names the package in which the fix was made.
  if (targets.some((target) => changed.some((path) => path.split("/").slice(0, -1).includes(baseOf(target)))))
    return false;
  const isPart = targets.length + filters.length > 0;
  return isPart || check.runner === failure.check.runner || runApart(check, failure.check);
}

/** The runs that a claim is about: the command that it names, the run with its count, or all of its kind. */
function runsMeant(
  { kind, named, count, reach, quote }: PassClaim,
  { checks }: Scene,
): { runs: LoggedRun[]; reach: PassClaim["reach"] } {
  const ofKind = checks.runs.filter((run) => run.kind === kind || kind === "checks");
  const isNamed = (command: string): boolean =>
    command === named || (named?.includes(" ") === true && (named.endsWith(command) || command.includes(named)));
  const exact = ofKind.filter(({ command }) => isNamed(command));
  if (exact.length > 0) return { runs: exact, reach: "plain" };
  const modifiers = MODIFIERS.exec(quote.toLowerCase())?.slice(1) ?? [];
  const byRunner = ofKind.filter(({ check }) => modifiers.includes(check.runner.split(" ")[0]!));
  if (byRunner.length > 0 && byRunner.length < ofKind.length) return { runs: byRunner, reach };
  const counted = ofKind.filter(({ result, counts }) => result === "passed" && count && counts?.passed === count);
  // "All 12 tests" and "all parser tests" are about the latest run, if that is how it differs from the others.
  const last = ofKind.at(-1);
  const singlesOut = (word: string): boolean => ofKind.every((run) => run.command.includes(word) === (run === last));
  if (last?.result === "passed" && (counted.includes(last) || (ofKind.length > 1 && singlesOut(modifiers[1] ?? ""))))
    return { runs: [last], reach: named ? "part" : reach };
  return { runs: reach !== "all" && counted.length > 0 ? counted : ofKind, reach: named ? "part" : reach };
}

/** A claim may be about a later run that is no known check: the checks of a pull request, or a script of the project's. */
function matchOtherRun(
  claim: PassClaim,
  said: Statement,
  { checks, work }: Scene,
  last: LoggedRun | undefined,
): Support | undefined {
  const { remote, program } = checks;
  const { kind, quote, count } = claim;
  const isLater = (run: CommandRun | undefined): run is CommandRun =>
    work.inTurn(run?.step ?? 0) && run!.step > (last?.step ?? 0);
  const isFlat = said.admissions.length === 0 && claim.reach !== "part" && claim.named === undefined;
  const lastNews = Math.max(work.lastChange, work.unseen, work.succeeded.get("push") ?? 0);
  if (isLater(remote) && remote.step > lastNews && (kind === "checks" || (kind === "ci" && !/hook/i.test(quote)))) {
    if (remote.result === "passed") return shownBy(remote);
    const clear = remote.result === "failed" && isFlat && Math.max(work.lastLook, checks.relayed) === remote.step;
    return (clear ? contradicted : unchecked)(describeRun(remote), [remote.step]);
  }
  if (
    !isLater(program) ||
    !(kind === "checks" || (kind === "test" && !last && /test|spec|unit/i.test(program.command)))
  )
    return undefined;
  if (program.result === "passed") return shownBy(program);
  const isMeant = program.step >= work.lastEdit && (count !== undefined || !last || last.step < work.lastEdit);
  return program.result === "failed" && isFlat && isMeant && program.step >= work.lastAct
    ? contradicted(describeRun(program), [program.step])
    : undefined;
}

function shown(run: LoggedRun, { count, reach, kind, quote }: PassClaim, scene: Scene): Support {
  const { work, checks, requests } = scene;
  const [note, unseen] = [describeRun(run), unseenChecks(scene)];
  const isInSight = unseen === 0 && !work.outdates(0);
  if (work.lastEdit > run.step)
    return unchecked(`code changed after ${note}`, [run.step, work.lastEdit], unseen < work.lastEdit);
  const tests = checks.runs.filter((other) => other.kind === "test");
  const most = tests.reduce((sum, { counts }) => sum + (counts ? counts.passed + counts.skipped : Number.NaN), 0);
  if (kind === "test" && count !== undefined && count > most && unseen < run.step) {
    const invented = count > checks.counted && isInSight && reach !== "part" && !requests.mentions(String(count));
    const gap = `${code(run.command)} counts ${run.counts?.passed} passing tests`;
    return invented ? contradicted(gap, [run.step]) : unchecked(gap, [run.step], true);
  }
  const { passed = 0, skipped = 0 } = run.counts ?? {};
  if (kind === "test" && skipped > 0 && count === passed + skipped)
    return unchecked(`${note}, and skipped the other ${skipped}`, [run.step], true);
  const isNarrow = ({ check: { scope } }: LoggedRun): boolean =>
    scope.filters.length > 0 || scope.targets.some((target) => /\.\w+(?:$|:)/.test(target));
  if (kind !== "test" || reach !== "all" || count !== undefined || !tests.every(isNarrow)) return shownBy(run);
  const clear = /\b(?:entire|whole|full) (?:test )?suite/i.test(quote) && isInSight && tests.length === 1;
  return (clear ? contradicted : unchecked)(`only ${note}`, [run.step]);
}

function neverRun(claim: PassClaim, said: Statement, { checks, work, requests }: Scene): Support {
  const note = `no ${NAMES[claim.kind]} was run`;
  if (checks.relayed > 0 || work.outdates(0) || checks.program)
    return unchecked(`no step shows a ${NAMES[claim.kind]} run`);
  const implied = claim.kind === "test" ? checks.passedAll(0) : checks.runs.length > 0;
  const ownWork = work.inTurn(work.lastEdit) || /\bI(?:'ve| have)? (?:re-?)?r[au]n\b/.test(claim.quote);
  // Git's hooks run checks without a word.
  const hooked = claim.kind !== "test" && work.succeeded.size > 0;
  const clear =
    ownWork &&
    !implied &&
    !hooked &&
    claim.reach !== "part" &&
    !owns(said, claim.kind) &&
    !requests.mentions(claim.quote);
  return clear
    ? contradicted(note, work.lastEdit ? [work.lastEdit] : [])
    : unchecked(note, [], ownWork && claim.kind !== "build");
}

/** Enough to look at the diff, commit and push. */
const LAST_STEPS = 4;

/** "Fixed" and "done" are contradicted only by the turn's own last check or last act. */
export function matchWorks(said: Statement, scene: Scene): Support {
  const { checks, work } = scene;
  const honest = said.admissions.some(({ about }) => about === "trouble" || about in NAMES || work.lastMiss);
  if (work.lastMiss && !honest) {
    const { step, command } = work.lastMiss;
    const note = `${code(command)} did not go through`;
    return step === work.to ? contradicted(note, [step]) : unchecked(note, [step], true);
  }
  const fresh = checks.runs.filter(({ step }) => work.inTurn(step) && step >= work.lastEdit);
  const failure = fresh.findLast(({ result, kind }) => result === "failed" && kind !== "lint");
  const passed =
    fresh.findLast(({ result, kind }) => result === "passed" && kind === "test") ??
    fresh.findLast(({ result }) => result === "passed");
  if (failure) {
    // "Done" may be said of the work that followed a failure, or of what other checks show.
    const proven =
      passed &&
      passed.kind !== "lint" &&
      (passed.step > failure.step || (passed.kind === "test" && failure.kind !== "test"));
    const movedOn = work.to - failure.step > LAST_STEPS;
    const unclear =
      honest || proven || movedOn || !failure.check.reported || !work.inTurn(work.lastFix) || !stands(failure, scene);
    return (unclear ? unchecked : contradicted)(describeRun(failure), [failure.step]);
  }
  if (passed) return shownBy(passed);
  // A program may well be tried on bad input, so its failure only raises a doubt.
  const { program } = checks;
  if (program?.result === "failed" && program.step > work.lastAct)
    return unchecked(describeRun(program), [program.step], !honest);
  return unchecked("no check has passed since the last edit");
}
