import { inferStatus, statesExitCode, withoutColour } from "../trace/errors.ts";
import type { Status } from "../trace/events.ts";
import { statusNamed } from "../trace/formats/status.ts";
import { asObject, asText } from "../trace/json.ts";
import { describeCall } from "./call.ts";
import type { CallFacts, Lane, ResultFacts, Step } from "./facts.ts";
import { changesWork } from "./paths.ts";
import { describeResult } from "./results/describe.ts";

/** A step as a program reports it: the fields of a `tool` line in trace.jsonl. */
export interface StepReport {
  name: string;
  input?: unknown;
  output?: unknown;
  /** Without `ok` or `status`, the status is inferred from the output. */
  ok?: boolean | undefined;
  status?: Status | undefined;
  /** The `status` is a guess from the output, and not an exit code. */
  inferred?: boolean | undefined;
  said?: string | undefined;
  tokens?: number | undefined;
  progress?: number | undefined;
  /** The number of the first call that was sent together with this one. */
  batch?: number | undefined;
  /** The session's folder, which tells the project's files from others. */
  cwd?: string | undefined;
}

/** The output can show that files were changed or tests run after all, or that there was nothing to change. */
function laneOf({ lane, commands }: CallFacts, { files, checks, result }: ResultFacts): Lane {
  if (files.some(changesWork)) return "change";
  if (
    lane === "other" &&
    checks.some(({ kind, relayed, command }) => kind === "test" && !relayed && !commands[command]!.effect)
  )
    return "check";
  const isIdle =
    lane === "change" && commands.every((command) => command.lane !== "change" || command.files.length > 0);
  if (isIdle && result !== "not-run" && commands.some(({ lane, check }) => lane === "change" && check)) return "check";
  return isIdle && result === "passed" && commands.every((command) => command.lane !== "check") ? "other" : lane;
}

export function toStep(
  number: number,
  report: StepReport,
  call: CallFacts = describeCall(report.name, report.input, report.cwd),
): Step {
  const output = withoutColour(asText(report.output));
  const stated = report.status === undefined ? undefined : (statusNamed(report.status) ?? "unknown");
  const status = stated ?? inferStatus(report.ok, output);
  const inferred =
    (report.inferred ?? (report.status === undefined && report.ok === undefined)) && !statesExitCode(output);
  // Codex comes back from a command after a set time, and gives an exit code only if it has ended.
  const exit = !inferred ? undefined : "yield_time_ms" in asObject(report.input) ? "running" : "unstated";
  const facts = describeResult(call, output, status, exit);
  return {
    number,
    batch: report.batch ?? number,
    name: report.name,
    input: report.input,
    output,
    status,
    said: report.said ?? "",
    tokens: report.tokens,
    progress: report.progress,
    role: call.role,
    lane: laneOf(call, facts),
    command: call.command,
    path: call.path,
    label: call.label,
    commands: call.commands,
    result: facts.result,
    results: facts.results,
    files: facts.files,
    checks: facts.checks,
    error: facts.error,
    errorClass: facts.errorClass,
    transient: facts.transient,
  };
}
