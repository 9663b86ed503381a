/** The commands that agents run as hooks: how they are written in a settings file, and known again there. */

import { asList, asText, type Json } from "../../trace/json.ts";
import { HOOK_PATH } from "./modes.ts";

/** The longest that a frozen server can hold up an agent. One that is down refuses at once. */
export const PATIENCE_SECONDS = 1;

/** Some agents block a call only if the hook also gives a reason, which one that was killed does not. */
export const UNCHECKED = "Driftwatch could not check its rules. Ask the user to run: driftwatch doctor";

export const quoted = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`;

/** A command as one line. With `open` the agent goes on whatever fails, and with `closed` any failure blocks the call. */
export type ShellLine = (command: string[], failing: "open" | "closed") => string;

/** It uses no braces or brackets, because Codex runs it in the user's own shell, which may be fish. */
export const posixLine: ShellLine = (command, failing) => {
  const run = command.map(quoted).join(" ");
  return failing === "open" ? `${run} 2>/dev/null || exit 0` : `${run} && exit 0; echo "${UNCHECKED}" >&2; exit 2`;
};

export const powerShellLine: ShellLine = (command, failing) => {
  // PowerShell takes typographic quotes for plain ones.
  const run = `& ${command.map((word) => `'${word.replace(/['‘’‚‛]/g, "$&$&")}'`).join(" ")}`;
  if (failing === "open") return `try { ${run} } catch {}; exit 0`;
  return `try { ${run}; if ($LASTEXITCODE -eq 0) { exit 0 } } catch {}; [Console]::Error.WriteLine("${UNCHECKED}"); exit 2`;
};

export const usualLine: ShellLine = process.platform === "win32" ? powerShellLine : posixLine;

const QUOTED_WORD = /'((?:[^']|'\\''|'')*)'/g;

/** A hook's address, or its program and arguments, wherever its agent keeps them. */
export function wordsOf({ url, command, args, bash = command }: Json): string[] {
  if (url !== undefined) return [asText(url)];
  if (args !== undefined) return [command, ...asList(args)].map(asText);
  return [...asText(bash).matchAll(QUOTED_WORD)].map(([, word]) => word!.replace(/'\\''|''/g, "'"));
}

const lineOf = ({ url, command, args, bash }: Json): string =>
  [url, command, bash, ...asList(args)].map(asText).join(" ").replaceAll("'", "");

export const isReportingHook = (hook: Json): boolean => lineOf(hook).includes(`${HOOK_PATH}/`);
/** Release 0.1.0 installed the command `rules hook`. */
export const isRulesHook = (hook: Json): boolean => /(?:rules\.cjs| rules hook) --tools /.test(lineOf(hook));
