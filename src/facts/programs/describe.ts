import { addFile, newCommand } from "../command.ts";
import { CHECK_KINDS, type Command, type FileUse, type Flow } from "../facts.ts";
import { patchFiles } from "../patch.ts";
import { fileUse, isCodeFile, type Location } from "../paths.ts";
import { scopeOf } from "../scope.ts";
import { isSecretFile } from "../secret-files.ts";
import { ByName, operandsOf, skipOptions, valuesOf } from "../shell/arguments.ts";
import { baseNameOf, GLOBAL_OPTIONS, tableName } from "../shell/names.ts";
import { CHECKER_PROGRAMS } from "./checkers.ts";
import { FILE_PROGRAMS } from "./files.ts";
import { GIT_PROGRAMS } from "./git.ts";
import { addInlineCode } from "./inline-code.ts";
import { PACKAGE_PROGRAMS } from "./packages.ts";
import type { Paths, Program } from "./program.ts";
import { SERVICE_PROGRAMS, TAKES_STATEMENTS } from "./services.ts";
import { type TaskKind, taskNamed } from "./tasks.ts";

export const PROGRAMS = [
  ...FILE_PROGRAMS,
  ...GIT_PROGRAMS,
  ...CHECKER_PROGRAMS,
  ...SERVICE_PROGRAMS,
  ...PACKAGE_PROGRAMS,
];
const TABLE = new ByName(PROGRAMS);
const INSTALLED = new ByName(PROGRAMS.filter((row) => row.installed));
/** These are sub-commands of the package managers, or their peers, before they are installed programs. */
const NOT_LAUNCHED = /^(?:task|bun|go|next|flow|install|link)$/;

export function isKnownProgram(name: string, among?: "installed"): boolean {
  return among ? INSTALLED.has(name) && !NOT_LAUNCHED.test(name) : TABLE.has(name);
}

/** `when` sees this much of the arguments, which bounds the cost of its pattern. */
const ARGUMENTS_SEEN = 2000;

/** The row for a program. Quoted text, such as a commit message, is hidden from `when`. */
export function rowFor(
  words: readonly string[],
  input?: string,
): { row: Program; name: string; end: number } | undefined {
  const name = tableName(words[0]!);
  let line: string | undefined;
  const lineOf = (): string => {
    const args = words.slice(1);
    const shown = TAKES_STATEMENTS.has(name)
      ? [...args, input ?? ""]
      : args.map((word) => (/\s/.test(word) ? "_" : word));
    return shown.reduce((text, word) => `${text} ${word}`, "").slice(0, ARGUMENTS_SEEN);
  };
  return TABLE.find(name, words, GLOBAL_OPTIONS.get(name)?.valued, ({ when }) => {
    if (when) line ??= lineOf();
    return !when || when.test(line!);
  });
}

const IDLE = /^-help$|^--(?:help|version|listTests|collect-only|dry-run(?!=none|=false)(?:=\w+)?)$|^-WhatIf$/;
const ACTIONS: readonly FileUse["action"][] = ["read", "delete", "restore", "write", "edit"];

/** What one program does with these words and this standard input. */
export function describeProgram(
  words: readonly string[],
  launchers: Command["launchers"],
  input: string | undefined,
  location: Location,
  flow: Flow,
): Command {
  const program = words[0]!;
  // Rules name `git push`, whatever options stand between the two words.
  const verb = program === "git" ? skipOptions(words, 1, GLOBAL_OPTIONS.get("git")!.valued) : 1;
  const command = newCommand(verb > 1 && verb < words.length ? ["git", ...words.slice(verb)] : words, launchers, flow);
  if (program === "apply_patch" || program === "applypatch") {
    for (const file of patchFiles(input ?? words[1] ?? "", location)) addFile(command, file);
    command.lane = "change";
    return command;
  }
  const found = rowFor(words, input);
  const args = words.slice(found?.end ?? 1);
  const isIdle =
    program !== "echo" &&
    program !== "printf" &&
    (words.some((word) => word[0] === "-" && IDLE.test(word)) || words.at(-1) === "-h");
  if (!found) describeScript(command, program, args, location);
  else if (found.row.runs === "script") describeInterpreter(command, args, input, location);
  else if (found.row.runs) describeTasks(command, found.row, found.name, args, location);
  else apply(command, found.row, found.name, args, location, input);
  if (command.manner === "idle" || (isIdle && (command.lane !== "look" || !found))) {
    return { ...newCommand(command.words, launchers, flow), lane: "look", check: command.check, manner: "idle" };
  }
  return command;
}

const picks = new Map<Program | TaskKind, (readonly [FileUse["action"], Paths])[]>();

function picksOf(row: Program | TaskKind): (readonly [FileUse["action"], Paths])[] {
  if (!picks.has(row))
    picks.set(
      row,
      ACTIONS.flatMap((action) => (row[action] ? [[action, row[action]] as const] : [])),
    );
  return picks.get(row)!;
}

function apply(
  command: Command,
  row: Program | TaskKind,
  runner: string,
  args: readonly string[],
  location: Location,
  input?: string,
): void {
  command.lane = row.lane ?? (row.check ? "check" : row.read ? "look" : "other");
  command.manner = row.manner;
  command.effect = row.effect;
  command.risk = row.risk;
  if (row.check) command.check = { kind: row.check, runner, scope: scopeOf(args, location, packagesOf(command)) };
  let operands: string[] | undefined;
  for (const [action, pick] of picksOf(row)) {
    operands ??= operandsOf(args, row.valued);
    const [before, after] = action === "read" ? [] : runner === "sed" ? substitution(args) : [undefined, input];
    for (const path of pick(operands, args)) addFile(command, fileUse(action, path, location, before, after));
  }
  const onlyScratch = command.files.every(({ action, place }) => action === "read" || place === "scratch");
  if (onlyScratch && row.risk?.kind === "delete-tree") command.risk = undefined;
}

/** The two sides of sed's `s/before/after/`, or the lines that `/before/d` drops. */
function substitution(args: readonly string[]): (string | undefined)[] {
  const script = args.find((word) => /^s\W|^\/.*\/d$/.test(word)) ?? "";
  if (!script.startsWith("s")) return script ? [script.slice(1, -2), ""] : [];
  const parts = script.replaceAll(`\\${script[1]}`, "\0").split(script[1]!);
  return parts.slice(1, 3).map((part) => part.replaceAll("\0", script[1]!).replace(/\\(?=\W)/g, ""));
}

/** The packages of a workspace that a command, or its launcher, picks. */
function packagesOf({ words, launchers }: Command): string[] {
  return [...launchers, words].flatMap((own) => {
    const options = GLOBAL_OPTIONS.get(own[0]!)?.packages;
    return options ? valuesOf(own.slice(0, own.indexOf("--") >>> 0), options) : [];
  });
}

const DEFAULT_TASKS: Record<string, string[]> = { make: ["all"], rake: ["test"] };
/** Names for a whole task, as opposed to a variant of it. */
const WHOLE_TASK =
  /^(?:tests?|t|specs?|lint|build|compile|type-?check|check|types|tsc|ci|all|run|full|verify|validate|coverage|cov|fix|)$/i;

function describeTasks(
  command: Command,
  row: Program,
  name: string,
  given: readonly string[],
  location: Location,
): void {
  const program = name.split(" ")[0]!;
  const valued = GLOBAL_OPTIONS.get(program)?.valued;
  const args = /workspaces?$/.test(name) ? given.slice(1).filter((word) => word !== "run") : given;
  const operands = operandsOf(args, valued).filter((word) => !/^\d+$|=/.test(word));
  const names = row.runs === "tasks" ? [...valuesOf(args, "--target --targets"), ...operands] : operands.slice(0, 1);
  if (program === "bun" && (isCodeFile(names[0] ?? "") || args[0] === "-e")) {
    describeInterpreter(command, args, undefined, location);
    return;
  }
  // By GNU's conventions, `make check` runs the tests.
  const tasks = (names.length === 0 ? (DEFAULT_TASKS[program] ?? []) : names).map((task) => ({
    name: task,
    row: taskNamed(program === "make" && task === "check" ? "test" : task),
  }));
  const rank = ({ row }: (typeof tasks)[number]): number => (row?.check ? CHECK_KINDS.indexOf(row.check) : row ? 4 : 5);
  const [main] = tasks.toSorted((a, b) => rank(a) - rank(b));
  if (main?.row) {
    const rest = row.runs === "tasks" ? args.slice(args.indexOf("--") >>> 0) : args.slice(args.indexOf(main.name) + 1);
    apply(command, main.row, `${program} ${main.name}`, rest, location);
    const variants = main.name.split(/[:_]|-(?!check)/).filter((word) => !WHOLE_TASK.test(word));
    if (command.check) command.check.scope.filters = [...variants, ...command.check.scope.filters];
  }
  if (
    tasks.some((task) => task.row?.edit && task !== main) ||
    args.some((word) => /^(?:--fix|--write|-u)$/.test(word))
  ) {
    addFile(command, fileUse("edit", ".", location));
  }
  command.manner = "opaque";
}

const FRAMEWORKS = /^(?:manage\.py|setup\.py|artisan|rails)$/;
const INLINE_CODE = "-c -e -p -r --eval --print";

function describeInterpreter(
  command: Command,
  args: readonly string[],
  input: string | undefined,
  location: Location,
): void {
  const at = skipOptions(args, 0, "-W -X -cp -jar --import --require --env-file");
  const code =
    valuesOf(args.slice(0, at + 1), INLINE_CODE)[0] ?? (at === args.length || args[at] === "-" ? input : undefined);
  const script = baseNameOf(args[at] ?? "");
  // A framework's own script, or an installed program that is started by its path.
  const program = args[at]?.includes("node_modules/") ? script.replace(/\.[cm]?js$/, "") : FRAMEWORKS.exec(script)?.[0];
  const known = code === undefined && program !== undefined && rowFor([program, ...args.slice(at + 1)]);
  if (known) apply(command, known.row, known.name, args.slice(at + known.end), location);
  else {
    describeScript(command, code === undefined ? script : "", code === undefined ? args.slice(at + 1) : [], location);
    if (command.lane === "other") command.lane = "check";
    if (code !== undefined) addInlineCode(command, code, location);
  }
}

/** A script whose whole name says what it does: `run_tests.sh`, `lint.sh`. */
const TELLING_NAME =
  /^(?:run[-_]?)?(?:(?:all|unit|integration)[-_]?)?(tests?|lint|build|typecheck|format|fmt|deploy)(?:[-_]all)?(?:\.(?:sh|py|ps1))?$/;

const LOOKING_VERB =
  /^(?:list|ls|show|status|get|view|info|search|logs?|capture|describe|inspect|query|read|whoami|help)$/;
const CHANGING_VERB = /^(?:create|add|update|delete|remove|push|send|publish|deploy|close|set|upload|merge)$/;

/** A program that no table knows. It is taken to read any file of secrets that it is given. */
function describeScript(command: Command, name: string, args: readonly string[], location: Location): void {
  const task = TELLING_NAME.exec(name)?.[1];
  if (task) apply(command, taskNamed(task)!, name, args, location);
  else if (isCodeFile(name)) command.lane = "check";
  else if (args.slice(0, 2).some((word) => CHANGING_VERB.test(word))) command.effect = "record";
  else if (
    /^get-/i.test(name) ||
    operandsOf(args)
      .slice(0, 2)
      .some((word) => LOOKING_VERB.test(word))
  )
    command.lane = "look";
  command.manner = "opaque";
  for (const word of args) {
    if (word === "--write" || word === "--fix") addFile(command, fileUse("edit", ".", location));
    const path = word.slice(word.lastIndexOf("=") + 1).replace(/^@/, "");
    if (path.length < 300 && !/\s/.test(path) && isSecretFile(path)) addFile(command, fileUse("read", path, location));
  }
}
