import { readRuns } from "../facts/runs.ts";
import type { Model } from "../health/model.ts";
import { InputError } from "../trace/input-error.ts";
import { bytesSource } from "../trace/source.ts";
import { replay } from "./figures.ts";
import type { CleanBasis } from "./runs.ts";
import { type PatternId, SCENARIOS, simulate } from "./simulation/patterns.ts";

const SEEDS = [1, 2, 3];

const REMEDY: Record<CleanBasis, string> = {
  all: "All the runs were taken to be clean, and some of them went wrong. Leave those out (`driftwatch analyze` finds them), or give outcomes or episodes",
  passing: "Runs that passed were taken to be clean, and some of them went wrong on the way. Label their episodes",
  "labelled clean": "Some runs that are labelled clean look derailed. Check those labels",
};

/** A model must tell the simulated patterns apart: it raises each kind of trouble at least once, and healthy work never. */
export async function refuseIfBlind(model: Model, basis: CleanBasis): Promise<void> {
  const wrong: string[] = [];
  for (const id of Object.keys(SCENARIOS) as PatternId[]) {
    const files = SEEDS.map((seed) => simulate(id, seed));
    const runs = await Promise.all(files.map(({ name, text }) => readRuns(bytesSource(name, text))));
    const raised = replay(model, runs.flat()).some(({ incidents }) => incidents.length > 0);
    if (raised === (id === "healthy")) wrong.push(SCENARIOS[id].name.toLowerCase());
  }
  if (wrong.length === 0) return;
  throw new InputError(
    `No model was made: with a threshold of ${model.cusum.threshold} it would misjudge these simulated patterns: ` +
      `${wrong.join(", ")}. ${REMEDY[basis]}, or raise the budget.`,
  );
}
