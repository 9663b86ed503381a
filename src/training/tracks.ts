import type { RunEntry } from "../facts/runs.ts";
import type { Hawkes } from "../health/hawkes.ts";
import type { Timing, WordWeights } from "../health/scorer.ts";
import { marksOf, SignalSensor } from "../health/sensor.ts";
import type { TrainingRun } from "./runs.ts";

/** A step, or something between steps, as the scorer sees it. */
export interface MeasuredMoment {
  x: Float32Array;
  timing: Timing;
  /** Its index among the entries. */
  entry: number;
  /** The step's number or, between steps, that of the next. */
  number: number;
  /** How many prompts have come, and the number of the first step after the latest. */
  prompt: number;
  turnStart: number;
  written: number;
}

/** One agent's moments. */
export interface Track {
  run: TrainingRun;
  moments: MeasuredMoment[];
}

/** The moments that the CUSUM takes in, with their scores. */
export interface ScoredTrack extends Track {
  scores: number[];
  /** The score is of rework, which the person knows of. */
  known: boolean[];
}

export function marksOfTrack(entries: RunEntry[]): number[][] {
  const told = entries.filter(({ type }) => type === "step" || type === "prompt");
  return told.flatMap((entry, at) =>
    entry.type === "step" ? [marksOf(entry.step, told[at - 1]?.type === "prompt")] : [],
  );
}

export function momentsOf(entries: RunEntry[], hawkes: Hawkes, words: WordWeights): MeasuredMoment[] {
  const sensor = new SignalSensor(hawkes, words);
  const moments: MeasuredMoment[] = [];
  let [last, prompt, turnStart] = [0, 0, 1];
  entries.forEach((item, entry) => {
    const add = (timing: Timing, number: number, written: number): unknown =>
      moments.push({ x: new Float32Array(sensor.signals.inputs), timing, entry, number, prompt, turnStart, written });
    if (item.type === "prompt") [prompt, turnStart] = [prompt + 1, last + 1];
    if (item.type === "step") {
      const { written } = sensor.sense(item.step);
      last = Math.max(last, item.step.number);
      add(sensor.timing, item.step.number, written);
    } else if (item.type !== "reply" && sensor.notice(item, last)) add("between", last + 1, 0);
  });
  return moments;
}
