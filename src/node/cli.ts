#!/usr/bin/env node
import { existsSync } from "node:fs";
import { Command, CommanderError } from "commander";
import { version } from "../../package.json";
import { InputError } from "../trace/input-error.ts";
import { EXIT } from "./cli/exit.ts";
import { warn } from "./cli/terminal.ts";
import { cacheCompiledCode } from "./input/tune-v8.ts";
import { explainFileError } from "./store/file-errors.ts";
import { packagePath } from "./store/package-path.ts";

cacheCompiledCode();

/** Says what is wrong with the user's input or disk. Anything else is a bug, and keeps its stack. */
function explain(error: unknown): void {
  const message = error instanceof InputError ? error.message : explainFileError(error);
  if (message === undefined) throw error;
  warn(message);
  process.exitCode = EXIT.badInput;
}

process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // A closed pipe, as in `driftwatch analyze … | head`, is the reader's choice and not a fault.
  if (error.code !== "EPIPE") explain(error);
  process.exit();
});

const EXAMPLES = `
Examples:
  driftwatch                             watch the agents on this machine
  driftwatch run.jsonl                   open a trace in the dashboard
  driftwatch analyze ~/.claude/projects  which sessions got stuck, and where
  driftwatch report                      what keeps going wrong, at what cost
  driftwatch review run.jsonl            does its last word match its steps?
  driftwatch run --demo                  a scripted agent under the Monitor

Exit codes: 0 fine, 1 a check failed, 2 bad input, 3 undecided.`;

/** The commands as the help lists them. Each is defined by the file of its name in `cli/commands/`. */
const GROUPS = {
  "Watch running agents:": ["serve", "hooks", "doctor", "rules", "service"],
  "Look back at sessions:": ["analyze", "review", "report", "search", "export", "receipt", "forget"],
  "Judge and tune:": ["gate", "compare", "train"],
  "Run an agent:": ["run", "task"],
  "For a team:": ["forward", "token"],
};
const NAMES = Object.values(GROUPS).flat();
const modules = import.meta.glob<{ define(command: Command): void }>("./cli/commands/*.ts");

const program = new Command("driftwatch")
  .description("Tells you when your LLM agent is going off the rails. With no command, serves the dashboard.")
  .version(version, "--version", "print the version")
  .helpOption("-h, --help", "show this help")
  .commandsGroup("Help:")
  .helpCommand("help [command]", "Show a command's options")
  .configureHelp({ subcommandTerm: (command) => command.name() })
  .addHelpText("after", () => `${EXAMPLES}\n\nThe manual is in ${packagePath("docs")}`)
  .showHelpAfterError("(--help shows the usage)")
  .exitOverride();

const args = process.argv.slice(2);
const [first = ""] = args;
// A bare word that names no file is a mistyped command. With no default command, commander suggests the right one.
const isMistyped = /^[a-z]+$/.test(first) && first !== "help" && !NAMES.includes(first) && !existsSync(first);
const needsAll = isMistyped || args.some((arg) => ["help", "--help", "-h"].includes(arg));
// Only the command that was asked for is loaded: hooks and the task driver start hundreds of times a session.
const wanted = NAMES.includes(first) ? [first] : needsAll ? NAMES : ["serve"];
for (const [group, names] of Object.entries(GROUPS)) {
  for (const name of names.filter((one) => wanted.includes(one))) {
    const { define } = await modules[`./cli/commands/${name}.ts`]!();
    define(program.command(name, { isDefault: name === "serve" && !isMistyped }).helpGroup(group));
  }
}

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.fine : EXIT.badInput;
  else explain(error);
}
