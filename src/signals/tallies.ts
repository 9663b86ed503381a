/** The signals that count how often something has happened. */
import type { Footprint } from "./footprint.ts";
import type { StepContext } from "./measure.ts";
import { counted, SIGNAL } from "./signals.ts";

/** Running counts, in steps. */
export interface Tallies {
  sinceRequest: number;
  sinceEdit: number;
  /** Failures and runs of its own programs since a check passed. */
  sincePass: number;
  /** Since a check passed, or it delivered, planned or changed a file for the first time. */
  sinceGain: number;
  noNews: number;
  rereads: number;
  revisits: number;
  emptySearches: number;
  hunts: number;
  replans: number;
  noProgress: number;
  /** For each of `HELD`, the steps since it was last seen. */
  held: number[];
}

const acts = ({ effect, role }: Footprint): boolean => effect !== undefined || role === "delegate";

/** A repeated call is often parted from the next by a look or an edit, so these outlast `steps` other steps. */
const HELD: { signal: number; steps: number; count(context: StepContext): number }[] = [
  { signal: SIGNAL.sameFailures, steps: 2, count: ({ past }) => past.sameFailures },
  { signal: SIGNAL.sameOutcomes, steps: 2, count: ({ past }) => past.sameOutcomes },
  { signal: SIGNAL.sameErrors, steps: 2, count: ({ past }) => past.sameErrors },
  { signal: SIGNAL.errorStreak, steps: 2, count: ({ past }) => (past.recovered ? 0 : past.errorStreak) },
  { signal: SIGNAL.latestErrors, steps: 2, count: ({ past }) => (past.recovered ? 0 : past.latestErrors) },
  {
    signal: SIGNAL.sameEdits,
    steps: 2,
    count: ({ now, past }) => (now.lane === "change" && !acts(now) ? past.sameActions : 0),
  },
  { signal: SIGNAL.sameEffects, steps: 2, count: ({ now, past }) => (acts(now) ? past.sameActions : 0) },
  { signal: SIGNAL.sameRefusals, steps: 2, count: ({ past }) => past.sameRefusals },
  { signal: SIGNAL.retries, steps: 5, count: ({ past }) => past.retries },
];
/** An update of one item's status has fewer words than this; a plan has more. */
const PLAN_WORDS = 4;
/** A plan that shares this much with a recent one is that plan reworded. Adding an item gets another reply. */
const SAME_PLAN = { sameReply: 0.2, otherReply: 0.55 };

export const newTallies = (): Tallies => ({
  sinceRequest: 0,
  sinceEdit: 0,
  sincePass: 0,
  sinceGain: 0,
  noNews: 0,
  rereads: 0,
  revisits: 0,
  emptySearches: 0,
  hunts: 0,
  replans: 0,
  noProgress: 0,
  held: HELD.map(() => 0),
});

/** Adds a step to the tallies and writes them to `x`. `revisit`: it went back to a file read since the last change. */
export function tally(context: StepContext, revisit: boolean, tallies: Tallies, x: Float64Array): void {
  const { step, now, past, texts } = context;
  const fresh = now.lane === "look" && !now.stale && !now.empty && !now.repeated;
  tallies.sinceRequest++;
  tallies.sinceEdit = now.changed ? 0 : tallies.sinceEdit + 1;
  tallies.sincePass = now.passed ? 0 : tallies.sincePass + +(now.error !== 0 || now.lane === "check");
  const gained = now.passed || context.firstEdit || now.role === "plan" || x[SIGNAL.delivered]! > 0;
  tallies.sinceGain = gained ? 0 : tallies.sinceGain + +(step.batch === step.number);
  tallies.noNews = now.repeated ? tallies.noNews + 1 : now.role === "plan" ? tallies.noNews : 0;
  tallies.rereads = now.changed ? 0 : now.stale ? tallies.rereads + 1 : tallies.rereads * (fresh ? 0.6 : 0.9);
  tallies.revisits = now.changed
    ? 0
    : revisit
      ? tallies.revisits + 1
      : tallies.revisits * (context.newFile ? 0.6 : 0.9);
  if (now.empty) tallies.emptySearches += +(step.batch === step.number);
  else tallies.emptySearches *= fresh || now.changed ? 0 : 0.8;
  const plans = now.role === "plan" && step.batch === step.number && texts.input.words >= PLAN_WORDS;
  const reworded =
    past.likeInput >= (past.sameReplies + past.sameResults > 0 ? SAME_PLAN.sameReply : SAME_PLAN.otherReply);
  if (plans) tallies.replans += reworded ? 1 : 0.3;
  else if (now.role !== "plan") tallies.replans = 0;
  tallies.hunts = x[SIGNAL.hunting]! > 0 ? tallies.hunts + 1 : tallies.hunts * (now.changed ? 0.6 : 0.9);
  tallies.noProgress = now.flat ? tallies.noProgress + (step.progress! < 0 ? 2 : 1) : 0;

  x[SIGNAL.sinceEdit] = counted(Math.min(tallies.sinceEdit, tallies.sinceRequest));
  x[SIGNAL.sincePass] = counted(tallies.sincePass);
  x[SIGNAL.sinceGain] = counted(tallies.sinceGain);
  x[SIGNAL.noNews] = counted(tallies.noNews);
  x[SIGNAL.sameResults] = counted(past.sameInRun);
  x[SIGNAL.rereads] = counted(tallies.rereads);
  x[SIGNAL.revisits] = counted(tallies.revisits);
  x[SIGNAL.emptySearches] = counted(tallies.emptySearches);
  x[SIGNAL.replans] = plans ? counted(tallies.replans) : 0;
  x[SIGNAL.hunts] = counted(tallies.hunts);
  x[SIGNAL.noProgress] = counted(tallies.noProgress);

  const bad = now.error !== 0 && !past.recovered;
  const over = past.recovered || now.passed;
  if (now.changed) x[SIGNAL.sameFailures] = 0;
  if (!bad && now.lane !== "look") x[SIGNAL.errorStreak] = 0;
  for (let at = 0; at < HELD.length; at++) {
    const held = HELD[at]!;
    const count = held.count(context);
    tallies.held[at] = count > 0 ? 0 : tallies.held[at]! + 1;
    if (count > 0 || tallies.held[at]! > held.steps || over) x[held.signal] = counted(count);
  }
}
