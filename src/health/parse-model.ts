import * as z from "zod";
import { STRONGEST_TONE, TONE_FEATURES } from "../signals/narration.ts";
import { INPUT_NAMES } from "../signals/signals.ts";
import { InputError, messageOf } from "../trace/input-error.ts";
import { asObject } from "../trace/json.ts";
import { branchingRatio, EVENT_TYPES } from "./hawkes.ts";
import { type Model, STATES } from "./model.ts";
import { NO_WORK } from "./risk.ts";
import { UNIT_NAMES, UNITS, type UnitName } from "./scorer.ts";
import { LEAVES, SPLITS } from "./trees.ts";
import { upgradeModel } from "./upgrade-model.ts";

/** Far beyond any fitted value, and small enough that no sum of them overflows. */
const LARGEST = 1e6;
const MOST_LEVELS = 30;

const number = z.number().min(-LARGEST).max(LARGEST);
const size = number.nonnegative();
const sumsToOne = (chances: number[]): boolean => Math.abs(chances.reduce((sum, chance) => sum + chance, 0) - 1) < 1e-4;
const distribution = z.array(number.positive()).refine(sumsToOne, "expected chances that add up to 1");
const overStates = distribution.length(STATES.length);
const perType = <T extends z.ZodType>(item: T): z.ZodArray<T> => z.array(item).length(EVENT_TYPES.length);
const repair = z.array(size.max(1)).length(STATES.length);
const costs = z.object({ degraded: size, broken: size, gather: size, correct: size, escalate: size });

const MOST_TREES = 5000;
const input = z.string().refine((name) => name === "" || INPUT_NAMES.includes(name), "expected the name of a signal");
const tree = z.object({
  inputs: z.array(input).length(SPLITS),
  cuts: z.array(number).length(SPLITS),
  leaves: z.array(number).length(LEAVES),
});
const unit = (name: UnitName) =>
  z.object({ bias: number, weights: z.array(number).length(UNITS[name].signals.length) });
const wordWeights = (feature: z.ZodNumber, weight: z.ZodNumber) =>
  z
    .object({ features: z.array(feature), weights: z.array(weight) })
    .refine(({ features, weights }) => features.length === weights.length, "expected a weight for each feature");
const scorer = z.object({
  units: z.object(
    Object.fromEntries(UNIT_NAMES.map((name) => [name, unit(name)])) as Record<UnitName, ReturnType<typeof unit>>,
  ),
  forest: z.object({ bias: number, linear: z.record(input.min(1), number), trees: z.array(tree).max(MOST_TREES) }),
  recogniser: wordWeights(z.int(), number),
  tone: wordWeights(z.int().nonnegative().lt(TONE_FEATURES), z.int().min(-STRONGEST_TONE).max(STRONGEST_TONE)),
});
const budget = number.positive().lt(1);
const policy = {
  repair: z.object({ gather: repair, correct: repair, escalate: repair }),
  costs: z.object({ general: costs, conservative: costs, permissive: costs }),
  discount: size.max(0.995),
};

const EARLIER_VERSION = z.literal([1, 2]);
const EARLIER_MODEL = z.object({ version: EARLIER_VERSION, calibration: z.object({ budget }), ...policy });

const MODEL = z.object({
  version: z.literal(3, "this Driftwatch reads models of versions 1 to 3"),
  upgraded: z.literal(true).optional(),
  scorer,
  hawkes: z.object({
    baseline: perType(number.positive()),
    excitation: perType(perType(size)),
    decay: number.positive(),
  }),
  cusum: z.object({ drift: number, threshold: size }),
  calibration: z.object({
    budget,
    peaks: z
      .array(size)
      .refine((peaks) => peaks.every((peak, at) => peak <= (peaks[at - 1] ?? peak)), "expected the highest first"),
    meanSteps: number.positive(),
  }),
  levels: z
    .array(number)
    .max(MOST_LEVELS)
    .refine((levels) => levels.every((level, at) => at === 0 || level > levels[at - 1]!), "expected rising scores"),
  hmm: z.object({
    prior: overStates,
    transition: z.array(overStates).length(STATES.length),
    emission: z.array(distribution).length(STATES.length),
  }),
  ...policy,
  forecast: z.object({
    bias: number,
    weights: z.array(number).length(NO_WORK.length),
    states: z.array(number).length(STATES.length),
  }),
}) satisfies z.ZodType<Model>;

/** Reads and checks the text of a model file. One of an earlier version is upgraded. */
export function parseModel(text: string, fileName: string): Model {
  const refuse = (cause: string): never => {
    throw new InputError(`${fileName} is not a usable model: ${cause}. Make one with \`driftwatch train\`.`);
  };
  let json: unknown;
  try {
    json = JSON.parse(text.trim());
  } catch (error) {
    refuse(text.trim() ? `it is not JSON (${messageOf(error)})` : "it is empty");
  }
  const isEarlier = EARLIER_VERSION.safeParse(asObject(json).version).success;
  const { data: model, error } = (isEarlier ? EARLIER_MODEL : MODEL).safeParse(json);
  if (!model) return refuse([error.issues[0]!.path.join("."), error.issues[0]!.message].filter(Boolean).join(": "));
  if (model.version !== 3) return upgradeModel(model);
  if (model.hmm.emission.some((row) => row.length !== model.levels.length + 1)) {
    refuse(`hmm.emission: expected ${model.levels.length + 1} chances a state, one for each level`);
  }
  if (branchingRatio(model.hawkes) >= 1) refuse("hawkes: the process is unstable, with a branching ratio of 1 or more");
  return model;
}
