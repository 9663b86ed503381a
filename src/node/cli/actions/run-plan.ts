import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { DEFAULT_TASK_SETTINGS } from "../../../driver/model.ts";
import { compilePlan } from "../../../driver/plan.ts";
import { ModelError } from "../../../review/model.ts";
import { InputError, messageOf } from "../../../trace/input-error.ts";
import { asObject, asText } from "../../../trace/json.ts";
import { tracePath } from "../../harness/trace-sink.ts";
import { readVersioned, writeJson } from "../../store/files.ts";
import { withLock } from "../../store/lock.ts";
import { carryOut } from "../../task/carry-out.ts";
import { readDocument, withYaml } from "../../task/documents.ts";
import { harnessAgents, workSession } from "../../task/harness-agents.ts";
import { findWorkspace } from "../../task/history.ts";
import { FILES } from "../../task/layout.ts";
import { compile } from "../../task/operations.ts";
import { createTask, fileReport, inspect, transact } from "../../task/workspace.ts";
import { EXIT } from "../exit.ts";
import { printable } from "../terminal.ts";
import type { RunFlags } from "./run.ts";
import { modelAndToolsFrom, oversightFrom } from "./run.ts";

const ENDINGS = {
  done: ["Done, and verified.", EXIT.fine],
  aborted: ["Aborted.", EXIT.checkFailed],
  escalated: ["Waiting for you:", EXIT.checkFailed],
  stopped: ["Stopped unfinished:", EXIT.undecided],
} as const;

const tell = (line: string): void => console.error(printable(line));

/** Checks the plan before there is a task, so that a wrong one leaves nothing behind. */
async function readPlan(path: string): Promise<{ path: string; text: string; goal: string }> {
  const text = readDocument(path);
  if (text === undefined) throw new InputError(`--plan: there is no file ${path}`);
  return withYaml(path, text, "failsafe", (document) => {
    compilePlan(document, DEFAULT_TASK_SETTINGS.max_task_attempts);
    return { path, text, goal: asText(asObject(asObject(document).plan).goal) };
  });
}

async function startTask(given: string | undefined, { plan, fuel, dir = "." }: RunFlags): Promise<string> {
  // In `run --plan "Fix the bug"`, the flag has taken the task for its file.
  const swallowed =
    typeof plan === "string" && given === undefined && !/^\S+\.(ya?ml|json)$/.test(plan) && !existsSync(plan);
  const source = typeof plan === "string" && !swallowed ? await readPlan(plan) : undefined;
  const goal = (swallowed ? plan : (given ?? source?.goal))?.trim();
  if (!goal)
    throw new InputError('Give a task, as in: driftwatch run "Fix the failing test" --plan. Or a plan with a goal.');
  const workspace = await createTask({ goal, fuel }, tell);
  writeJson(join(workspace, FILES.run), { version: 1, dir: resolve(dir) });
  if (source) await transact(workspace, (turn) => compile(turn, source), tell);
  return workspace;
}

/** `driftwatch run --plan`, and `run --workspace` to carry on. */
export async function runPlan(given: string | undefined, flags: RunFlags): Promise<void> {
  if (flags.demo) throw new InputError("--demo has its own task, which needs no plan.");
  const earlier = flags.workspace === undefined ? undefined : findWorkspace(flags.workspace);
  if (earlier && (given !== undefined || typeof flags.plan === "string" || flags.fuel !== undefined)) {
    throw new InputError(
      "--workspace carries on with that task's own goal, plan and fuel. For more fuel: driftwatch task fuel",
    );
  }
  const dir = flags.dir ?? (earlier && readVersioned<{ version: 1; dir: string }>(join(earlier, FILES.run), 1)?.dir);
  if (earlier && !dir) throw new InputError("`run --plan` did not begin this task, so say where to work with --dir.");
  const options = { ...(await oversightFrom(flags)), ...modelAndToolsFrom({ ...flags, dir }) };
  const workspace = earlier ?? (await startTask(given, flags));
  const agents = harnessAgents((await inspect(workspace)).meta, options);

  // Two runs of one task would each do every step.
  const ending = await withLock(join(workspace, FILES.run), () => carryOut(workspace, agents, tell)).catch(
    (error: unknown) => {
      if (!(error instanceof ModelError) && !options.signal?.aborted) throw error;
      return { outcome: "stopped", reason: options.signal?.aborted ? "interrupted" : messageOf(error) } as const;
    },
  );
  const report = await transact(workspace, fileReport);
  const trace = tracePath(workSession(basename(workspace)));
  const [words, exit] = ENDINGS[ending.outcome];
  process.exitCode = exit;
  if (flags.json) return console.log(JSON.stringify({ ...ending, workspace, report, trace }));
  const lines = [
    `\n${words} ${"reason" in ending ? ending.reason : ""}`.trimEnd(),
    `Report: ${report}`,
    `Trace: ${trace}`,
  ];
  const carryOn = `driftwatch run --workspace ${basename(workspace)}${flags.shell ? " --shell" : ""}`;
  if (ending.outcome === "escalated")
    lines.push(`Resolve it in the dashboard or with \`driftwatch task resume\`, then: ${carryOn}`);
  if (ending.outcome === "stopped") lines.push(`To carry on: ${carryOn}`);
  console.log(printable(lines.join("\n")));
}
