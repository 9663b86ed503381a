import type { Model } from "../health/model.ts";
import { type Incident, summarise } from "../monitor/assessment.ts";
import { Detector } from "../monitor/detector.ts";
import { pomdpOf } from "../policy/costs.ts";
import type { Action } from "../policy/pomdp.ts";
import { solveGrid } from "../policy/value-iteration.ts";
import { betaQuantile } from "../runs/beta.ts";
import { type Episode, type Labels, stepCount, type TrainingRun, tracksOf } from "./runs.ts";

/** What a model made of a run, in the fields of `analyze --json`. */
export interface ReplayedRun {
  id: string;
  steps: number;
  risk: number[];
  actions: Action[];
  incidents: (Pick<Incident, "kind" | "from" | "to" | "raisedAt"> & { summary: string })[];
}

export function replay(model: Model, runs: TrainingRun[]): ReplayedRun[] {
  const planner = solveGrid(pomdpOf(model));
  return runs.map((run) => {
    const result: ReplayedRun = { id: run.id, steps: stepCount(run), risk: [], actions: [], incidents: [] };
    for (const entries of tracksOf(run)) {
      const detector = new Detector({ model, planner });
      for (const entry of entries) {
        if (entry.type !== "step") {
          if (entry.type !== "reply") detector.notice(entry);
          continue;
        }
        const { risk, action } = detector.observe(entry.step);
        result.risk[entry.step.number - 1] = risk;
        result.actions[entry.step.number - 1] = action;
      }
      for (const incident of detector.incidents) {
        const { kind, from, to, raisedAt } = incident;
        result.incidents.push({ kind, from, to, raisedAt, summary: summarise(incident) });
      }
    }
    result.incidents.sort((a, b) => a.raisedAt - b.raisedAt);
    return result;
  });
}

/** `count` of `of`, with Jeffreys' 95% interval for the share. */
export interface Rate {
  count: number;
  of: number;
  low: number;
  high: number;
}

export interface Figures {
  runs: number;
  /** Clear episodes for which an incident was raised in time. */
  caught: Rate;
  /** Of those, the ones of rework. */
  reworkCaught: Rate;
  mildCaught: Rate;
  /** Incidents in labelled runs that lie in or beside an episode. */
  warranted: Rate;
  falsePer1000Steps: number | null;
  cleanAlerted: Rate;
  /** Steps from an episode becoming evident to its incident; negative when the incident came first. */
  medianDelay: number | null;
  incidentsPerEpisode: number | null;
  passingEscalated: Rate;
  failingEscalated: Rate;
  /** The share of failing runs stopped at the level that stops 5% of passing ones, as a mean over sets. */
  earlyStop: { risk: number; stepLimit: number } | null;
}

/** An incident catches an episode if it is raised from this many steps before it to this many after it is evident. */
const EARLIEST = 3;
const LATEST = 10;
const STOPPED_PASSING = 0.05;
const LEAST_PER_OUTCOME = 20;

function rate(hits: boolean[]): Rate {
  const count = hits.filter(Boolean).length;
  const bound = (chance: number): number => betaQuantile(chance, count + 0.5, hits.length - count + 0.5);
  return {
    count,
    of: hits.length,
    low: count === 0 ? 0 : bound(0.025),
    high: count === hits.length ? 1 : bound(0.975),
  };
}

export type LabelledResult = Labels & ReplayedRun;

function delayOf({ incidents }: ReplayedRun, { from, evident, to }: Episode): number | undefined {
  const first = incidents.find(
    (it) => it.raisedAt >= from - EARLIEST && it.to >= from && it.raisedAt <= Math.min(to, evident + LATEST),
  );
  return first && first.raisedAt - evident;
}

function earlyStop(runs: LabelledResult[], peak: (run: LabelledResult) => number): number {
  const shares = [...new Set(runs.map((run) => run.set))].flatMap((set) => {
    const peaks = (passed: boolean): number[] =>
      runs.filter((run) => run.set === set && run.passed === passed).map(peak);
    const [good, bad] = [peaks(true).sort((a, b) => b - a), peaks(false)];
    if (Math.min(good.length, bad.length) < LEAST_PER_OUTCOME) return [];
    return bad.filter((value) => value > good[Math.floor(STOPPED_PASSING * good.length)]!).length / bad.length;
  });
  return shares.reduce((sum, share) => sum + share, 0) / shares.length;
}

export function figuresOf(runs: LabelledResult[], isClean: (run: Labels) => boolean): Figures {
  const delays = (severity: Episode["severity"], kind?: Episode["kind"]): (number | undefined)[] =>
    runs.flatMap((run) =>
      (run.episodes ?? [])
        .filter((it) => it.severity === severity && (kind ? it.kind === kind : it.kind !== "harm"))
        .map((it) => delayOf(run, it)),
    );
  const caught = delays("clear")
    .filter((delay) => delay !== undefined)
    .sort((a, b) => a - b);
  const alerted = runs.filter((run) => run.episodes?.length && run.incidents.length > 0);
  const total = (count: (run: LabelledResult) => number): number => alerted.reduce((sum, run) => sum + count(run), 0);
  const escalated = (passed: boolean): Rate =>
    rate(runs.filter((run) => run.passed === passed).map((run) => run.actions.includes("escalate")));
  const risk = earlyStop(runs, (run) => run.risk.reduce((most, value) => Math.max(most, value), 0));
  const labelled = runs.filter((run) => run.episodes);
  const warranted = labelled.flatMap(({ incidents, episodes }) =>
    incidents.map(({ raisedAt }) =>
      episodes!.some(({ from, to }) => raisedAt >= from - EARLIEST && raisedAt <= to + EARLIEST),
    ),
  );
  const labelledSteps = labelled.reduce((sum, run) => sum + run.steps, 0);
  return {
    runs: runs.length,
    caught: rate(delays("clear").map((delay) => delay !== undefined)),
    reworkCaught: rate(delays("clear", "rework").map((delay) => delay !== undefined)),
    warranted: rate(warranted),
    falsePer1000Steps: labelledSteps > 0 ? (1000 * warranted.filter((holds) => !holds).length) / labelledSteps : null,
    mildCaught: rate(delays("mild").map((delay) => delay !== undefined)),
    cleanAlerted: rate(runs.filter(isClean).map((run) => run.incidents.length > 0)),
    medianDelay: caught[caught.length >> 1] ?? null,
    incidentsPerEpisode:
      alerted.length > 0 ? total((run) => run.incidents.length) / total((run) => run.episodes!.length) : null,
    passingEscalated: escalated(true),
    failingEscalated: escalated(false),
    earlyStop: Number.isNaN(risk) ? null : { risk, stepLimit: earlyStop(runs, (run) => run.steps) },
  };
}
