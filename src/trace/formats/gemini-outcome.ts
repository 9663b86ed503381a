/** How a call of Gemini CLI ended, from the text that its model was given. Its chats and its hooks hold the same. */
import type { Status } from "../events.ts";
import { type CallResult, stillRunning, withExitCode } from "./content.ts";
import { withoutAdvice } from "./hook-context.ts";

const DENIAL = /^(?:Tool execution (?:blocked|denied|for .{1,200} denied by policy)|Agent execution stopped by hook)/;
const WRAPPER = /^<untrusted_context>\n|\n<\/untrusted_context>\s*$/g;
const TRAILER = /^(?:Error: \(none\)|Exit Code: (.*)|Signal: (.*)|Background PIDs: .*|Process Group PGID: .*)$/;
const IN_BACKGROUND = /^Command (?:moved to|is running in) background/;

/** A denied call has the status of an error. */
export function geminiStatus(stated: Status, output: string): Status {
  return stated === "failed" && DENIAL.test(output) ? "refused" : stated;
}

export function geminiOutcome(tool: unknown, told: string, stated: Status): CallResult {
  const text = withoutAdvice(told);
  const output = text.includes("untrusted_context>") ? text.replace(WRAPPER, "") : text;
  if (tool === "run_shell_command" && stated === "ok") return shellOutcome(output);
  return { output, status: geminiStatus(stated, output) };
}

/** Any command counts as a success. Its code is in the lines after the output, among ids that vary. */
function shellOutcome(text: string): CallResult {
  if (text.startsWith("Command was cancelled by user")) return { output: text, status: "refused" };
  if (text.startsWith("Command was automatically cancelled")) return { output: text, status: "failed" };
  if (IN_BACKGROUND.test(text)) return stillRunning(text);
  let end = text.length;
  let code: number | undefined;
  let signal: string | undefined;
  while (end > 0) {
    const start = text.lastIndexOf("\n", end - 1) + 1;
    const trailer = TRAILER.exec(text.slice(start, end));
    if (!trailer) break;
    if (trailer[1] !== undefined) code ??= Number(trailer[1]) || 0;
    if (trailer[2] !== "(none)" && trailer[2] !== "0") signal ??= trailer[2];
    end = Math.max(0, start - 1);
  }
  const label = /^Output: /m.exec(text);
  const output = text.slice(label ? label.index + label[0].length : 0, end);
  if (signal && !code) return { output: `Killed by signal ${signal}\n${output}`, status: "failed" };
  return { output: withExitCode(output, code), status: code ? "failed" : "ok" };
}
