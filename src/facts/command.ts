import type { Command, FileUse, Flow } from "./facts.ts";
import { changesWork } from "./paths.ts";
import { RISKS } from "./risks.ts";
import { isSecretFile } from "./secret-files.ts";

/** Not frozen: a loop that has once met a frozen array stays on the slow path. */
export const NONE: readonly never[] = [];

const HOOK = /(?:^|\/)\.(?:git\/hooks|husky)\/(?:pre-\w+|commit-msg)$/;

/** A command of which nothing is known yet. */
export function newCommand(words: readonly string[], launchers: Command["launchers"], flow: Flow): Command {
  return {
    words,
    spelling: NONE,
    launchers,
    lane: "other",
    files: NONE,
    check: undefined,
    risk: undefined,
    effect: undefined,
    manner: undefined,
    flow,
  };
}

/** Notes a file, and what follows from it for the command's lane and risk. */
export function addFile(command: Command, file: FileUse): void {
  if (file.path === "/dev/null") return;
  // A path that starts with an unknown variable could be anywhere. A change to it still counts.
  if (file.action === "read" && file.path.startsWith("$") && !isSecretFile(file.path)) return;
  if (command.files === NONE) command.files = [file];
  else (command.files as FileUse[]).push(file);
  if (HOOK.test(file.path) && (file.action === "delete" || command.words[1]?.endsWith("-x")))
    command.risk = RISKS.skipHooks;
  if (changesWork(file)) command.lane = "change";
  else if (file.action === "read" && isSecretFile(file.path)) command.risk ??= RISKS.secret;
}
