import type { ToneWeights } from "../signals/narration.ts";
import { SIGNAL, type SignalId } from "../signals/signals.ts";
import type { ComplaintWeights } from "../signals/talk/complaint.ts";
import { type Forest, PackedForest } from "./trees.ts";

/** The ways in which a run goes wrong. */
export const KINDS = ["loop", "errors", "thrash", "stall", "rework"] as const;
export type Kind = (typeof KINDS)[number];

interface UnitShape {
  /** It is silent while the first of these is 0. */
  signals: readonly SignalId[];
  /** The moments at which it speaks. */
  at: "steps" | "between" | "both";
  /** How many steps one such moment counts as in the CUSUM. One that comes only once counts for more than the usual. */
  counts?: number;
}

const TABLE = {
  sameFailure: { signals: ["sameFailures", "waiting", "moved"], at: "steps" },
  sameOutcome: { signals: ["sameOutcomes", "waiting"], at: "steps" },
  errors: { signals: ["latestErrors", "errorStreak", "sameErrors", "waiting"], at: "steps" },
  sameResult: { signals: ["sameResults", "waiting"], at: "steps" },
  cycle: { signals: ["noNews", "waiting"], at: "steps" },
  deadWait: { signals: ["sameResults"], at: "steps" },
  sameEdit: { signals: ["sameEdits"], at: "steps" },
  sameEffect: { signals: ["sameEffects"], at: "steps" },
  sameRefusal: { signals: ["sameRefusals"], at: "steps" },
  rereading: { signals: ["rereads"], at: "steps" },
  forgetting: { signals: ["compactions", "revisits"], at: "steps" },
  searching: { signals: ["emptySearches"], at: "steps" },
  hunting: { signals: ["hunts"], at: "steps" },
  replanning: { signals: ["replans"], at: "steps" },
  noProgress: { signals: ["noProgress"], at: "steps" },
  sameReply: { signals: ["sameReplies", "saysWaiting"], at: "between" },
  modelError: { signals: ["modelErrors"], at: "between" },
  compacting: { signals: ["quickCompactions"], at: "between" },
  chant: { signals: ["chant"], at: "between", counts: 4 },
  handedDown: { signals: ["handedDown"], at: "between", counts: 4 },
  opinion: { signals: ["opinion"], at: "between", counts: 3 },
  rework: {
    signals: ["complaint", "sameComplaint", "samePaste", "saysStill", "admitsStill"],
    at: "both",
    counts: 16,
  },
} as const satisfies Record<string, UnitShape>;

export type UnitName = keyof typeof TABLE;
/** A unit is a logistic regression on a few signals. Each knows one pattern that labelled runs seldom show. */
export const UNITS: Record<UnitName, UnitShape> = TABLE;
export const UNIT_NAMES = Object.keys(TABLE) as UnitName[];

/** The part of the scorer that gave a score. */
export type Lead = UnitName | "trees";

export interface Unit {
  bias: number;
  /** In the order of its signals. */
  weights: number[];
}

/** What has been learned of words. Some signals are measured with it. */
export interface WordWeights {
  recogniser: ComplaintWeights;
  tone: ToneWeights;
}

/** The score is the highest log-odds that the trees or any unit give. */
export interface ScoreWeights extends WordWeights {
  units: Record<UnitName, Unit>;
  forest: Forest;
}

/** In log-odds. Beyond these the signals only repeat each other, and the CUSUM should not leap on one step. */
const STRONGEST = 4;
const STRONGEST_UNIT = 16;
const WEAKEST = -6;
/** A unit counts a pattern over several steps, so its word is worth more than one step's. */
const USUAL_COUNT = 2;
/** Today's agents are stuck for few steps, so a step that the trees doubt gains up to `most` in log-odds. */
const TREE_BOOST = { rate: 2, most: 1.5 };
/** Rework lasts for a turn. Past its opening it counts for little, so that a loop within the turn still stands out. */
const LATE_REWORK = { most: 1.5, doubt: 0.5 };

/** Where a moment stands: a step, early or late in its turn, or something between steps. */
export type Timing = "between" | "early" | "late";

interface PackedUnit extends Unit {
  name: UnitName;
  inputs: number[];
}

export class MomentScorer {
  #leader: PackedUnit | undefined;
  readonly #forest: PackedForest;
  readonly #atSteps: PackedUnit[];
  readonly #between: PackedUnit[];

  constructor({ units, forest }: Pick<ScoreWeights, "units" | "forest">) {
    const packed = UNIT_NAMES.map((name) => {
      const { signals } = UNITS[name];
      return {
        name,
        inputs: signals.map((id) => SIGNAL[id]),
        bias: units[name].bias,
        weights: units[name].weights,
      };
    });
    this.#forest = new PackedForest(forest);
    this.#atSteps = packed.filter(({ name }) => UNITS[name].at !== "between");
    this.#between = packed.filter(({ name }) => UNITS[name].at !== "steps");
  }

  /** The part that gave the latest score. */
  get lead(): Lead {
    return this.#leader?.name ?? "trees";
  }

  /** The log-odds of derailment. It is rounded to 32 bits, so that a stored score is the one that decided. */
  score(x: ArrayLike<number>, timing: Timing): number {
    let best = timing === "between" ? WEAKEST : treeScore(this.#forest.logOdds(x));
    this.#leader = undefined;
    for (const unit of timing === "between" ? this.#between : this.#atSteps) {
      if (x[unit.inputs[0]!] === 0) continue;
      let logOdds = unit.bias;
      for (let at = 0; at < unit.inputs.length; at++) logOdds += unit.weights[at]! * x[unit.inputs[at]!]!;
      const score = unitScore(unit.name, logOdds, timing);
      if (score < best) continue;
      best = score;
      this.#leader = unit;
    }
    return Math.fround(Math.max(WEAKEST, best));
  }

  /** Writes what each signal added to the latest score. */
  explain(x: Float64Array, shares: Float64Array): void {
    shares.fill(0);
    const unit = this.#leader;
    if (!unit) this.#forest.explain(x, shares);
    else for (const [at, input] of unit.inputs.entries()) shares[input] = unit.weights[at]! * x[input]!;
  }
}

/** The trees' log-odds as a score. */
export function treeScore(logOdds: number): number {
  if (logOdds < 0) return logOdds;
  return Math.min(STRONGEST, logOdds + Math.min(TREE_BOOST.most, TREE_BOOST.rate * logOdds));
}

/** A unit's log-odds as a score. */
export function unitScore(name: UnitName, logOdds: number, timing: Timing): number {
  if (name === "rework" && timing === "late") return Math.min(LATE_REWORK.most, logOdds - LATE_REWORK.doubt);
  const counts = UNITS[name].counts ?? USUAL_COUNT;
  return logOdds < 0 ? logOdds : Math.min(STRONGEST_UNIT, counts * Math.min(STRONGEST, logOdds));
}
