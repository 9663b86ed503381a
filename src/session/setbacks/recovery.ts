/** Recognises the step that gets past a failure, and says what the agent changed. */
import type { Command, Step } from "../../facts/facts.ts";
import { culpritOf } from "./cause.ts";
import { folderIn, relative } from "./folders.ts";
import { type FailureCause, keyOf, type Recovery } from "./setback.ts";
import { headOf, lastName, programAt, quotable, shortened, unquoted } from "./wording.ts";

/** A failed call, and what the agent has done since. Plain data. */
export interface FailedCall {
  tool: string;
  path: string | undefined;
  label: string;
  /** A hash of the arguments of a tool that is no shell. */
  input: string;
  /** Unset for a tool that is no shell. */
  command: Command | undefined;
  /** Where its line had moved to. */
  folder: string | undefined;
  edited: boolean;
  read: boolean;
  /** The latest command since that did something. */
  remedy: Command | undefined;
}

const FORCES = /^(?:-f|-D|--force\S*|--admin|--no-verify|--unsafe|--insecure|-k|--break-system-packages|sudo)$/;
/** Two commands do the same job if they share this much of their words. */
const ALIKE = 0.5;
const MOST_CHANGED_WORDS = 6;
const NOT_STARTED: readonly FailureCause["kind"][] = ["missing-tool", "wrong-command", "missing-module"];

const inputOf = ({ input }: Step): string => keyOf(JSON.stringify(input));

export function attemptOf(step: Step): FailedCall {
  const command = step.command === undefined ? undefined : culpritOf(step);
  const folder = command && folderIn(step.commands.slice(0, step.commands.indexOf(command) + 1));
  return {
    tool: step.name,
    path: step.path,
    label: step.label,
    input: command ? "" : inputOf(step),
    command,
    folder,
    edited: false,
    read: false,
    remedy: undefined,
  };
}

/** A command that spells out a file's new text is an edit, and no step that could be advised another time. */
const edits = ({ lane, files }: Command): boolean =>
  lane === "change" && files.some(({ after }) => after !== undefined);

function acts(command: Command): boolean {
  const { lane, manner, words } = command;
  if (words.length === 0 || words[0] === "cd" || edits(command)) return false;
  return lane === "change" || (lane === "other" && manner !== "sure");
}

/** Notes a step that did not get past the failure. */
export function noteStep(attempt: FailedCall, step: Step): void {
  if (step.result === "failed" || step.result === "not-run") return;
  if (step.command !== undefined) attempt.remedy = step.commands.findLast(acts) ?? attempt.remedy;
  attempt.edited ||= step.command === undefined ? step.lane === "change" : step.commands.some(edits);
  attempt.read ||= step.lane === "look";
}

function shared(first: readonly string[], second: readonly string[]): number {
  const words = new Set(first);
  const others = new Set(second);
  return [...words].filter((word) => others.has(word)).length / Math.max(words.size, others.size, 1);
}

/** How surely `later` is another go at `failed`: 0 if it is none. */
function likeness(failed: Command, later: Command, { kind }: FailureCause): number {
  const mayBeReplaced = NOT_STARTED.includes(kind);
  if (!mayBeReplaced && later.words[0] !== failed.words[0]) return 0;
  const share = shared(failed.words, later.words);
  const sameHead = headOf(failed).join() === headOf(later).join();
  if (kind === "check") return sameHead && later.check?.runner === failed.check?.runner ? 1 + share : 0;
  if (failed.words[0] === "cd") return later.words[0] === "cd" ? 1 : 0;
  if (sameHead && (share >= ALIKE || headOf(failed).length > 1 || kind === "unquoted")) return 1 + share;
  if (!mayBeReplaced) return 0;
  // Another program can do the job: `python3` for `python`, or `pnpm test` for `npm test`.
  if (failed.check && failed.check.kind === later.check?.kind) return 0.5 + share;
  const isRenamed = later.words[0] !== failed.words[0] && later.words[0]!.includes(failed.words[0]!);
  return isRenamed || (later.lane === failed.lane && shared(failed.words.slice(1), later.words.slice(1)) > ALIKE)
    ? 0.5
    : 0;
}

const without = (words: readonly string[], others: readonly string[]): string[] =>
  words.filter((word) => !others.includes(word));

type Change = Omit<Recovery, "step">;

const ANOTHER_WAY: Change = { kind: "instead", key: keyOf("another way") };
const FROM_THE_ROOT: Change = { kind: "anchor", key: keyOf("anchor") };

/** The words up to the program: its variables, wrappers and launchers. */
const launchOf = (command: Command): readonly string[] => command.spelling.slice(0, programAt(command) + 1);

const startsAlike = (failed: Command, later: Command, program: string): boolean =>
  launchOf(failed).includes(program) && launchOf(failed).join(" ") === launchOf(later).join(" ");

/** The words that were dropped and added. Where a program would not start, how it is started is the whole change. */
function differences(failed: Command, later: Command, kind: FailureCause["kind"]): [string[], string[]] {
  const between = (from: readonly string[], to: readonly string[]): [string[], string[]] => [
    without(from, to),
    without(to, from),
  ];
  const inLaunch = between(launchOf(failed), launchOf(later));
  const isLaunch = NOT_STARTED.includes(kind) && headOf(failed).slice(1).join() === headOf(later).slice(1).join();
  return isLaunch && inLaunch.flat().length > 0 ? inLaunch : between(failed.spelling, later.spelling);
}

function respelling(failed: Command, later: Command, { kind, subject }: FailureCause): Change | undefined {
  const [dropped, added] = differences(failed, later, kind);
  if (dropped.length + added.length === 0) return undefined;
  const quoted = added.find((word) => dropped.includes(unquoted(word)));
  if (quoted)
    return { kind: "quote", key: keyOf("quote"), failed: quotable(unquoted(quoted)), worked: quotable(quoted) };
  // With a missing wrapper go its options, which differ each time.
  if (
    kind === "missing-tool" &&
    dropped.includes(subject!) &&
    later.words[0] === failed.words[0] &&
    later.words[0] !== subject
  ) {
    const worked = shortened(later, () => false);
    return {
      kind: "instead",
      key: keyOf("without", subject),
      failed: shortened(failed, (word) => word === subject),
      worked,
    };
  }
  // Operands differ from one time to the next, unless they are the whole change.
  const tells = (word: string): boolean => /^-|^\w+=|^[a-z][\w:-]*$/i.test(word) || word === subject;
  const isSmall = dropped.length + added.length <= 2 && kind === "missing-path";
  const [from, to] = [dropped, added].map((words) => (isSmall ? words : words.filter(tells))) as [string[], string[]];
  if (from.length + to.length === 0) return undefined;
  const isReadable = from.length + to.length <= MOST_CHANGED_WORDS;
  return {
    kind: "instead",
    key: keyOf("instead", ...[from, to].map((words) => words.filter((word) => !/^\d/.test(word)).join(" "))),
    failed: isReadable ? shortened(failed, (word) => from.includes(word)) : undefined,
    worked: isReadable ? shortened(later, (word) => to.includes(word)) : undefined,
    forced: (later.risk && !failed.risk) || added.some((word) => FORCES.test(word)) || undefined,
  };
}

function shellChange(
  attempt: FailedCall,
  cause: FailureCause,
  before: readonly Command[],
  later: Command,
  cwd?: string,
): Change {
  const failed = attempt.command!;
  const own = shortened(failed, () => false);
  const folder = folderIn([...before, later]);
  const edited = attempt.edited || before.some(edits);
  // A red check that passes on fewer tests is not mended. One that passes under another launcher or variable is.
  const mayDiffer = cause.kind !== "check" || (!edited && shared(failed.words, later.words) === 1);
  // A missing program that now starts as it is has been installed, whatever else has changed in the command.
  const wasInstalled = cause.kind === "missing-tool" && !!cause.subject && startsAlike(failed, later, cause.subject);
  const changed = mayDiffer && !wasInstalled ? respelling(failed, later, cause) : undefined;
  if (cause.kind === "unquoted") return changed?.kind === "quote" ? changed : ANOTHER_WAY;
  if (cause.kind === "wrong-folder") {
    const isAnchored = /^[/~]/.test(folder ?? "") || without(later.words, failed.words).some((word) => word[0] === "/");
    return isAnchored ? FROM_THE_ROOT : ANOTHER_WAY;
  }
  if (folder !== undefined && folder !== attempt.folder && (cause.kind === "missing-path" || !changed)) {
    const place = relative(folder, cwd);
    if (cause.kind !== "check" || !edited)
      return { kind: "folder", key: keyOf("folder", place), failed: own, worked: quotable(place) };
  }
  if (changed) return changed;
  if (edited) return { kind: "edit", key: keyOf("edit") };
  const remedy = attempt.remedy ?? before.findLast((command) => acts(command) && !command.effect);
  if (cause.kind !== "check" && shared(failed.words, later.words) < ALIKE) return ANOTHER_WAY;
  if (!remedy && cause.kind !== "check" && shared(failed.words, later.words) < 1) return ANOTHER_WAY;
  if (!remedy) return { kind: "retry", key: keyOf("retry"), failed: own };
  const isShort = remedy.spelling.length <= MOST_CHANGED_WORDS;
  const matters = (word: string): boolean => remedy.lane !== "change" || word.startsWith("-") || word === cause.subject;
  const worked = shortened(remedy, (word) => isShort && matters(word));
  const forced = !!remedy.risk || !!remedy.effect || remedy.files.some(({ action }) => action === "delete");
  return {
    kind: "first",
    key: keyOf("first", worked?.replace(/ …$/, "")),
    failed: own,
    worked,
    forced: forced || remedy.spelling.some((word) => FORCES.test(word)) || undefined,
  };
}

function toolChange({ path, label, input, read }: FailedCall, { kind }: FailureCause, step: Step): Change | undefined {
  if (path === undefined && step.label !== label) return ANOTHER_WAY;
  if (step.path === path && read && step.lane === "change") return { kind: "read", key: keyOf("read") };
  if (step.path === path) return inputOf(step) === input ? { kind: "retry", key: keyOf("retry") } : ANOTHER_WAY;
  if (kind !== "missing-path" || path === undefined || step.path === undefined) return undefined;
  const [failed, worked] = [lastName(path), lastName(step.path)];
  const stemOf = (name: string): string => name.replace(/(?<=.)\.\w+$/, "");
  if (stemOf(failed) !== stemOf(worked)) return undefined;
  // Under a new name, the folder is beside the point: it differs between worktrees.
  const found = failed === worked && step.files[0]?.place === "project" ? step.files[0].path : worked;
  const differs = found !== failed;
  return { kind: "instead", key: keyOf("instead", found), failed, worked: differs ? quotable(found) : undefined };
}

/** How a step got past a failure, if it did. `now` is the step's own cause, if it failed too. */
export function recoveryBy(
  step: Step,
  now: FailureCause | undefined,
  { attempt, cause }: { attempt: FailedCall; cause: FailureCause },
  cwd: string | undefined,
): Recovery | undefined {
  // Most steps are of another tool, or are no shell line.
  if (attempt.command ? step.command === undefined : step.name !== attempt.tool) return undefined;
  // Red tests show that a command which would not start now does.
  const failedOtherwise = now ? now.kind !== "check" || cause.kind === "check" : step.result === "failed";
  if (failedOtherwise && !attempt.command) return undefined;
  if (step.result === "not-run" || step.error === cause.error) return undefined;
  let change: Change | undefined;
  if (attempt.command) {
    const fit = step.commands.map((later, at) =>
      later.words.length === 0 || later.manner === "idle" || step.results[at] === "not-run"
        ? 0
        : likeness(attempt.command!, later, cause),
    );
    const best = fit.reduce((most, one) => Math.max(most, one), 0);
    const at = fit.indexOf(best);
    if (best === 0 || ((failedOtherwise || cause.kind === "check") && step.results[at] !== "passed")) return undefined;
    change = shellChange(attempt, cause, step.commands.slice(0, at), step.commands[at]!, cwd);
  } else change = toolChange(attempt, cause, step);
  return change && { ...change, step: step.number };
}
