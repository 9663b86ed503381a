import { type CallFacts, describeCall } from "./calls.ts";
import { errorLine, readsAsFailure } from "./errors.ts";
import type { Status } from "./events.ts";
import { asText } from "./json.ts";

/** One tool call with its result and the words that led to it. */
export interface Step extends CallFacts {
  /** From 1, in the order of the calls. Results can arrive in another order, and sub-agents leave gaps. */
  number: number;
  name: string;
  input: unknown;
  /** Without terminal colour codes. */
  output: string;
  status: Status;
  /** What the agent said since its previous call. */
  said: string;
  /** The line of the output that names an error, whatever the status. */
  error: string | undefined;
  /** Model tokens spent on this step, if known. */
  tokens: number | undefined;
  /** The source's own measure of ground gained or lost, if it has one. */
  progress: number | undefined;
}

/** A step as a program reports it: the fields of a `tool` line in trace.jsonl. */
export interface StepReport {
  name: string;
  input?: unknown;
  output?: unknown;
  /** Without `ok` or `status`, the status is inferred from the output. */
  ok?: boolean | undefined;
  status?: Status | undefined;
  said?: string | undefined;
  tokens?: number | undefined;
  progress?: number | undefined;
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: an ANSI control sequence starts with ESC
const ANSI_SEQUENCE = /\u001b\[[0-?]*[ -/]*[@-~]/g;

export function withoutColour(text: string): string {
  return text.includes("\u001b") ? text.replace(ANSI_SEQUENCE, "") : text;
}

export function inferStatus(ok: unknown, output: string): Status {
  return (typeof ok === "boolean" ? ok : !readsAsFailure(withoutColour(output))) ? "ok" : "failed";
}

export function toStep(
  number: number,
  report: StepReport,
  call: CallFacts = describeCall(report.name, report.input),
): Step {
  const output = withoutColour(asText(report.output));
  return {
    number,
    name: report.name,
    input: report.input,
    output,
    status: report.status ?? inferStatus(report.ok, output),
    said: report.said ?? "",
    error: errorLine(output),
    tokens: report.tokens,
    progress: report.progress,
    lane: call.lane,
    command: call.command,
    path: call.path,
    label: call.label,
  };
}
