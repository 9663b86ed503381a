import { existsSync } from "node:fs";
import { join } from "node:path";
import { planInstruction, stepInstruction } from "../../driver/instructions.ts";
import { type Dispatch, type Task, type TaskDecision, VERIFY } from "../../driver/model.ts";
import { observationLine } from "../../driver/protocol.ts";
import { escalate } from "../../driver/turn.ts";
import { escalationText } from "../../trace/formats/task-event.ts";
import { InputError } from "../../trace/input-error.ts";
import type { Json } from "../../trace/json.ts";
import { plural } from "../../trace/plural.ts";
import { writeJson } from "../store/files.ts";
import { FILES, observationFile } from "./layout.ts";
import { compile, decideNext, observeFiles, planningNotes } from "./operations.ts";
import { type Transaction, transact } from "./workspace.ts";

/** Who does the work. `work` and `verify` answer with an observation, which is repaired like any other. */
export interface TaskAgents {
  /** Answers with a plan's YAML. */
  plan(instruction: string): Promise<string>;
  work(instruction: string, step: Dispatch): Promise<Json>;
  verify(task: Task, attempt: number): Promise<Json>;
}

export type TaskEnding = { outcome: "done" | "aborted" } | { outcome: "escalated"; reason: string };

const CODE_FENCE = /^```\w*\n(.*?)^```/ms;

/**
 * Drives a task until it ends or needs a person. Everything is saved as it happens, so after an escalation is
 * resolved, or an agent throws, or the process dies, calling this again carries on.
 */
export async function carryOut(
  workspace: string,
  agents: TaskAgents,
  tell: (line: string) => void = () => {},
): Promise<TaskEnding> {
  const onTask = <T>(work: (turn: Transaction) => T | Promise<T>): Promise<T> => transact(workspace, work, tell);

  async function plan(task: Task): Promise<void> {
    const instruction = await onTask((turn) => planInstruction(turn.task, planningNotes(turn)));
    let refusal = "";
    for (let attempt = 0; attempt < task.settings.max_task_attempts; attempt++) {
      const reply = await agents.plan(
        refusal ? `${instruction}\nYour last plan was refused: ${refusal}\n` : instruction,
      );
      try {
        const source = { path: FILES.plan, text: CODE_FENCE.exec(reply)?.[1] ?? reply };
        const { steps } = await onTask((turn) => compile(turn, source));
        return tell(`Planned ${plural(steps, "step")}`);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        refusal = error.message;
      }
    }
    await onTask(
      (turn) => turn.task.meta.status === "running" && escalate(turn, "no_plan", `no usable plan: ${refusal}`, null),
    );
  }

  async function answer(task: Task, work: Dispatch): Promise<void> {
    const file = join(workspace, observationFile(work));
    if (existsSync(file)) return;
    writeJson(
      file,
      await (work.node === VERIFY ? agents.verify(task, work.attempt) : agents.work(stepInstruction(task, work), work)),
    );
  }

  for (;;) {
    const [decision, task] = await onTask((turn): [TaskDecision, Task] => [decideNext(turn), turn.task]);
    if (decision.type === "ESCALATE") return { outcome: "escalated", reason: escalationText({ ...task.escalation }) };
    if (decision.type === "DONE") return { outcome: "done" };
    if (decision.type === "ABORT") return { outcome: "aborted" };
    if (!("work" in decision)) continue;
    const first = decision.work[0]!;
    if (first.node === "plan") {
      await plan(task);
      continue;
    }
    // One after another: the members of a group share a folder, a terminal and a rate limit.
    for (const work of decision.work) await answer(task, work);
    const target = decision.type === "DISPATCH" ? first : decision.work.map(({ node }) => node);
    // A person may have aborted or replanned the task meanwhile, which the next decision will say.
    const line = await onTask(
      async (turn) => turn.task.attempts.has(first.node) && observationLine((await observeFiles(turn, target)).event),
    );
    if (line) tell(line);
  }
}
