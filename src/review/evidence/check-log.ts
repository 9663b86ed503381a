import { asksService, countsPasses, detaches, endsInFailure, failureText, gitVerb } from "../../facts/details.ts";
import type { Check, Step } from "../../facts/facts.ts";
import { baseOf } from "../../facts/paths.ts";
import { remoteChecksIn } from "../../facts/programs/git-traits.ts";
import { mayRunAllChecks, triesTheCode } from "../../facts/programs/traits.ts";
import { covers, leavesOut } from "../../facts/scope.ts";
import { type CheckRun, type CommandRun, keepLast, MOST, spell } from "./ledger.ts";

export interface LoggedRun extends CheckRun {
  check: Check;
  /** The ends of a failure's output, which name what failed. */
  output: string;
  /** All of its output was seen and read. */
  whole: boolean;
  /** The agent said that it failed before its change, or that it was meant to. */
  excused: boolean;
  /** What it named as failing has since passed in a narrower run. */
  retried: boolean;
}

const EXCUSE = /\b(?:pre-?existing|unrelated|not related|not caused by|already fail|as expected|flak[ye]|without my)/i;
/** Past this length the middle of an output is not read, and may hold other counts and other failures. */
const READ_WHOLE = 2400;

/** The latest run of each check. A failure stays until that check, or a wider one, has run again. */
export class CheckLog {
  runs: LoggedRun[] = [];
  /** The latest run of a program of the project's that is no known check. */
  program: CommandRun | undefined;
  /** The latest look at the checks that a server runs. */
  remote: CommandRun | undefined;
  /** The last step that may have shown how checks went elsewhere: it waits for a job, or asks a server. */
  relayed = 0;
  /** All the tests that all runs have counted, or NaN once a run may have shown only some of its count. */
  counted = 0;
  /** The agent's changes are set aside, so a check tells how things were before them. */
  private stashed = false;

  get failures(): LoggedRun[] {
    return this.runs.filter(({ result }) => result === "failed");
  }

  /** Words of the agent's, which may explain a failure. */
  hear(words: string): void {
    if (words === "" || !this.runs.some(({ result, excused }) => result === "failed" && !excused)) return;
    if (EXCUSE.test(words.slice(-4000))) for (const run of this.failures) run.excused = true;
  }

  see(step: Step): void {
    const awaits = step.role === "wait" && step.command === undefined && step.checks.length === 0;
    const mayShowPass = this.runs.some(({ result }) => result === "failed") && countsPasses(step);
    if (awaits || asksService(step) || mayShowPass) this.relayed = step.number;
    step.commands.forEach((own, at) => {
      if (own.lane === "look" && own.manner !== "polls" && step.checks.length === 0) return;
      if (own.lane === "change" && own.words.length === 0 && !own.effect) {
        this.stashed = false;
        return;
      }
      const { words, lane, manner, effect } = own;
      const result = step.results[at] ?? step.result;
      if (result === "not-run") return;
      const [verb, mode] = lane === "change" ? gitVerb(own) : [];
      if (verb === "stash") this.stashed = mode !== "pop" && mode !== "apply";
      const checks = step.checks.filter(({ command }) => command === at);
      const command = (): string => (effect ? `git ${effect} (hooks)` : spell(words) || step.name);
      // Hooks that let it through have passed, though they may not say so.
      if (effect && result === "passed" && !own.risk) this.#settle(command());
      if (!this.stashed) for (const check of checks) this.#add(step, check, command());
      if (checks.length > 0 || effect) return;
      if (manner === "polls") this.relayed = step.number;
      const remote = remoteChecksIn(own, result, step);
      if (remote) this.remote = { step: step.number, command: command(), result: remote };
      if (triesTheCode(own)) {
        this.program = {
          step: step.number,
          command: command(),
          result: result === "passed" && endsInFailure(step) ? "failed" : result,
        };
        // A script that once printed a runner's failure may now pass in other words.
        if (this.program.result === "passed") this.#settle(this.program.command);
      }
    });
  }

  /** A stash that is still in place when the turn ends was not made to compare checks with and without the change. */
  endTurn(): void {
    this.stashed = false;
  }

  /** Whether a task that may hold every kind of check has passed since a step. */
  passedAll(since: number): boolean {
    return this.runs.some(
      ({ step, result, command }) => step > since && result === "passed" && mayRunAllChecks(command),
    );
  }

  #settle(command: string): void {
    this.runs = this.runs.filter((run) => run.command !== command);
  }

  #add(source: Step, seen: Check, text: string): void {
    const { number: step, output, commands, role } = source;
    const awaited = seen.relayed
      ? this.runs.findLast(({ result }) => result === "pending" || result === "unknown")
      : undefined;
    // A log that no run of this session wrote may be of any age.
    if (seen.relayed && !awaited && (seen.result !== "passed" || role !== "wait")) {
      if (seen.result === "passed") this.relayed = step;
      return;
    }
    const check = awaited
      ? { ...seen, kind: awaited.kind, runner: awaited.check.runner, scope: awaited.check.scope }
      : seen;
    const { kind, result, counts } = check;
    const whole = output.length <= READ_WHOLE && commands[seen.command]?.flow.shown === "all" && !detaches(source);
    if (kind === "test") this.counted += counts && whole ? counts.passed + counts.failed + counts.skipped : Number.NaN;
    const command = awaited?.command ?? text;
    const kept = result === "failed" ? failureText(output) : "";
    const run = { step, kind, command, result, counts, check, output: kept, whole, excused: false, retried: false };
    this.runs = this.runs.filter((earlier) => {
      if (replaces(run, earlier)) {
        run.excused ||= earlier.excused && (counts?.failed ?? 0) <= (earlier.counts?.failed ?? 0);
        return false;
      }
      if (result === "passed" && earlier.result === "failed" && kind === earlier.kind)
        earlier.retried ||= retries(run, earlier);
      return true;
    });
    keepLast(this.runs, run, MOST.checks);
  }
}

function replaces(run: LoggedRun, earlier: LoggedRun): boolean {
  const same =
    run.kind === earlier.kind &&
    run.command === earlier.command &&
    run.check.scope.folder === earlier.check.scope.folder;
  if (earlier.result !== "failed") return same;
  if (run.result === "failed") return same || (run.check.reported && covers(run.check, earlier.check));
  if (run.result !== "passed") return false;
  // A pass also clears a runner that never started, and passing tests clear a failed build.
  if (run.kind === earlier.kind) return !earlier.check.reported || covers(run.check, earlier.check);
  return earlier.kind === "build" && run.kind === "test";
}

/** Whether a narrower run that passed took in what a failure names. */
function retries({ check, counts }: LoggedRun, failure: LoggedRun): boolean {
  const { scope } = check;
  if (leavesOut(check)) return false;
  if (counts && failure.counts && counts.passed > 0 && counts.passed < failure.counts.failed) return false;
  const names = [...scope.targets.map(baseOf), ...scope.filters.flatMap((filter) => filter.split("|"))];
  if (names.length === 0 && scope.folder !== ".") names.push(baseOf(scope.folder));
  return names.some((name) => (failure.output + failure.command).includes(name.replace(/^\W+|(?<=\w)\W+$/g, "")));
}
