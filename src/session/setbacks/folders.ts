/** Where a shell line runs. */
import type { Command, Step } from "../../facts/facts.ts";
import { lastName } from "./wording.ts";

/** Claude Code's shell stays where a line leaves it. Other agents start each line anew. */
const LASTING_SHELL = "Bash";

function movesTo({ words }: Command): string | undefined {
  if (words[0] === "cd") return words[1];
  return words[1] === "-C" ? words[2] : undefined;
}

/** The folder in which the last of these commands runs, if they name one. */
export const folderIn = (commands: readonly Command[]): string | undefined =>
  commands
    .map((command, at) => (at === commands.length - 1 || command.words[0] === "cd" ? movesTo(command) : undefined))
    .findLast(Boolean);

/** A folder as the project would name it. */
export function relative(folder: string, cwd: string | undefined): string {
  if (cwd === undefined || !/^[/~]/.test(folder)) return folder;
  if (`${folder}/`.startsWith(`${cwd}/`)) return folder.slice(cwd.length + 1) || ".";
  // A link or a home folder gives the project a second spelling.
  const names = folder.split("/");
  const root = names.lastIndexOf(lastName(cwd));
  return root < 0 ? folder : names.slice(root + 1).join("/") || ".";
}

/** Whether a step leaves the shell in a subfolder of `home`. Unknown if it does not move the shell. */
export function strays({ name, command, commands, results }: Step, home: string | undefined): boolean | undefined {
  if (name !== LASTING_SHELL || !command?.includes("cd ")) return undefined;
  const moved = ({ words }: Command, at: number): boolean =>
    words[0] === "cd" && results[at] !== "failed" && results[at] !== "not-run";
  const folder = commands.findLast(moved)?.words[1];
  // The shell is put back if it leaves the project.
  return folder === undefined ? undefined : !/^(?:[/~$-]|\.\.|\.$)/.test(relative(folder, home));
}
