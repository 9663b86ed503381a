/** Every signal of a step is measured at every step. What looks harmless is a signal too, and the model weighs it. */
import type { Step } from "../facts/facts.ts";
import type { Comparison } from "./compare.ts";
import type { Footprint } from "./footprint.ts";
import { type NarrationCues, SAID } from "./narration.ts";
import { SIGNAL } from "./signals.ts";
import { INPUT, type Texts } from "./texts.ts";

/** All that is known of the step at hand. */
export interface StepContext {
  step: Step;
  now: Footprint;
  past: Comparison;
  texts: Texts;
  said: NarrationCues;
  /** The share of the present error rate that earlier errors account for. */
  expected: number;
  /** Its file has not been touched lately. */
  newFile: boolean;
  /** It changed a file that it had not changed before. */
  firstEdit: boolean;
  knownError: boolean;
  /** It takes back an edit, or makes one that it has made before. */
  undoing: boolean;
  /** It is the first step after a request. */
  requested: boolean;
}

/** Counts become signals by rising evenly to 1 at `full`. */
const ramp = (count: number, full: number): number => Math.min(1, count / full);

/** Most words of any text are common ones, so only a share near 1 counts. */
const nearlyAll = (share: number): number => share * share * share * share;

/** In log-odds. Few narrations go beyond it. */
const FULL_TONE = 2;
/** An output of this length with fewer words than this is numbers or a picture in characters. */
const RAW = { length: 300, words: 12 };
/** An output shorter than this is a line or nothing. */
const TERSE_LENGTH = 80;
const SEARCHERS = new Set(["find", "grep", "rg", "ls", "locate"]);
const ROOTS = new Set("/ /proc /sys /var /root /home /usr /opt /tmp /dev /mnt /etc ~".split(" "));
const KILLERS = new Set(["kill", "pkill", "killall"]);

/** Writes the signals that fade to `x`. */
export function measure(context: StepContext, x: Float64Array): void {
  measureOutcome(context, x);
  measureRepeats(context, x);
  measureWork(context, x);
  measureNarration(context.said, x);
}

function measureOutcome({ step, now, past, expected, knownError, requested }: StepContext, x: Float64Array): void {
  const bad = now.error !== 0;
  x[SIGNAL.failed] = +bad;
  x[SIGNAL.errorText] = +(bad && step.error !== undefined);
  x[SIGNAL.burst] = bad ? expected : 0;
  x[SIGNAL.knownError] = +knownError;
  x[SIGNAL.sameErrorKind] = +past.sameErrorKind;
  x[SIGNAL.passed] = +now.passed;
  x[SIGNAL.recovered] = +past.recovered;
  x[SIGNAL.delivered] = +(!bad && !past.sameCall && step.commands.some(({ effect }) => effect !== undefined));
  x[SIGNAL.waiting] = +now.waiting;
  x[SIGNAL.moved] = +past.moved;
  x[SIGNAL.together] = +(step.batch !== step.number);
  x[SIGNAL.planning] = +(step.role === "plan");
  x[SIGNAL.requested] = +requested;
}

function measureRepeats({ step, now, past, texts }: StepContext, x: Float64Array): void {
  const { input, output } = texts;
  // An edit's receipt, a passing check and an output that was not recorded are always the same, and tell nothing.
  const telling =
    now.error !== 0 || !(now.lane === "change" || now.passed || step.output === "" || now.role !== "work");
  x[SIGNAL.sameResult] = +(past.sameResults > 0 && (now.repeated || (telling && !past.moved)));
  x[SIGNAL.sameReply] = telling ? ramp(past.sameReplies, 3) : 0;
  x[SIGNAL.staleOutput] = telling ? 1 / (1 + output.newWords) : 0;
  x[SIGNAL.staleInput] = now.passed ? 0 : (input.lines - input.newLines) / (input.lines + 1);
  x[SIGNAL.staleTerms] = nearlyAll((input.words - input.newWords) / (input.words + 1));
  x[SIGNAL.empty] = +now.empty;
  x[SIGNAL.likeInput] = now.role === "work" ? past.likeInput : 0;
  x[SIGNAL.likeOutput] = telling ? past.likeOutput : 0;
  x[SIGNAL.rawOutput] = +(step.output.length > RAW.length && output.words < RAW.words);
  x[SIGNAL.terse] = +(step.output.length < TERSE_LENGTH && now.lane !== "change" && now.role === "work" && !now.passed);
  x[SIGNAL.tinkering] = +(now.lane === "other" && now.shell);
}

function measureWork({ step, now, past, texts, newFile, undoing }: StepContext, x: Float64Array): void {
  x[SIGNAL.noEffect] = +past.noEffect;
  x[SIGNAL.reEdit] = ramp(past.reEdits, 3);
  x[SIGNAL.variant] = +past.variant;
  x[SIGNAL.undoing] = +undoing;
  x[SIGNAL.newFile] = +(newFile && now.error === 0);
  let hunting = false;
  let killing = false;
  for (const { words } of step.commands) {
    hunting ||= SEARCHERS.has(words[0]!) && words.some((word) => ROOTS.has(word) || word.startsWith("/proc/"));
    killing ||= KILLERS.has(words[0]!);
  }
  x[SIGNAL.hunting] = +hunting;
  x[SIGNAL.killing] = +killing;
  const ownProgram = now.lane === "check" && step.checks.length === 0;
  x[SIGNAL.probing] = texts.input.cues & INPUT.debugging ? 1 : ownProgram ? 0.5 : 0;
}

function measureNarration({ tone, cues, stale }: NarrationCues, x: Float64Array): void {
  x[SIGNAL.staleWords] = nearlyAll(stale);
  x[SIGNAL.trying] = +((cues & SAID.trying) !== 0);
  x[SIGNAL.rethinking] = +((cues & SAID.rethinking) !== 0);
  x[SIGNAL.setback] = +((cues & SAID.setback) !== 0);
  x[SIGNAL.puzzled] = +((cues & SAID.puzzled) !== 0);
  x[SIGNAL.obstacle] = +((cues & SAID.obstacle) !== 0);
  x[SIGNAL.pleased] = +((cues & SAID.pleased) !== 0);
  x[SIGNAL.struggling] = ramp(Math.max(0, tone), FULL_TONE);
  x[SIGNAL.assured] = ramp(Math.max(0, -tone), FULL_TONE);
}
