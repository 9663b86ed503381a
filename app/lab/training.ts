import { proxy, wrap } from "comlink";
import { create } from "zustand";
import type { Trained, Trainer, TrainingJob } from "../../workers/training.ts";
import { messageOf } from "../ui/index.ts";

interface TrainingState {
  outcomes?: File | undefined;
  episodes?: File | undefined;
  progress?: { done: number; stage: string } | undefined;
  trained?: Trained | undefined;
  error?: string | undefined;
}

/** Outside the view, so that training goes on while the user looks at a session. */
export const useTraining = create<TrainingState>(() => ({}));

let worker: Worker | undefined;

export function stopTraining(outcome: TrainingState = {}): void {
  worker?.terminate();
  worker = undefined;
  useTraining.setState({ ...outcome, progress: undefined });
}

export function startTraining(job: TrainingJob): void {
  const own = new Worker(new URL("../../workers/training.ts", import.meta.url), { type: "module" });
  worker = own;
  // Progress travels on a channel of its own, so it can arrive after the end.
  const onProgress = (done: number, stage: string): void => {
    if (worker === own) useTraining.setState({ progress: { done, stage } });
  };
  useTraining.setState({ progress: { done: 0, stage: "Starting" }, error: undefined });
  own.addEventListener("error", ({ message }) =>
    stopTraining({ error: `Training stopped: ${message || "its code could not be loaded"}.` }),
  );
  wrap<Trainer>(own)(job, proxy(onProgress)).then(
    (trained) => stopTraining({ trained }),
    (error: unknown) => stopTraining({ error: messageOf(error) }),
  );
}
