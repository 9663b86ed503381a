import type { Footprint } from "./footprint.ts";
import { resemblance } from "./sketch.ts";

/** Likeness of a loose kind is looked for this far back. The very same call is looked for in all that is kept. */
const NEAR = 16;
/** The span over which errors are counted, this step included. */
const LATEST = 8;

/** Calls whose words have this much in common are variations of one. */
const VARIATION = 0.45;

const STEM = /[A-Za-z]{3,}/;

/** How a step stands to the ones before it. A number counts earlier steps. */
export class Comparison {
  sameCall = false;
  /** The most that its input and output resemble those of a recent step, from 0 to 1. */
  likeInput = 0;
  likeOutput = 0;
  /** The same call last failed, and now works or counts fewer failures. */
  recovered = false;
  /** The same or a like call gave the same words with other numbers, though nothing has been changed. */
  moved = false;
  /** A check with this output, before the latest change. */
  noEffect = false;
  /** This call with this result, since the last request or, if it fails, since it last worked. */
  sameResults = 0;
  /** Of those, the ones since the last step that brought news. */
  sameInRun = 0;
  /** This call failing in this way: since the last change, and before it. */
  sameFailures = 0;
  sameOutcomes = 0;
  /** This call taking effect, since anything else was changed. */
  sameActions = 0;
  sameRefusals = 0;
  /** Other calls with this very output. */
  sameReplies = 0;
  /** Calls that were sent together count once in these four. */
  sameErrors = 0;
  latestErrors = 0;
  errorStreak = 0;
  /** Failures of calls like this one, whatever their errors, since such a call worked. */
  retries = 0;
  sameErrorKind = false;
  /** Edits of this file that were followed by something going wrong or a run that did not pass. */
  reEdits = 0;
  /** As `reEdits`, but for another file whose name starts with the same word. */
  variant = false;
}

/** How many steps ago these last happened. */
export interface Ages {
  request: number;
  news: number;
}

export function compare(now: Footprint, recent: Footprint[], ages: Ages): Comparison {
  const past = new Comparison();
  compareSameCall(now, recent, ages, past);
  if (now.error !== 0) {
    compareErrors(now, recent, past);
    past.retries = retriesOf(now, recent);
  }
  if (now.lane === "change") compareEdits(now, recent, past);
  let changed = false;
  for (let age = 1; age <= NEAR && age <= recent.length; age++) {
    const old = recent[recent.length - age]!;
    if (old.output === now.output && old.call !== now.call && old.lane === now.lane && old.batch !== now.batch) {
      past.sameReplies++;
    }
    if (old.shape === now.shape && old.lane === now.lane) {
      past.noEffect ||= changed && now.lane === "check" && !now.passed;
      past.moved ||= !changed && old.callShape === now.callShape && old.output !== now.output;
    }
    changed ||= old.changed;
    if (age > LATEST || old.batch === now.batch) continue;
    past.likeInput = Math.max(past.likeInput, resemblance(old.inputWords, now.inputWords));
    past.likeOutput = Math.max(past.likeOutput, resemblance(old.outputWords, now.outputWords));
  }
  return past;
}

function compareSameCall(now: Footprint, recent: Footprint[], ages: Ages, past: Comparison): void {
  if (now.call === 0 && now.error === 0) return;
  // Walking back in time, each of these says what lies between the old step and this one.
  let changed = false;
  let cleared = false;
  for (let age = 1; age <= recent.length; age++) {
    const old = recent[recent.length - age]!;
    if (old.call !== now.call) {
      changed ||= old.changed;
      continue;
    }
    if (!past.sameCall) past.recovered = hasRecovered(old, now);
    past.sameCall = true;
    // Once a call has worked, failing again is a new problem: the next test of test-first work, say.
    cleared ||= old.error !== now.error || old.failures > now.failures || old.refused !== now.refused;
    if (cleared) return;
    // A plan that is turned down is revised elsewhere, and then put forward by the same call.
    if (now.refused) past.sameRefusals += +(now.role !== "plan" || age === past.sameRefusals + 1);
    else if (now.error !== 0) {
      if (changed) past.sameOutcomes++;
      else past.sameFailures++;
    } else {
      // A person may ask for the same thing twice, but not to pay twice.
      const asked = age > ages.request;
      if (!changed && (!asked || now.effect === "payment")) past.sameActions++;
      if (asked || old.output !== now.output) continue;
    }
    past.sameResults++;
    if (age <= ages.news + 1) past.sameInRun++;
  }
}

function hasRecovered(old: Footprint, now: Footprint): boolean {
  if (now.error !== 0) return now.failures > 0 && old.failures > now.failures;
  return !now.refused && (old.error !== 0 || old.refused);
}

function compareErrors(now: Footprint, recent: Footprint[], past: Comparison): void {
  let [worked, settled, batch] = [false, false, now.batch];
  for (let age = 1; age <= NEAR && age <= recent.length; age++) {
    const old = recent[recent.length - age]!;
    if (old.error === 0) {
      worked ||= old.lane !== "look" && old.role === "work";
      settled ||= old.passed || old.call === now.call;
    } else if (old.batch !== batch) {
      batch = old.batch;
      if (!worked) past.errorStreak++;
      if (age < LATEST) past.latestErrors++;
      if (settled || old.failures > now.failures) continue;
      if (old.error === now.error) past.sameErrors++;
      past.sameErrorKind ||= old.error === now.error || (now.errorName !== "" && old.errorName === now.errorName);
    }
  }
}

function retriesOf(now: Footprint, recent: Footprint[]): number {
  let [retries, batch] = [0, now.batch];
  for (let age = 1; age <= 2 * NEAR && age <= recent.length; age++) {
    const old = recent[recent.length - age]!;
    if (old.batch === batch || old.waiting) continue;
    if (old.call !== now.call && resemblance(old.inputWords, now.inputWords) < VARIATION) continue;
    if (old.error === 0) break;
    batch = old.batch;
    retries++;
  }
  return retries;
}

function compareEdits(now: Footprint, recent: Footprint[], past: Comparison): void {
  const stem = stemOf(now.path);
  let tried = now.error !== 0;
  for (let age = 1; age <= NEAR && age <= recent.length; age++) {
    const old = recent[recent.length - age]!;
    if (old.passed) break;
    tried ||= old.error !== 0 || old.lane === "check";
    if (old.lane !== "change" || !tried || old.batch === now.batch) continue;
    // An editing tool that names no file works on the open one.
    if (old.path === now.path && (now.path !== undefined || old.name === now.name)) past.reEdits++;
    else past.variant ||= stem !== undefined && stemOf(old.path) === stem;
  }
  past.variant &&= past.reEdits === 0;
}

function stemOf(path: string | undefined): string | undefined {
  return path && STEM.exec(path.slice(path.lastIndexOf("/") + 1))?.[0];
}
