/** Each `driftwatch task` subcommand, from its options to what it prints. */
import { basename, join } from "node:path";
import type { Dispatch, TaskDecision } from "../../driver/model.ts";
import { decisionLine, observationLine, oneLine, statusLines } from "../../driver/protocol.ts";
import { abort, addFuel } from "../../driver/turn.ts";
import { succeeded } from "../../trace/formats/task-event.ts";
import { InputError } from "../../trace/input-error.ts";
import type { Json } from "../../trace/json.ts";
import { explainFileError } from "../store/file-errors.ts";
import { findWorkspace } from "./history.ts";
import { FILES, instructionFile, observationFile } from "./layout.ts";
import { compile, decideNext, observeFiles, resume } from "./operations.ts";
import { setUp } from "./setup.ts";
import { createTask, fileReport, inspect, type TaskOptions, type Transaction, transact } from "./workspace.ts";

export interface Options extends TaskOptions {
  workspace?: string;
  json?: boolean;
  phase?: "plan" | "exec" | "verify";
  node?: string;
  attempt?: number;
  parallel?: string;
  add: number;
  force?: boolean;
}

interface Reply {
  text: string;
  json: Json;
}

const warn = (line: string): void => void process.stderr.write(`${oneLine(line)}\n`);

function decisionReply({ workspace }: Transaction, decision: TaskDecision): Reply {
  const instruction = (work: Dispatch): string => join(workspace, instructionFile(work));
  const answer = (work: Dispatch): string => join(workspace, work.node === "plan" ? FILES.plan : observationFile(work));
  const work =
    "work" in decision && decision.work.map((it) => ({ ...it, instruction: instruction(it), answer: answer(it) }));
  return { text: decisionLine(decision, instruction), json: { ...decision, ...(work && { work }) } };
}

function onTask(
  work: (turn: Transaction, options: Options) => Reply | Promise<Reply>,
): (options: Options) => Promise<Reply> {
  return (options) => transact(findWorkspace(options.workspace), (turn) => work(turn, options), warn);
}

const REPLIES = {
  async init(options: Options): Promise<Reply> {
    const workspace = await createTask(options, warn);
    const task_id = basename(workspace);
    return { text: `INIT:${task_id}:${workspace}`, json: { type: "INIT", task_id, workspace } };
  },
  async setup({ force = false }: Options): Promise<Reply> {
    const files = setUp(force);
    const lines = files.map(({ outcome, path }) => `${outcome}: ${path}`);
    if (files.at(-1)!.outcome === "kept") lines.push("The skill there differs from this one; --force replaces it.");
    return { text: lines.join("\n"), json: { type: "SETUP", files } };
  },
  "compile-plan": onTask(async (turn) => {
    const { steps: tasks, groups } = await compile(turn);
    const json = { type: "COMPILED", tasks, parallel_groups: groups, plan_version: turn.task.planVersion };
    return { text: `COMPILED:${tasks} tasks, ${groups} parallel groups`, json };
  }),
  decide: onTask((turn, { phase }) => decisionReply(turn, decideNext(turn, phase))),
  observe: onTask(async (turn, { node, attempt, parallel }) => {
    const single = node !== undefined && { node, attempt: attempt ?? turn.task.attempts.get(node)?.number ?? 0 };
    const target = parallel?.match(/[^,\s]+/g) ?? single;
    if (!target) throw new InputError("Say what to observe: --node ID --attempt N, or --parallel A,B");
    const { event, repeated } = await observeFiles(turn, target);
    return { text: observationLine(event), json: { type: "OBSERVED", ...event, success: succeeded(event), repeated } };
  }),
  resume: onTask(async (turn) => {
    const { resumed, decision } = await resume(turn);
    const { text, json } = decisionReply(turn, decision);
    return { text: resumed ? `RESUMED:${text}` : text, json: { ...json, resumed } };
  }),
  fuel: onTask((turn, { add }) => {
    const fuel_remaining = addFuel(turn, add);
    return { text: `FUEL:${fuel_remaining}`, json: { type: "FUEL", fuel_remaining } };
  }),
  async status(options: Options): Promise<Reply> {
    const workspace = findWorkspace(options.workspace);
    const task = await inspect(workspace);
    const { meta, phase, state, cursor, profile, escalation = null, last = null, planVersion: plan_version } = task;
    const json = {
      type: "STATUS",
      workspace,
      ...meta,
      ...phase,
      plan_version,
      ...state,
      ...cursor,
      profile,
      last,
      escalation,
    };
    return { text: statusLines(task).join("\n"), json };
  },
  report: onTask((turn) => {
    const path = fileReport(turn);
    return { text: path, json: { type: "REPORT", path } };
  }),
  abort: onTask((turn) => {
    abort(turn, "cli");
    const { task_id } = turn.task.meta;
    return { text: `ABORTED:${task_id}`, json: { type: "ABORTED", task_id } };
  }),
};

export type Subcommand = keyof typeof REPLIES;

const ERROR_LINES: Partial<Record<Subcommand, string>> = { "compile-plan": "COMPILE_ERROR", resume: "RESUME_ERROR" };

/** Runs a subcommand, prints its reply and returns the exit code: 1 if it was refused, else 0. */
export async function reply(name: Subcommand, options: Options): Promise<number> {
  const print = ({ text, json }: Reply): boolean =>
    process.stdout.write(`${options.json ? JSON.stringify(json) : text}\n`);
  try {
    print(await REPLIES[name](options));
    return 0;
  } catch (error) {
    const message = error instanceof InputError ? error.message : explainFileError(error);
    if (message === undefined) throw error;
    const type = ERROR_LINES[name] ?? "ERROR";
    const text = `${type}:${oneLine(message)}`;
    if (options.json || name in ERROR_LINES) print({ text, json: { type, error: message } });
    else warn(text);
    return 1;
  }
}
