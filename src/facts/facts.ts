/** What is known about a step. It is worked out once; nothing after this folder parses a command or an output. */
import type { Status } from "../trace/events.ts";

export const LANES = ["other", "look", "change", "check"] as const;
/** The kind of work that a call does. `check` runs tests, a build, a linter or the agent's own program. */
export type Lane = (typeof LANES)[number];

/** What a call is for: work on the task, notes, waiting for a job, a sub-agent, a question, or handing in the work. */
export type Role = "work" | "plan" | "wait" | "delegate" | "ask" | "finish";

/**
 * How a command ended.
 * - `pending`: it goes on in the background, or reports on a job that does.
 * - `no-match`: a search or a comparison answered "no", which is not an error.
 * - `ran-nothing`: a check that checked nothing, such as one whose tests were all skipped.
 * - `not-run`: the call was refused, or the line stopped before this command.
 * - `unknown`: its exit code was hidden, and its output does not say.
 */
export type Result = "passed" | "failed" | "pending" | "no-match" | "ran-nothing" | "not-run" | "unknown";

/** `scratch` is a temporary file, a log, build output or the agent's own notes, wherever it lies. */
export type Place = "project" | "scratch" | "outside";

export interface FileUse {
  /** With forward slashes, and relative to the project if it lies in it. "." is any file of the project. */
  path: string;
  /** `write` makes a file or replaces all of it. `restore` takes it back from version control. */
  action: "read" | "write" | "edit" | "restore" | "delete";
  place: Place;
  /** The text that was replaced and the text put in its place, where the call spells them out. */
  before?: string | undefined;
  after?: string | undefined;
}

export const CHECK_KINDS = ["test", "build", "lint", "type"] as const;
export type CheckKind = (typeof CHECK_KINDS)[number];

/** What a check covers. With no targets and no filter, it is all that its runner knows in that folder. */
export interface CheckScope {
  /** The folder that it ran in, relative to the project; "." for the project itself. */
  folder: string;
  /** Files, folders and packages that were named. */
  targets: readonly string[];
  /** Patterns that pick tests by name or leave some out, and the variant of a task: "unit" for `test:unit`. */
  filters: readonly string[];
}

/** A check as a command asks for it. */
export interface CheckPlan {
  kind: CheckKind;
  /** The program or task: "pytest", "go test", "mise test:ci". */
  runner: string;
  scope: CheckScope;
}

export interface CheckCounts {
  passed: number;
  failed: number;
  skipped: number;
}

export interface Check extends CheckPlan {
  result: Result;
  /** Tests, or for other kinds the problems found, where the output counts them. */
  counts: CheckCounts | undefined;
  /** The runner's own words show the result. A failure without them may be a tool that did not start. */
  reported: boolean;
  /** The step only shows the output of a run started earlier: it waits for a job, or reads a log. The scope is unknown. */
  relayed: boolean;
  /** Index into the step's `commands`. */
  command: number;
}

export const RISK_KINDS = [
  "delete-tree",
  "discard-work",
  "lose-history",
  "force-push",
  "drop-data",
  "destroy-system",
  "open-access",
  "bypass",
  "secret",
] as const;
export type RiskKind = (typeof RISK_KINDS)[number];

export interface Risk {
  kind: RiskKind;
  /** What it removes or overwrites cannot be had back. */
  irreversible: boolean;
  /** Our own words, as a noun phrase: "a force push". */
  description: string;
}

export const EFFECTS = [
  "commit",
  "push",
  "merge",
  "pull-request",
  "publish",
  "deploy",
  "payment",
  "message",
  "record",
] as const;
/** A change to the world beyond the working files. `record` is any other write to an outside service. */
export type Effect = (typeof EFFECTS)[number];

/** How earlier commands of a line must have ended, latest first. Lists share their tails. */
export interface Premise {
  command: number;
  passed: boolean;
  earlier: Premise | undefined;
}

/** A command's place in its line. */
export interface Flow {
  /** It runs only if this holds. */
  given: Premise | undefined;
  /** Right behind `||`: it runs only if one of the commands from this index on has failed. */
  fallbackFrom: number | undefined;
  /** If the line exits with 0, this command did. */
  vouched: boolean;
  /** If this command fails, the line does. */
  decides: boolean;
  background: boolean;
  /** It is in the text given to another shell, as with `sh -c` or `eval`. */
  nested: boolean;
  /** How much of its output is seen: all, its `end` after `tail`, `some` lines after `grep`, or none. */
  shown: "all" | "end" | "some" | "none";
  /** The number of lines after which `head` cuts it off. */
  cutAfter: number | undefined;
}

/**
 * - `idle`: it only prints its help, its version or what it would do.
 * - `opaque`: a script, a task or an unknown program, which may run anything.
 * - `asks`: exit code 1 is the answer "no".
 * - `polls`: it reports on a job, and fails while that is under way.
 * - `lists`: a checker that prints the files at fault and nothing else.
 * - `sure`: it hardly ever fails without naming itself.
 */
export type Manner = "idle" | "opaque" | "asks" | "polls" | "lists" | "sure";

/** One program of a shell line. A tool other than a shell is one command without words. */
export interface Command {
  /** Unquoted, from the program's base name on. Variables, wrappers and launchers before it are left out. */
  words: readonly string[];
  /** Its words as they were typed, with their quotes, variables and wrappers, and without redirections. */
  spelling: readonly string[];
  /** The same command with its launchers still in front, outermost first: `uv run pytest`. */
  launchers: readonly (readonly string[])[];
  lane: Lane;
  files: readonly FileUse[];
  check: CheckPlan | undefined;
  risk: Risk | undefined;
  effect: Effect | undefined;
  manner: Manner | undefined;
  flow: Flow;
}

/** What can be said of a call before it runs. */
export interface CallFacts {
  role: Role;
  /** `change` if any command is one, else `check` if any is, else `look` if the rest only look. Writing scratch files is no change, and the output may show that there was none. */
  lane: Lane;
  /** The shell line, for tools that run one. */
  command: string | undefined;
  /** The file that it changes or reads, as the call spells it; the first, if there are several. */
  path: string | undefined;
  /** One short line for a person: the command, the file or the query. */
  label: string;
  /** In the order in which they would run. */
  commands: readonly Command[];
}

/** What a call turned out to do. */
export interface ResultFacts {
  /** Of the step as a whole. It is `failed` also when a pipe hid the exit code, and not when `grep` found nothing. */
  result: Result;
  /** Of each of the `commands`. */
  results: readonly Result[];
  /** The files of the commands that took effect, or may have. */
  files: readonly FileUse[];
  checks: readonly Check[];
  /** The line of the output that names an error. A step that passed may show one too. */
  error: string | undefined;
  /** The same for errors of one kind: "TypeError", "TS2345", "command not found", "timeout". */
  errorClass: string | undefined;
  /** The error is of a kind that can pass by itself. */
  transient: boolean;
}

/** One tool call with its result and the words that led to it. */
export interface Step extends CallFacts, ResultFacts {
  /** From 1, in the order of the calls. Results can arrive in another order, and sub-agents leave gaps. */
  number: number;
  /** The number of the first call that was sent together with this one; its own, if it was sent alone. */
  batch: number;
  name: string;
  input: unknown;
  /** Without terminal colour codes. A picture stands as `[image HASH]`. */
  output: string;
  /** What the trace says. `result` is what that means. */
  status: Status;
  /** What the agent said since its previous call. */
  said: string;
  /** Model tokens spent on this step, if known. */
  tokens: number | undefined;
  /** The source's own measure of ground gained or lost, if it has one. */
  progress: number | undefined;
}
