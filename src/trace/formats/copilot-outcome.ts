import { type CallResult, exitStatus, stillRunning, withExitCode } from "./content.ts";

/** The last line of a command's output. Its id rises with each command, so it is cut before outputs are compared. */
const EXITED = /^<(?:shellId: \S+ completed|exited) with exit code (-?\d+)>\s*$/;
const STILL_RUNNING = /^<command (?:with \w+: \S+ is still running|started in)/;

/** How a call ended that Copilot CLI calls a success, as it does a failing command. Hooks are given no `exitCode`. */
export function copilotOutcome(text: string, exitCode?: unknown): CallResult {
  const end = Math.max(0, text.lastIndexOf("\n", text.length - 2));
  const last = text.slice(end).trimStart();
  if (STILL_RUNNING.test(last)) return stillRunning(text);
  const stated = EXITED.exec(last)?.[1];
  const code = exitCode ?? stated;
  const output = withExitCode(stated === undefined ? text : text.slice(0, end), code);
  return { output, status: exitStatus(code) === "failed" ? "failed" : "ok" };
}
