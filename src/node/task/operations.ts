/** The driver's moves that involve files. Each runs inside `transact`. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { decide } from "../../driver/decide.ts";
import type { FailureSummary } from "../../driver/history.ts";
import { type PlanningNotes, planInstruction, stepInstruction, verifyInstruction } from "../../driver/instructions.ts";
import { type Dispatch, Mistake, type TaskDecision, VERIFY } from "../../driver/model.ts";
import { type Fetch, type Observed, observe, observeGroup } from "../../driver/observe.ts";
import { type CompiledPlan, compilePlan } from "../../driver/plan.ts";
import { refuse, resolve } from "../../driver/resolve.ts";
import { installPlan, requireRunning } from "../../driver/turn.ts";
import { InputError } from "../../trace/input-error.ts";
import { isObject, type Json, tryParse } from "../../trace/json.ts";
import { pretty, readJson, readText } from "../store/files.ts";
import { type Answer, readAnswer } from "./answers.ts";
import { locateInJson, readDocument, unfenced, whyNotObject, withYaml } from "./documents.ts";
import { FILES, FOLDERS, instructionFile, observationFile, planCopy } from "./layout.ts";
import { readTemplate } from "./setup.ts";
import { artifactNames, type Transaction } from "./workspace.ts";

/** Compiles `source`, by default the workspace's current plan, and makes it the plan in force. */
export async function compile(turn: Transaction, source?: { path: string; text: string }): Promise<CompiledPlan> {
  const { task, workspace } = turn;
  requireRunning(task);
  const path = source?.path ?? join(workspace, FILES.plan);
  const text = source?.text ?? readDocument(path);
  if (text === undefined) throw new InputError(`Plan file not found: save the plan as ${path}`);
  const plan = await withYaml(path, text, "failsafe", (document, locate) => {
    const compiled = compilePlan(document, task.settings.max_task_attempts);
    for (const warning of compiled.warnings) turn.notices.push(`WARNING:${locate(warning)}`);
    return compiled;
  });
  // Repeating the command must not throw away the work done under the same plan.
  const inForce = task.phase.phase !== "plan" && task.graph.length > 0;
  if (inForce && text === readText(join(workspace, planCopy(task.planVersion)))) return plan;
  installPlan(turn, plan);
  turn.files.set(planCopy(task.planVersion), text);
  if (source) turn.files.set(FILES.plan, text);
  return plan;
}

export function planningNotes({ task, workspace }: Transaction): PlanningNotes {
  const failures = readJson(join(workspace, FILES.failures)) as FailureSummary | undefined;
  return { template: readTemplate(task.meta.template), failures };
}

function instruction(turn: Transaction, work: Dispatch): string {
  const { task, workspace } = turn;
  if (work.node === "plan")
    return planInstruction(task, { ...planningNotes(turn), planFile: join(workspace, FILES.plan) });
  const answerFile = join(workspace, observationFile(work));
  if (work.node === VERIFY) return verifyInstruction(task, artifactNames(workspace), answerFile);
  return stepInstruction(task, work, answerFile);
}

/** Decides, and writes the instructions for whatever is handed out. */
export function decideNext(turn: Transaction, phase?: Parameters<typeof decide>[1]): TaskDecision {
  const decision = decide(turn, phase);
  for (const work of "work" in decision ? decision.work : []) {
    const file = instructionFile(work);
    if (work.node === "plan" || !existsSync(join(turn.workspace, file))) turn.files.set(file, instruction(turn, work));
    if (work.node !== "plan" && existsSync(join(turn.workspace, observationFile(work)))) {
      turn.notices.push(
        `WARN:${work.node} has answered; run observe --node ${work.node} --attempt ${work.attempt} to go on`,
      );
    }
  }
  return decision;
}

/** Leaves room for the suffix in a file name, however many members a group has. */
const LONGEST_GROUP_NAME = 200;

/** Counts one attempt, or the members of a group, from their observation files. */
export async function observeFiles(turn: Transaction, target: Dispatch | readonly string[]): Promise<Observed> {
  const answers: Answer[] = [];
  const fetch: Fetch = (work) => {
    const answer = readAnswer(turn.workspace, work);
    answers.push(answer);
    return answer;
  };
  const observed = "node" in target ? observe(turn, target, fetch) : observeGroup(turn, target, fetch);
  for (const answer of answers) {
    for (const [file, content] of answer.files) turn.files.set(file, content);
    for (const complaint of await answer.complaints()) turn.notices.push(`WARN:${complaint}`);
  }
  if (observed.merged) {
    const stem = `${FOLDERS.observations}/${String(observed.event.task_id).slice(0, LONGEST_GROUP_NAME)}`;
    const again = existsSync(join(turn.workspace, `${stem}-merged.json`)) ? `-step${observed.event.step}` : "";
    turn.files.set(`${stem}${again}-merged.json`, pretty(observed.merged));
  }
  return observed;
}

/** Applies a resolution. Only a replan or an abort gives a decision. */
export function applyResolution(turn: Transaction, resolution: Json): TaskDecision | undefined {
  const { decision, written } = resolve(turn, resolution);
  if (written) {
    const file = observationFile(written);
    const workers = readText(join(turn.workspace, file));
    if (workers !== undefined) turn.files.set(`${file}.raw`, workers);
    turn.files.set(file, pretty(written.observation));
  }
  // A draft left behind must not answer some later escalation.
  turn.files.set(FILES.resolution, null);
  return decision;
}

/** Applies resolution.json and decides. A wrong resolution is kept, and the task goes on waiting. */
export async function resume(turn: Transaction): Promise<{ resumed: boolean; decision: TaskDecision }> {
  const path = join(turn.workspace, FILES.resolution);
  const raw = readDocument(path);
  if (raw === undefined) throw new InputError("resolution.json not found");
  const text = unfenced(raw);
  const resolution = tryParse(text);
  if (!isObject(resolution)) throw new InputError(await whyNotObject(path, text));
  try {
    return { resumed: true, decision: applyResolution(turn, resolution) ?? decideNext(turn) };
  } catch (error) {
    if (!(error instanceof Mistake)) throw error;
    turn.notices.push(`WARN:${await locateInJson(error, path, text)}`);
    return { resumed: false, decision: refuse(turn, error) };
  }
}
