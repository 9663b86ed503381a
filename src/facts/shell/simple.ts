import type { ParsedScript, Redirection, Command as SimpleNode, Word } from "unbash";
import { addFile } from "../command.ts";
import type { Command } from "../facts.ts";
import { fileUse, type Location, movedTo } from "../paths.ts";
import { describeProgram, isKnownProgram } from "../programs/describe.ts";
import { operandsOf, skipOptions, valuesOf } from "./arguments.ts";
import { type Exits, exitsOf, newFlow, type Path } from "./flow.ts";
import { baseNameOf, GLOBAL_OPTIONS, tableName } from "./names.ts";
import { Shell } from "./state.ts";
import { type Expander, partsText, wordText } from "./words.ts";
import { type Dialect, unwrap } from "./wrappers.ts";

/** Wrappers within wrappers are followed this deep. */
const MOST_WRAPPERS = 12;
/** And substitutions this deep, since each level is parsed anew. */
const MOST_SUBSTITUTIONS = 5;
const RUNS_PACKAGES = new Set(["npm", "npx", "pnpm", "yarn", "bun", "bunx", "node", "tsx"]);
const SHELLS = new Set(["sh", "bash", "zsh", "dash", "ksh"]);

/** Reads simple commands: their words, wrappers and redirections. What joins them is the subclass's job. */
export abstract class CommandReader implements Expander {
  readonly commands: Command[] = [];
  readonly variables = new Map<string, string>();
  protected shell: Shell;
  /** What holds where the present word stands. */
  #path: Path;
  #substitutions = 0;

  constructor(location: Location) {
    this.shell = new Shell(location, true);
  }

  protected abstract runText(text: string, dialect: Dialect, shell: Shell, path: Path): Exits;
  protected abstract runScript(script: ParsedScript, shell: Shell, path: Path): Exits;

  substitute(script: ParsedScript): void {
    if (this.#substitutions === MOST_SUBSTITUTIONS) return;
    const [first, path] = [this.commands.length, this.#path];
    const shell = this.shell.subshell(false);
    shell.errexit = false;
    this.#substitutions++;
    this.runScript(script, shell, path);
    this.#substitutions--;
    this.#path = path;
    this.#hideOutput(first);
  }

  protected textOf(word: Word, path: Path): string {
    this.#path = path;
    return wordText(word, this);
  }

  /** `source` is the command that is piped into it. */
  protected runSimple({ name, prefix, suffix }: SimpleNode, path: Path, decides: boolean, source?: Command): Exits {
    const words = name ? [baseNameOf(this.textOf(name, path))] : [];
    const redirects: Redirection[] = [];
    let input =
      source?.words[0] === "echo" || source?.words[0] === "printf" ? source.words.slice(1).join(" ") : undefined;
    this.#path = path;
    for (const item of prefix.length > 0 ? [...prefix, ...suffix] : suffix) {
      if (item.type === "Word") words.push(wordText(item, this));
      else if (item.type === "Assignment") {
        const value = item.value.type === "Word" ? wordText(item.value, this) : "";
        const isDeclared = name !== undefined && item.pos > name.pos;
        if (isDeclared) words.push(`${item.name}=${value}`);
        if (isDeclared || !name) this.variables.set(item.name, value);
      } else if (item.type === "HereDoc") input = item.body.parts ? partsText(item.body.parts, this) : item.body.text;
      else if (item.type === "HereString") input = item.target && wordText(item.target, this);
      else redirects.push(item);
    }
    if (words.length === 0 && redirects.length === 0) return { passed: path, failed: null };
    const first = this.commands.length;
    const exits = this.#runWords(words.length > 0 ? words : [":"], path, decides, input, source);
    const spelling = spellingOf(prefix, name, suffix);
    for (let at = first; at < this.commands.length; at++) {
      // The commands of an inner script have their own.
      if (this.commands[at]!.spelling.length === 0) this.commands[at]!.spelling = spelling;
    }
    this.redirect(redirects, first, input);
    return exits;
  }

  /** `[[ … ]]` and `(( … ))` ask a question, as `[` does. */
  protected runTest(path: Path, decides: boolean): Exits {
    return this.#runWords(["["], path, decides);
  }

  #runWords(given: string[], path: Path, decides: boolean, input?: string, source?: Command): Exits {
    let words = given;
    let { launchers, location } = this.shell;
    const runInner = (text: string, dialect: Dialect, options: readonly string[]): Exits => {
      const shell = new Shell(location, decides);
      shell.launchers = launchers;
      shell.setOptions(options);
      const first = this.commands.length;
      const exits = this.runText(text, dialect, shell, path);
      for (let at = first; at < this.commands.length; at++) this.commands[at]!.flow.nested = true;
      return exits;
    };
    for (let depth = 0; depth < MOST_WRAPPERS; depth++) {
      const name = tableName(words[0]!);
      const wrapped = unwrap(name, words);
      const inner = wrapped?.inner ?? launchedProgram(name, words);
      location = locationFor(name, words, location);
      if (!inner) break;
      if (!wrapped?.wrapper.plain) launchers = [...launchers, words];
      if (name === "xargs" && !inner.includes("{}")) inner.push("{}");
      const dialect = wrapped?.wrapper.script;
      if (dialect) {
        const text = wrapped.wrapper.after && dialect === "posix" ? inner[0]! : inner.join(" ");
        return runInner(text, dialect, SHELLS.has(name) ? words.slice(0, -inner.length) : []);
      }
      words = inner;
    }
    const program = words[0]!;
    if (
      input !== undefined &&
      (program === "ssh" || (SHELLS.has(program) && operandsOf(words, "-o -euo -eo").length === 1))
    ) {
      if (program === "ssh") launchers = [...launchers, words];
      return runInner(input, "posix", words);
    }
    if (source && words.includes("{}")) words = withFound(words, source.words);
    const index =
      this.commands.push(describeProgram(words, launchers, input, location, newFlow(path ?? undefined, decides))) - 1;
    const exec = program === "find" ? words.findIndex((word) => /^-(?:exec|ok)(?:dir)?$/.test(word)) : -1;
    const run =
      exec < 0 ? [] : words.slice(exec + 1, words.findLastIndex((word) => word === ";" || word === "+") >>> 0);
    if (run.length > 0 && !run.includes("find")) this.#runWords(withFound(run, words), path, false);
    return this.shell.obey(words, path) ?? exitsOf(index, path);
  }

  #hideOutput(first: number): void {
    for (let at = first; at < this.commands.length; at++) this.commands[at]!.flow.shown = "none";
  }

  /** Gives the files of some redirections to the last command, and hides the output of all from `first` on. */
  protected redirect(redirects: readonly Redirection[], first: number, input?: string): void {
    const command = this.commands.at(-1);
    if (!command || redirects.length === 0) return;
    const [program, ...args] = command.words;
    const text = program === "cat" ? input : program === "echo" ? args.join(" ") : undefined;
    for (const item of redirects) {
      if (item.type !== "Redirect" || !item.target || item.operator.endsWith("&")) continue;
      const target = wordText(item.target, this);
      const action = item.operator === "<" ? "read" : item.operator.endsWith(">>") ? "edit" : "write";
      const isErrors = item.descriptor?.type === "FileDescriptor" && item.descriptor.value === 2;
      if (action !== "read" && !isErrors) this.#hideOutput(first);
      // With its errors silenced, a look is a question: is the file there?
      if (isErrors && target === "/dev/null" && command.lane === "look") command.manner ??= "asks";
      if (target.startsWith("/dev/")) continue;
      const file = fileUse(action, target, this.shell.location, undefined, text);
      // Keeping the output of a check is no change to the work.
      if (action !== "read" && (command.check || isErrors)) file.place = "scratch";
      addFile(command, file);
    }
  }
}

function spellingOf(prefix: SimpleNode["prefix"], name: Word | undefined, suffix: SimpleNode["suffix"]): string[] {
  const words: string[] = [];
  for (const item of prefix) if (item.type === "Assignment") words.push(item.text);
  if (name) words.push(name.text);
  for (const item of suffix) if (item.type === "Word" || item.type === "Assignment") words.push(item.text);
  return words;
}

/** `pnpm vitest` runs vitest, and `some-tool -- pytest` most likely runs pytest. */
function launchedProgram(name: string, words: readonly string[]): string[] | undefined {
  let at = isKnownProgram(name) ? 0 : words.indexOf("--") + 1;
  if (name === "pnpm" || name === "yarn" || name === "bun") {
    at = skipOptions(words, 1, GLOBAL_OPTIONS.get(name)!.valued);
    if (words[at] === "run") at++;
    // A task that sets up an environment takes a command: `pnpm with-env pnpm build`.
    if (RUNS_PACKAGES.has(words[at + 1]!) && !isKnownProgram(words[at]!, "installed") && /env/.test(words[at]!))
      return words.slice(at + 1);
  }
  return at > 0 && at < words.length && isKnownProgram(words[at]!, "installed") ? words.slice(at) : undefined;
}

/** Puts a pattern for what `find` finds in the place of `{}`. From any other source, it may be any file. */
function withFound(words: readonly string[], source: readonly string[]): string[] {
  const found = source[0] === "find" ? `${source[1]}/${valuesOf(source, "-name -iname")[0] ?? "*"}` : ".";
  return words.map((word) => (word === "{}" ? found : word));
}

function locationFor(name: string, words: readonly string[], location: Location): Location {
  const options = GLOBAL_OPTIONS.get(name);
  if (!options?.folder) return location;
  const own = name === "git" ? words.slice(0, skipOptions(words, 1, options.valued)) : words;
  const [folder] = valuesOf(own, options.folder);
  return folder === undefined ? location : movedTo(folder, location);
}
