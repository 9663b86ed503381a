import { existsSync, statSync } from "node:fs";
import { type AgentOptions, type AgentResult, type AgentStatus, runAgent } from "../../../harness/agent.ts";
import type { AfterStep } from "../../../harness/overseer.ts";
import { modelFromEnvironment, NO_MODEL, thresholdFromEnvironment } from "../../../review/providers.ts";
import { InputError } from "../../../trace/input-error.ts";
import { plural } from "../../../trace/plural.ts";
import { readMarks, withDataFolder } from "../../harness/data-folder.ts";
import { fileTools } from "../../harness/file-tools.ts";
import { withDemo } from "../../harness/run-demo.ts";
import { shellTool } from "../../harness/shell-tool.ts";
import { tracePath } from "../../harness/trace-sink.ts";
import { EXIT } from "../exit.ts";
import { type JudgeFlags, judgeFrom } from "../judge-flags.ts";
import { type SettingsFlags, settingsFrom } from "../settings-flags.ts";
import { printable } from "../terminal.ts";
import { describeCritique } from "./describe-critique.ts";

export interface RunFlags extends SettingsFlags, JudgeFlags {
  dir?: string | undefined;
  shell?: boolean;
  passEnv?: string[];
  maxSteps?: number;
  plan?: string | true;
  fuel?: number;
  workspace?: string;
  demo?: boolean;
  json?: boolean;
}

const ENDINGS: Record<AgentStatus, [words: string, exit: number]> = {
  passed: ["Finished, and passed review,", EXIT.fine],
  unverified: ["Finished, but unverified,", EXIT.checkFailed],
  escalated: ["Stopped and handed to you", EXIT.checkFailed],
  step_limit: ["Stopped unfinished", EXIT.undecided],
  error: ["Stopped unfinished", EXIT.undecided],
};

function printStep({ step, assessment, advice }: AfterStep): void {
  const line = `${String(step.number).padStart(4)}  ${step.status.padEnd(7)} ${assessment.action.padEnd(8)} ${step.name} ${step.label}`;
  console.error(printable(advice ? `${line}\n      ${advice}` : line));
}

/** What every agent of `driftwatch run` gets from its flags. Ctrl-C ends the run in order, with its trace complete. */
export async function oversightFrom(flags: RunFlags): Promise<Omit<AgentOptions, "task" | "model" | "tools">> {
  const interrupt = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => interrupt.abort());
  await readMarks();
  return withDataFolder({
    settings: await settingsFrom(flags),
    judge: await judgeFrom(flags),
    maxSteps: flags.maxSteps,
    threshold: thresholdFromEnvironment(process.env),
    signal: interrupt.signal,
    onStep: printStep,
  });
}

export function modelAndToolsFrom({ dir = ".", shell, passEnv }: RunFlags): Pick<AgentOptions, "model" | "tools"> {
  const model = modelFromEnvironment(process.env);
  if (!model) throw new InputError(`${NO_MODEL}\nTo watch the harness on a scripted task: driftwatch run --demo`);
  if (!statSync(dir, { throwIfNoEntry: false })?.isDirectory()) throw new InputError(`--dir: ${dir} is not a folder.`);
  return { model, tools: [...fileTools(dir), ...(shell ? [shellTool(dir, { passEnv })] : [])] };
}

export async function runCommand(task: string | undefined, flags: RunFlags): Promise<void> {
  if (flags.demo && task !== undefined)
    throw new InputError("--demo has its own task and cannot do yours. Give one of the two.");
  const oversight = await oversightFrom(flags);
  if (flags.demo) {
    console.error("A demonstration: the model's replies are scripted, and it works on a temporary folder.");
    return report(await withDemo((demo) => runAgent({ ...oversight, ...demo })), flags);
  }
  if (!task?.trim()) throw new InputError('Give a task, as in: driftwatch run "Fix the failing test". Or try --demo.');
  report(await runAgent({ ...oversight, ...modelAndToolsFrom(flags), task }), flags);
}

function report(result: AgentResult, { json, demo = false }: RunFlags): void {
  const [words, exit] = ENDINGS[result.status];
  const trace = tracePath(result.session);
  process.exitCode = exit;
  if (json) console.log(JSON.stringify({ ...result, scripted: demo, trace }));
  else {
    const lines = [`\n${printable(result.summary)}\n`, `${words} after ${plural(result.steps, "step")}.`];
    console.log(
      [
        ...lines,
        ...result.critiques.map(describeCritique),
        existsSync(trace) ? `Trace: ${trace}` : "No trace could be written.",
      ].join("\n"),
    );
  }
}
