import type { Decision } from "../policy/decide.ts";
import type { Footprint } from "../signals/footprint.ts";
import { newTallies } from "../signals/tallies.ts";
import type { Incident } from "./assessment.ts";
import type { DetectorState } from "./detector.ts";
import type { PatternName } from "./step-patterns.ts";

type FirstIncident = Omit<Incident, "recovered">;

/** What is read of a detector's state of version 1. */
export interface FirstDetectorState {
  sensor: { signals: { recent: Footprint[] }; echoes: number[]; prompted: boolean };
  judgement: { changePoint: number; belief: number[] | null; decision: Omit<Decision, "advised">; work: number[] };
  log: {
    incidents: FirstIncident[];
    tally: { pattern: PatternName; example: Footprint; count: number; stepsSinceCase: number } | null;
    unclaimed: number;
  };
}

/** Version 1 did not record whether the trouble was got over or only left, so no old incident claims a recovery. */
export const upgradeIncident = (incident: FirstIncident): Incident => ({ ...incident, recovered: false });

const inherit = (old: Footprint): Footprint => ({
  ...old,
  batch: old.number,
  role: "work",
  callShape: 0,
  inputWords: [],
  outputWords: [],
  refused: false,
  effect: undefined,
  changed: old.lane === "change" && old.error === 0,
  stale: false,
  inherited: true,
});

/**
 * Keeps what still means the same: the incidents, the belief, the action, the latest calls and the work done. The
 * moving averages and the CUSUM start afresh, because they are measured otherwise now.
 */
export function upgradeDetector({ sensor, judgement, log }: FirstDetectorState, step: number): DetectorState {
  const { changePoint, belief, decision, work } = judgement;
  const recent = sensor.signals.recent.map(inherit);
  const since = recent.length;
  const signals = {
    recent,
    tallies: { ...newTallies(), sinceRequest: since, sinceEdit: since, noNews: log.tally?.count ?? 0 },
  };
  return {
    sensor: { signals, echoes: sensor.echoes, prompted: sensor.prompted },
    judgement: {
      step,
      sum: 0,
      changePoint,
      atZero: true,
      belief,
      decision: { ...decision, advised: log.tally ? log.incidents.at(-1)!.steps : 0 },
      work,
      talking: false,
    },
    log: {
      incidents: log.incidents.map(upgradeIncident),
      tally: log.tally && { ...log.tally, example: inherit(log.tally.example) },
      unclaimed: log.unclaimed,
    },
  };
}

/** A state of version 2 had other signals, so their moving averages start afresh. All else is kept. */
export function withPresentSignals(state: DetectorState): DetectorState {
  const { sensor, ...rest } = structuredClone(state);
  const fresh = newTallies();
  const tallies = { ...fresh, ...sensor.signals?.tallies, held: fresh.held };
  for (const exchange of sensor.turns?.exchanges ?? []) exchange.likeness = { words: 0, paste: 0 };
  return { ...rest, sensor: { ...sensor, signals: { ...sensor.signals, inputs: [], tallies } } };
}
