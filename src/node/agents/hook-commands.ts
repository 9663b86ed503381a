/** The commands that agents run as hooks: how they are written in a settings file, and known again there. */

import { asList, asText, type Json } from "../../trace/json.ts";
import { HOOK_PATH } from "./modes.ts";

/** The longest that a frozen server can hold up an agent. One that is down refuses at once. */
export const PATIENCE_SECONDS = 1;

export const quoted = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`;

/** For a POSIX shell. The agent goes on even if Node or Driftwatch has been removed. */
export const failingOpen = (command: string[]): string => `${command.map(quoted).join(" ")} 2>/dev/null || exit 0`;

/** For a POSIX shell. Any failure, a missing program included, becomes the exit code that blocks a call. */
export const failingClosed = (command: string[]): string => `${command.map(quoted).join(" ")} || exit 2`;

/** The words of a hook's entry, wherever its agent keeps them, without quotes. */
function wordsOf(hook: Json): string {
  return Object.values(hook)
    .flatMap((value) => (typeof value === "string" ? value : asList(value).map(asText)))
    .join(" ")
    .replaceAll("'", "");
}

export const isReportingHook = (hook: Json): boolean => wordsOf(hook).includes(`${HOOK_PATH}/`);
export const isRulesHook = (hook: Json): boolean => wordsOf(hook).includes(" rules hook --tools ");
