/** A verification ends the task, so it is checked more strictly than a step: any sign of failure fails it. */
import { asObject, asText, type Json } from "../trace/json.ts";

/** Evidence that is named as a check, such as `tests_passing` or `lint_ok`. */
const CHECK = /(?:(?<!by)pass(?:ing|ed|es)?|success(?:ful)?|succeeded|exists|_ok)$/i;
const FAILED = /^(?:false|f|no|0|fail\w*|error)$/i;
/** Evidence that must be 0, or a list of zeros. */
const MUST_BE_ZERO = /(?:exit_?codes?|failed|failing|failures)$/i;
const ZERO = /^(?:0|false|)$/i;
/** How a model says that it has no blocker. */
const NO_BLOCKER = /^(?:|null|nil|none|no|false|n\/?a|-|no blockers?|\[\]|\{\})\.?$/i;

const text = (value: unknown): string => asText(value).trim();

function speaksAgainst([name, value]: [string, unknown]): boolean {
  const values = [value].flat().map(text);
  if (MUST_BE_ZERO.test(name)) return values.some((one) => !ZERO.test(one));
  return CHECK.test(name) && values.some((one) => FAILED.test(one));
}

/** The parts of a verifier's unrepaired answer that contradict a claim of success. */
export function objectionsIn(answer: Json): string[] {
  const { blocker = answer.blocker, completeness } = asObject(answer.conditions);
  // Evidence is sometimes put in a list, or beside `success`.
  const evidence = [answer.evidence, answer].flat().flatMap((part) => Object.entries(asObject(part)));
  const objections = evidence.filter(speaksAgainst);
  if (!NO_BLOCKER.test(text(blocker))) objections.push(["blocker", blocker]);
  if (/^(?:partial|none)$/i.test(text(completeness))) objections.push(["completeness", completeness]);
  return objections.map(([name, value]) => `success=true but ${name}=${asText(value)}`);
}
