import {
  type AndOr,
  type CompoundList,
  type If,
  type ParsedScript,
  type Pipeline,
  parse,
  type Statement,
} from "unbash";
import type { Command } from "../facts.ts";
import type { Location } from "../paths.ts";
import { afterwards, type Exits, either, type Path, pipeInto } from "./flow.ts";
import { CommandReader } from "./simple.ts";
import type { Shell } from "./state.ts";
import { asPosix } from "./windows.ts";
import type { Dialect } from "./wrappers.ts";

/** Shells within shells are followed this deep. */
const DEEPEST = 16;
/** Groups and substitutions are followed this deep, well within the stack. */
const MOST_NESTED = 200;
/** The output of this many commands is followed through a pipe, which keeps a very long one linear. */
const MOST_PIPED = 8;

/** What becomes of an exit code, as bits: it is the whole line's; it is tested, so that `set -e` does not apply. */
const DECIDES = 1;
const TESTED = 2;

type Node = Statement["command"] | CompoundList;

const isCommand = (node: Node | undefined, name: string): boolean =>
  node?.type === "Command" && node.name?.text === name;
const isNegated = ({ prefixes }: Pipeline): boolean =>
  prefixes.filter(({ type }) => type === "Negation").length % 2 === 1;
const anyWay = (path: Path): Exits => ({ passed: path, failed: path });

/**
 * The programs that a shell line runs, in order, each with what must have happened for it to run. Text in a commit
 * message, a comment or a here-document is no command. Loops are read once, and script files not at all.
 */
export function commandsOf(line: string, location: Location, dialect: Dialect = "posix"): Command[] {
  return new LineReader(location).read(line, dialect);
}

/** Follows every path through a line's lists, pipes and conditions. */
class LineReader extends CommandReader {
  #depth = 0;
  #nesting = 0;

  read(line: string, dialect: Dialect): Command[] {
    const { passed } = this.runText(line, dialect, this.shell, undefined);
    for (let known = passed; known; known = known.earlier) this.commands[known.command]!.flow.vouched = known.passed;
    return this.commands;
  }

  protected runText(text: string, dialect: Dialect, shell: Shell, path: Path): Exits {
    if (this.#depth === DEEPEST) return anyWay(path);
    this.#depth++;
    const exits = this.runScript(parse(dialect === "windows" ? asPosix(text) : text), shell, path);
    this.#depth--;
    return exits;
  }

  protected runScript({ commands }: ParsedScript | CompoundList, shell: Shell, path: Path, tested = 0): Exits {
    const outer = this.shell;
    this.shell = shell;
    const { passed, failed } = this.#list(commands, path, (shell.decides ? DECIDES : 0) | tested);
    this.shell = outer;
    return { passed: either(passed, shell.exited.passed), failed: either(failed, shell.exited.failed) };
  }

  #list(statements: readonly Statement[], start: Path, use: number): Exits {
    let exits: Exits = { passed: start, failed: null };
    if (this.#nesting === MOST_NESTED) return exits;
    this.#nesting++;
    let waitsAt: number | undefined;
    for (let at = 0; at < statements.length; at++) {
      const { command, background } = statements[at]!;
      const path = afterwards(exits);
      const first = this.commands.length;
      exits = this.#run(command, path, background ? TESTED : at === statements.length - 1 ? use : use & TESTED);
      if (!background) continue;
      waitsAt ??= statements.findLastIndex((later) => isCommand(later.command, "wait"));
      for (const { flow } of this.commands.slice(first)) flow.background = waitsAt < at;
      exits = { passed: path, failed: null };
    }
    this.#nesting--;
    return exits;
  }

  /** Under `set -e`, a command that fails ends the shell. */
  #run(node: Node, path: Path, use: number): Exits {
    const { shell } = this;
    const isPlain =
      node.type === "Command" || node.type === "Subshell" || (node.type === "Pipeline" && !isNegated(node));
    if (!shell.errexit || use & TESTED || !isPlain) return this.#node(node, path, use);
    const { passed, failed } = this.#node(node, path, shell.decides ? DECIDES : 0);
    shell.exited.failed = either(shell.exited.failed, failed);
    return { passed, failed: null };
  }

  #node(node: Node, path: Path, use: number): Exits {
    switch (node.type) {
      case "Command":
        return this.runSimple(node, path, (use & DECIDES) !== 0);
      case "TestCommand":
      case "ArithmeticCommand":
        return this.runTest(path, (use & DECIDES) !== 0);
      case "Pipeline":
        return this.#pipeline(node, path, use);
      case "AndOr":
        return this.#andOr(node, path, use);
      case "If":
        return this.#conditional(node, path, use);
      case "CompoundList":
        return this.#list(node.commands, path, use);
      case "BraceGroup":
        return this.#list(node.body.commands, path, use);
      case "Subshell":
        return this.runScript(node.body, this.shell.subshell((use & DECIDES) !== 0), path, use & TESTED);
      case "Redirected": {
        const first = this.commands.length;
        const exits = this.#node(node.command, path, use);
        this.redirect(node.redirects, first);
        return exits;
      }
      case "While": {
        const test = this.#run(node.clause, path, TESTED);
        this.#run(node.body, node.kind === "while" ? test.passed : test.failed, use);
        return anyWay(afterwards(test));
      }
      case "For": {
        const [item] = (node.wordlist ?? []).map((word) => this.textOf(word, path));
        if (item !== undefined) this.variables.set(node.name.text, item);
        this.#run(node.body, path, use);
        return anyWay(path);
      }
      case "Case":
        for (const item of node.items) this.#run(item.body, path, use);
        return anyWay(path);
      case "ArithmeticFor":
      case "Select":
      case "Function":
      case "Coproc":
        this.#run(node.body, path, use);
        return anyWay(path);
      default:
        return anyWay(path);
    }
  }

  #pipeline(node: Pipeline, path: Path, use: number): Exits {
    const { commands } = this;
    const { pipefail, location } = this.shell;
    const negated = isNegated(node);
    const first = commands.length;
    let exits: Exits = { passed: path, failed: null };
    for (let at = 0; at < node.commands.length; at++) {
      const part = node.commands[at]!;
      const decides = (use & DECIDES) !== 0 && !negated && (pipefail || at === node.commands.length - 1);
      const sources = commands.slice(first, first + MOST_PIPED);
      const source = at > 0 ? commands.at(-1) : undefined;
      const own =
        part.type === "Command"
          ? this.runSimple(part, path, decides, source)
          : this.#node(part, path, TESTED | +decides);
      if (sources.length > 0) pipeInto(sources, commands.at(-1)!);
      if (!pipefail || at === 0) exits = own;
      else {
        // With pipefail, all parts have passed if the pipe has. If it has failed, any part may have.
        const latest = own.passed === path ? undefined : own.passed;
        exits = {
          passed: latest && exits.passed !== null ? { ...latest, earlier: exits.passed } : exits.passed,
          failed: path,
        };
      }
    }
    this.shell.location = location;
    return negated ? { passed: exits.failed, failed: exits.passed } : exits;
  }

  #andOr({ commands: parts, operators }: AndOr, path: Path, use: number): Exits {
    const lastOr = operators.lastIndexOf("||");
    // In `a || exit 1` and `a || { …; exit 1; }`, a failure of `a` is still the line's.
    const last = parts.at(-1)!;
    const final = last.type === "BraceGroup" ? last.body.commands.at(-1)?.command : last;
    const handsOn = lastOr === operators.length - 1 && isCommand(final, "exit") && this.shell.decides;
    const first = this.commands.length;
    let exits: Exits = { passed: path, failed: null };
    for (let at = 0; at < parts.length; at++) {
      const isOr = at > 0 && operators[at - 1] === "||";
      const decides = at > lastOr ? use & DECIDES : +handsOn;
      const tested = at < parts.length - 1 ? TESTED : use & TESTED;
      const next = this.commands.length;
      const own = this.#run(parts[at]!, isOr ? exits.failed : exits.passed, decides | tested);
      if (isOr && next < this.commands.length) this.commands[next]!.flow.fallbackFrom = first;
      // In `cd a && b || c`, what leads to `c` is taken to be a failure of `b`.
      exits = isOr
        ? { passed: either(exits.passed, own.passed), failed: own.failed }
        : {
            passed: own.passed,
            failed: isCommand(parts[at - 1], "cd") && at === 1 ? own.failed : either(exits.failed, own.failed),
          };
    }
    return exits;
  }

  #conditional(node: If, start: Path, use: number): Exits {
    const ends: Exits[] = [];
    let path = start;
    for (const branch of [node, ...node.elif]) {
      const test = this.#run(branch.clause, path, TESTED);
      ends.push(this.#run(branch.then, test.passed, use));
      path = test.failed;
    }
    ends.push(node.else ? this.#run(node.else, path, use) : { passed: path, failed: null });
    return ends.reduce((a, b) => ({ passed: either(a.passed, b.passed), failed: either(a.failed, b.failed) }));
  }
}
