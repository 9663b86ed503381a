import type { Settings } from "../../../monitor/settings.ts";
import { type Batch, batchOf, type JudgedRun } from "../../../runs/batch.ts";
import { Analysis } from "../../../session/analysis.ts";
import { type SessionSummary, summaryOf } from "../../../session/session.ts";
import type { Source } from "../../../trace/source.ts";
import { type BatchInput, checkedBatch, inputOf, sessionsIn } from "../batch.ts";

/**
 * The runs in a pipe, in the order in which they start, since taking short runs first would bias the test. A run is
 * passed on once its trace says that it is over, or when the pipe closes.
 */
async function* arriving(pipe: Source, settings: Settings): AsyncGenerator<SessionSummary> {
  let wake = (): void => {};
  let open = true;
  const analysis = new Analysis(pipe, { settings, keep: "summary" });
  const reading = analysis.readToEnd({ onProgress: () => wake() }).finally(() => {
    open = false;
    wake();
  });
  // The fault is thrown below, unless a decision comes first.
  reading.catch(() => {});
  const passed = new Set<string>();
  for (let last = false; !last; ) {
    last = !open;
    if (last) await reading;
    const woken = new Promise<void>((resolve) => {
      wake = resolve;
    });
    for (const [id, recorder] of analysis.sessions) {
      if (passed.has(id)) continue;
      const summary = recorder.summary();
      if (!last && summary.turn !== "finished") break;
      passed.add(id);
      yield summary;
    }
    if (open) await woken;
  }
}

async function* inOrder(input: BatchInput, settings: Settings): AsyncGenerator<SessionSummary> {
  const [first, ...others] = input.families.flat();
  if (first?.piped && others.length === 0) yield* arriving(first, settings);
  else for await (const session of sessionsIn(input, { settings, keep: "steps" })) yield summaryOf(session);
}

/** Reads until `decides` says so. Only the first run of a task is used, since its retries have yet to come. */
export async function readStream(
  paths: readonly string[],
  outcomes: string | undefined,
  settings: Settings,
  decides: (run: JudgedRun) => boolean,
): Promise<Batch> {
  const input = await inputOf(paths, outcomes);
  const taken: SessionSummary[] = [];
  const [seen, tasks] = [new Set<string>(), new Set<string | undefined>()];
  for await (const session of inOrder(input, settings)) {
    const [run] = batchOf([session], input.tables).runs;
    if (run?.task !== undefined && tasks.has(run.task)) continue;
    taken.push(session);
    if (!run || seen.has(run.fingerprint.whole)) continue;
    seen.add(run.fingerprint.whole);
    tasks.add(run.task);
    if (decides(run)) break;
  }
  return checkedBatch(taken, input, paths);
}
