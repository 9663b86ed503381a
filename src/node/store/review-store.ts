import { type LoopOptions, runTask } from "../../review/loop.ts";
import type { ReviewTask } from "../../review/router.ts";
import { decisionStage, type ReviewRun, type SignOff } from "../../review/run.ts";
import { headerLines, runIn } from "../../review/run-trace.ts";
import { stageLines } from "../../trace/formats/review-result.ts";
import type { Json } from "../../trace/json.ts";
import { appendRecords, REVIEW_LOGS, recordsOf } from "./logs.ts";
import { openStore } from "./open.ts";
import type { LogState } from "./store.ts";

const RUN_ID = /^run_[\da-f]{8}$/;

const logOf = (id: string): string => `${REVIEW_LOGS}review-${id}.jsonl`;

/**
 * Review runs and the decisions on them. Each run is one log in the store, which is only ever appended to: it is the
 * queue, the record of decisions and what the dashboard follows.
 */
export class ReviewStore {
  readonly #onAppend: (log: string) => unknown;
  readonly #read = new Map<string, { size: number; run: ReviewRun | undefined }>();

  constructor(onAppend: (log: string) => unknown = () => {}) {
    this.#onAppend = onAppend;
  }

  /** Runs a task through the loop, recording each stage as it happens. `onLines` is told what was recorded. */
  async run(
    task: Pick<ReviewTask, "text"> & Partial<ReviewTask>,
    options: Omit<LoopOptions, "onStart" | "onStage">,
    onLines: (lines: Json[]) => void = () => {},
  ): Promise<ReviewRun> {
    const store = await openStore();
    let id = "";
    let recorded = Promise.resolve();
    let failure: unknown;
    const record = (lines: Json[]): void => {
      // A run that cannot be recorded stops before it pays for another stage.
      if (failure) throw failure;
      recorded = recorded.then(async () => {
        await store.write((writer) => appendRecords(writer, logOf(id), lines));
        this.#onAppend(logOf(id));
        onLines(lines);
      });
      recorded.catch((error) => {
        failure = error;
      });
    };
    return runTask(task, {
      ...options,
      onStart(run) {
        id = run.id;
        record(headerLines(run));
      },
      onStage: (stage) => record(stageLines(id, stage)),
    }).finally(() => recorded);
  }

  async get(id: string): Promise<ReviewRun | undefined> {
    const log = RUN_ID.test(id) ? await (await openStore()).log(logOf(id)) : undefined;
    return log && this.#runIn(log);
  }

  async list(): Promise<ReviewRun[]> {
    const logs = await (await openStore()).logs(REVIEW_LOGS);
    return (await Promise.all(logs.map((log) => this.#runIn(log)))).filter((run) => run !== undefined);
  }

  /** Returns the run with its decision, or undefined if there is no such run. Throws `DecisionRefused` for a second one. */
  async decide(id: string, decision: SignOff): Promise<ReviewRun | undefined> {
    if (!(await this.get(id))) return undefined;
    await (await openStore()).write(async (writer) => {
      const run = runIn(await recordsOf(writer, logOf(id)));
      if (run) await appendRecords(writer, logOf(id), stageLines(id, decisionStage(run, decision)));
    });
    this.#onAppend(logOf(id));
    return this.get(id);
  }

  async #runIn({ name, size }: LogState): Promise<ReviewRun | undefined> {
    if (this.#read.get(name)?.size !== size) {
      this.#read.set(name, { size, run: runIn(await recordsOf(await openStore(), name)) });
    }
    return this.#read.get(name)?.run;
  }
}
