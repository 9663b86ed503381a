#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { version } from "../../package.json";
import { InputError } from "../trace/input-error.ts";
import { EXIT } from "./cli/exit.ts";
import { explainFileError } from "./store/file-errors.ts";
import { packagePath } from "./store/package-path.ts";

/** Says what is wrong with the user's input or disk. Anything else is a bug, and keeps its stack. */
function explain(error: unknown): void {
  const message = error instanceof InputError ? error.message : explainFileError(error);
  if (message === undefined) throw error;
  console.error(`driftwatch: ${message}`);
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
  driftwatch review run.jsonl            does its last word match its steps?
  driftwatch run --demo                  a scripted agent under the Monitor

Exit codes: 0 fine, 1 a check failed, 2 bad input, 3 undecided.`;

/** Each file in `cli/commands/` defines the command of its name; `serve` is the default. */
const commands = import.meta.glob<{ define(command: Command): void }>("./cli/commands/*.ts");

const program = new Command("driftwatch")
  .description("Tells you when your LLM agent is going off the rails. With no command, serves the dashboard.")
  .version(version, "--version", "print the version")
  .helpOption("-h, --help", "show this help")
  .helpCommand("help [command]", "show a command's help")
  .addHelpText("after", () => `${EXAMPLES}\n\nThe manual is in ${packagePath("docs")}`)
  .showHelpAfterError("(--help shows the usage)")
  .exitOverride();

// Only the command that was asked for is loaded: hooks and the task driver start hundreds of times a session.
const args = process.argv.slice(2);
const listsAll = args.some((arg) => ["help", "--help", "-h"].includes(arg));
const named = `./cli/commands/${args[0]}.ts`;
const asked = named in commands ? named : listsAll ? undefined : "./cli/commands/serve.ts";
for (const [file, load] of Object.entries(commands)) {
  if (file !== (asked ?? file)) continue;
  const name = file.slice("./cli/commands/".length, -".ts".length);
  (await load()).define(program.command(name, { isDefault: name === "serve" }));
}

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.fine : EXIT.badInput;
  else explain(error);
}
